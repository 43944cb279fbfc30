"""Element-wise gather along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import NUMPY_LIKE, outside
from scattercheck.oracles.rules import Condition, Index, Operation, Vacant

ALONG = (
    NUMPY_LIKE.but(out_of_range=Index.DROPS, vacant=Vacant.NAN)
    .valid(Condition.BROADCAST_INDEX, Condition.BROADCAST_INPUT)
    .not_stated(Condition.SCALAR_INPUT)
)

CONTRACTS = [
    Contract(
        "jax.numpy.take_along_axis",
        Operation.GATHER_ELEMENTS,
        f"jax.numpy.take_along_axis(x, index, {options})",
        rules,
        form=form,
    )
    for form, options, rules in (
        ("", "axis", ALONG),
        ("flat", "None", ALONG.but(flat=True, index_rank=range(1, 2))),
        ("clip", 'axis, mode="clip"', ALONG.but(out_of_range=Index.CLAMPS)),
        ("fill value", 'axis, mode="fill", fill_value=fill', ALONG),
        ("no wrapping", "axis, wrap_negative_indices=False", outside(ALONG, Index.DROPS)),
    )
]
