"""Dynamic stitch."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE, checked_by_cpu_kernel
from scattercheck.oracles.rules import Condition, Operation, Winner

STITCH = BASE.but(index_dtypes=("int32",))
IN_ORDER = STITCH.but(winner=Winner.LAST)
PARALLEL = STITCH.undefined(Condition.DUPLICATES)

CONTRACTS = [
    Contract(
        "tf.dynamic_stitch",
        Operation.STITCH,
        "tf.dynamic_stitch(indices, pieces)",
        IN_ORDER,
        says="Slices are merged in order, so the last one for an index stays.",
        overrides=checked_by_cpu_kernel(IN_ORDER),
    ),
    Contract(
        "tf.raw_ops.ParallelDynamicStitch",
        Operation.STITCH,
        "tf.raw_ops.ParallelDynamicStitch(indices=indices, data=pieces)",
        PARALLEL,
        overrides=checked_by_cpu_kernel(PARALLEL),
    ),
]
