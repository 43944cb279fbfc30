"""Element-wise scatter along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.gather_elements import ALONG
from scattercheck.oracles.rules import Condition, Index, Operation

# The index broadcasts against the array. But the values must broadcast to the index as given, which is narrower than
# the selection, so such a call may be refused.
PUT_ALONG = (
    ALONG.valid(Condition.BROADCAST_UPDATES).optional(Condition.BROADCAST_INDEX).not_stated(Condition.BROADCAST_INPUT)
)

CONTRACTS = [
    Contract(
        "jax.numpy.put_along_axis",
        Operation.SCATTER_ELEMENTS,
        f"jax.numpy.put_along_axis(x, index, {arguments}, inplace=False)",
        rules,
        form=form,
    )
    for form, arguments, rules in (
        ("", "updates, axis", PUT_ALONG),
        ("scalar", "value, axis", PUT_ALONG),
        ("flat", "updates, None", PUT_ALONG.but(flat=True, index_rank=range(1, 2))),
        ("clip", 'updates, axis, mode="clip"', PUT_ALONG.but(out_of_range=Index.CLAMPS)),
        ("drop", 'updates, axis, mode="drop"', PUT_ALONG),
    )
]
