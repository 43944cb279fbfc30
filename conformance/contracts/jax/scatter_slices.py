"""Put, and the update of one slice."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.gather_slices import DYNAMIC
from scattercheck.contracts.jax.indexing import NUMPY_LIKE, outside
from scattercheck.oracles.rules import Condition, Index, Operation

# As in NumPy, the values are flattened and repeated, and none at all may mean that nothing is written.
# Its page defers to NumPy's, where clipping sends a negative index to the first element.
PUT = (
    outside(NUMPY_LIKE, Index.CLAMPS)
    .but(flat=True)
    .valid(Condition.RESHAPED_UPDATES, Condition.CYCLED_UPDATES)
    .not_stated(Condition.BAD_SHAPE)
)
# An update of another shape may be a smaller window, which is valid but is not this operation.
ONE_SLICE = DYNAMIC.not_stated(Condition.BAD_SHAPE)

CONTRACTS = [
    *(
        Contract(
            "jax.numpy.put",
            Operation.SCATTER_SLICES,
            f"jax.numpy.put(x, index, updates{options}, inplace=False)",
            rules,
            form=form,
            says='The default mode is "clip", which sends an index out of range to the nearer end.',
        )
        for form, options, rules in (
            ("", "", PUT),
            ("clip", ', mode="clip"', PUT),
            ("wrap", ', mode="wrap"', PUT.but(negative=Index.WRAPS, out_of_range=Index.WRAPS)),
        )
    ),
    *(
        Contract(
            "jax.lax.dynamic_update_index_in_dim",
            Operation.SCATTER_SLICES,
            f"jax.lax.dynamic_update_index_in_dim(x, updates, {arguments})",
            rules,
            form=form,
            source="https://docs.jax.dev/en/latest/_autosummary/jax.lax.dynamic_update_slice.html",
        )
        for form, arguments, rules in (
            ("", "position, axis", ONE_SLICE),
            ("array", "index, axis", ONE_SLICE),
            ("no wrapping", "index, axis, allow_negative_indices=False", ONE_SLICE.but(negative=Index.UNDEFINED)),
        )
    ),
]
