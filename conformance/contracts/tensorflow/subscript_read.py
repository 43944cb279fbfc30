"""x[key]. TensorFlow has only NumPy's basic indexing, and a mask as the whole key."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE
from scattercheck.oracles.rules import Condition, Index, KeyPart, Operation

BASIC = BASE.but(
    negative=Index.WRAPS,
    key_parts=(KeyPart.SLICE, KeyPart.INTEGER, KeyPart.TENSOR, KeyPart.NEW_AXIS, KeyPart.ELLIPSIS),
    index_rank=range(1),
)

# The page has a mask only as an example, so it promises no error for one that does not fit.
MASK = BASE.but(index_rank=range(1, 64)).not_stated(Condition.BAD_SHAPE, Condition.SHORT_MASK)

CONTRACTS = [
    Contract("tf.Tensor.__getitem__", Operation.SUBSCRIPT_READ, "x[key]", BASIC),
    Contract("tf.Tensor.__getitem__", Operation.BOOLEAN_MASK, "x[mask]", MASK, form="mask"),
]
