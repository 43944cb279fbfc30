"""Where and masked fill."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE
from scattercheck.oracles.rules import Condition, Operation

OPERATION = Operation.WHERE

BROADCASTS = (Condition.BROADCAST_INPUT, Condition.BROADCAST_UPDATES, Condition.SCALAR_UPDATES)
WHERE = BASE.valid(*BROADCASTS)
# The page of ops.select does not mention broadcasting, and that of the method gives the result the mask's shape.
SELECT = BASE.optional(*BROADCASTS, Condition.BROADCAST_MASK)
FILL = WHERE.but(updates_rank=range(1))
FILL_IN_PLACE = FILL.invalid(Condition.BROADCAST_INPUT)

CONTRACTS = [
    *(
        Contract(api, OPERATION, call.format(source), rules, form, writes)
        for api, call, rules, writes in [
            ("mindspore.ops.where", "mindspore.ops.where(mask, {}, x)", WHERE, None),
            ("mindspore.mint.where", "mindspore.mint.where(mask, {}, x)", WHERE, None),
            ("mindspore.ops.select", "mindspore.ops.select(mask, {}, x)", SELECT, None),
            ("mindspore.ops.masked_fill", "mindspore.ops.masked_fill(x, mask, {})", FILL, None),
            ("mindspore.Tensor.masked_fill", "x.masked_fill(mask, {})", FILL, None),
            ("mindspore.Tensor.masked_fill_", "x.masked_fill_(mask, {})", FILL_IN_PLACE, "x"),
        ]
        for form, source in [("tensor", "updates"), ("scalar", "value")]
    ),
    Contract("mindspore.Tensor.where", OPERATION, "updates.where(mask, x)", WHERE),
    Contract("mindspore.Tensor.select", OPERATION, "updates.select(mask, x)", SELECT, "where"),
    Contract("mindspore.numpy.where", OPERATION, "mindspore.numpy.where(mask, updates, x)", WHERE),
]
