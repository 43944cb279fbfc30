"""Element-wise gather along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE, EITHER_INDEX, VECTOR
from scattercheck.oracles.rules import Condition, Index, Operation

OPERATION = Operation.GATHER_ELEMENTS

GATHER = EITHER_INDEX.but(negative=Index.WRAPS).valid(Condition.NEGATIVE_AXIS, Condition.SMALLER_INDEX)
ALONG = BASE.valid(Condition.BROADCAST_INDEX, Condition.BROADCAST_INPUT)

CONTRACTS = [
    Contract("mindspore.mint.gather", OPERATION, "mindspore.mint.gather(x, axis, index)", GATHER),
    Contract("mindspore.ops.gather_elements", OPERATION, "mindspore.ops.gather_elements(x, axis, index)", GATHER),
    Contract("mindspore.ops.gather_d", OPERATION, "mindspore.ops.gather_d(x, axis, index)", GATHER),
    Contract("mindspore.Tensor.gather_elements", OPERATION, "x.gather_elements(axis, index)", GATHER),
    Contract("mindspore.Tensor.gather", OPERATION, "x.gather(axis, index)", GATHER, "elements"),
    *(
        Contract(
            "mindspore.numpy.take_along_axis",
            OPERATION,
            f"mindspore.numpy.take_along_axis(x, index, {axis})",
            rules,
            form,
        )
        for form, axis, rules in [("axis", "axis", ALONG), ("flat", "None", ALONG.but(flat=True, index_rank=VECTOR))]
    ),
]
