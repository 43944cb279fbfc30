"""Why no form exercises a parameter, at the tested version."""

from scattercheck.contracts.parameters import Parameters

UNIQUE_READS = "The oracle finds duplicates only among writes, so it cannot tell when a read breaks the promise."
HANDED_ON = "The method only hands it to the function, which has a form for it."
ONE_ARGUMENT = "It belongs to the call with one argument, which is nonzero."

PARAMETERS = Parameters(
    homes={"jax.Array.at": "jax._src.numpy.array_methods._IndexUpdateRef"},
    reasons={
        ("jax.*", "out"): "JAX has it for NumPy's sake: any value raises.",
        ("jax.*", "inplace"): "Arrays are immutable, so only False is accepted.",
        ("jax.*", "out_sharding"): "It needs a mesh of several devices.",
        ("jax.numpy.fill_diagonal", "wrap"): "It is not implemented: True raises.",
        ("jax.lax.*index_in_dim", "keepdims"): "False takes the same slice as True, and then squeezes it.",
        ("jax.numpy.where", "size"): ONE_ARGUMENT,
        ("jax.numpy.where", "fill_value"): ONE_ARGUMENT,
        ("jax.*.take", "unique_indices"): UNIQUE_READS,
        ("jax.Array.compress", "size"): HANDED_ON,
        ("jax.Array.compress", "fill_value"): HANDED_ON,
        ("jax.lax.gather", "unique_indices"): UNIQUE_READS,
        ("jax.Array.at.get", "unique_indices"): UNIQUE_READS,
        ("jax.Array.take", "indices_are_sorted"): HANDED_ON,
    },
)
