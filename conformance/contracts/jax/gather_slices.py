"""Take, and reads of one slice."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import NUMPY_LIKE
from scattercheck.oracles.rules import Index, Operation, Vacant

TAKE = NUMPY_LIKE.but(out_of_range=Index.DROPS, vacant=Vacant.NAN)
# NumPy's take clips a negative index to 0, while `.at[]`, to which the documentation also refers, wraps it first.
CLIP = NUMPY_LIKE.but(negative=Index.NOT_STATED, out_of_range=Index.CLAMPS)
# The call sorts the indices, and puts the slices back in order. Wrapping a negative one would break its promise.
SORTED = TAKE.but(negative=Index.UNDEFINED, index_rank=range(1, 2))
TAKE_SORTED = """\
order = index.argsort()
jax.numpy.take(x, index[order], axis, indices_are_sorted=True).take(order.argsort(), axis)"""
DYNAMIC = NUMPY_LIKE.but(out_of_range=Index.CLAMPS, index_rank=range(1))
DYNAMIC_SLICE_PAGE = "https://docs.jax.dev/en/latest/_autosummary/jax.lax.dynamic_slice.html"

CONTRACTS = [
    *(
        Contract("jax.numpy.take", Operation.GATHER_SLICES, f"jax.numpy.take(x, index{options})", rules, form=form)
        for form, options, rules in (
            ("", ", axis", TAKE),
            ("flat", "", TAKE.but(flat=True)),
            ("clip", ', axis, mode="clip"', CLIP),
            ("fill value", ', axis, mode="fill", fill_value=fill', TAKE),
        )
    ),
    Contract("jax.numpy.take", Operation.GATHER_SLICES, TAKE_SORTED, SORTED, form="sorted"),
    Contract("jax.Array.take", Operation.GATHER_SLICES, "x.take(index, axis)", TAKE),
    Contract(
        "jax.Array.take",
        Operation.GATHER_SLICES,
        'x.take(index, axis, mode="fill", fill_value=fill)',
        TAKE,
        "fill value",
    ),
    Contract(
        "jax.lax.index_in_dim",
        Operation.GATHER_SLICES,
        "jax.lax.index_in_dim(x, position, axis, keepdims=False)",
        NUMPY_LIKE,
    ),
    *(
        Contract(
            "jax.lax.dynamic_index_in_dim",
            Operation.GATHER_SLICES,
            f"jax.lax.dynamic_index_in_dim(x, {arguments}, keepdims=False)",
            rules,
            form=form,
            source=DYNAMIC_SLICE_PAGE,
        )
        for form, arguments, rules in (
            ("", "position, axis", DYNAMIC),
            ("array", "index, axis", DYNAMIC),
            ("no wrapping", "index, axis, allow_negative_indices=False", DYNAMIC.but(negative=Index.UNDEFINED)),
        )
    ),
]
