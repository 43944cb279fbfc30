"""The coordinates of the elements that are not zero."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Operation, Rules

SAYS = "Each row holds the coordinates of an element that is not zero, in row-major order."

CONTRACTS = [
    Contract("tf.raw_ops.Where", Operation.NONZERO, "tf.raw_ops.Where(condition=x)", Rules(), says=SAYS),
]
