"""Choice between two tensors by a mask."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow import nonzero
from scattercheck.contracts.tensorflow.shared import BASE
from scattercheck.oracles.rules import Condition, Operation, Rules

STRICT = BASE.valid(Condition.SCALAR_INPUT).invalid(Condition.NUMERIC_MASK)
BROADCASTING = STRICT.valid(Condition.BROADCAST_INPUT, Condition.BROADCAST_UPDATES, Condition.SCALAR_UPDATES)
# Of the masks that would broadcast, Select documents the one of rank 0.
BY_ROWS = STRICT.valid(Condition.ROW_MASK).optional(Condition.BROADCAST_MASK)
ROWS = "Both tensors have one shape. The mask has it too, or is a vector that picks rows."

CONTRACTS = [
    Contract("tf.where", Operation.WHERE, "tf.where(mask, updates, x)", BROADCASTING),
    Contract("tf.where", Operation.NONZERO, "tf.where(x)", Rules(), "condition only", says=nonzero.SAYS),
    Contract("tf.compat.v1.where", Operation.WHERE, "tf.compat.v1.where(mask, updates, x)", BY_ROWS, says=ROWS),
    Contract(
        "tf.raw_ops.Select", Operation.WHERE, "tf.raw_ops.Select(condition=mask, x=updates, y=x)", BY_ROWS, says=ROWS
    ),
    Contract(
        "tf.experimental.numpy.where",
        Operation.WHERE,
        "tf.experimental.numpy.where(mask, updates, x)",
        BROADCASTING.not_stated(Condition.NUMERIC_MASK, Condition.MIXED_DTYPES),
    ),
]
