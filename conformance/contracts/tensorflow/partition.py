"""Dynamic partition."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE
from scattercheck.oracles.rules import Operation

CONTRACTS = [
    Contract(
        "tf.dynamic_partition",
        Operation.PARTITION,
        "tf.dynamic_partition(x, index, count)[part]",
        BASE.but(index_dtypes=("int32",)),
        says="It raises if a partition is out of range, or if their shape is not a prefix of that of the data.",
    )
]
