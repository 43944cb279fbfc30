"""Assignment to a slice of a variable."""

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.contracts.tensorflow.subscript_read import BASIC
from scattercheck.oracles.rules import Condition, Operation

# The page says that broadcasting is not supported yet, which is no promise to refuse it.
ASSIGN = BASIC.optional(Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES, Condition.PADDED_UPDATES)

CONTRACTS = [
    Contract(
        "tf.Variable.__getitem__",
        Operation.SUBSCRIPT_WRITE,
        "x[key].assign(updates)",
        ASSIGN,
        writes="x",
        holder=Holder.VARIABLE_OR_REF,
    )
]
