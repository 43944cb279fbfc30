"""x[key]. TensorFlow has only NumPy's basic indexing."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE
from scattercheck.oracles.rules import Index, KeyPart, Operation

BASIC = BASE.but(
    negative=Index.WRAPS,
    key_parts=(KeyPart.SLICE, KeyPart.INTEGER, KeyPart.TENSOR, KeyPart.NEW_AXIS, KeyPart.ELLIPSIS),
    index_rank=range(1),
)

CONTRACTS = [Contract("tf.Tensor.__getitem__", Operation.SUBSCRIPT_READ, "x[key]", BASIC)]
