"""Element-wise gather along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE, checked_by_cpu_kernel
from scattercheck.oracles.rules import Condition, Index, Operation

ALONG = (
    BASE.but(negative=Index.WRAPS)
    .valid(Condition.NEGATIVE_AXIS, Condition.BROADCAST_INDEX, Condition.BROADCAST_INPUT)
    .not_stated(Condition.SCALAR_INPUT)
)

# With axis=None it raises unless NumPy behaviour is turned on, which would change every other API in the process.
CONTRACTS = [
    Contract(
        "tf.experimental.numpy.take_along_axis",
        Operation.GATHER_ELEMENTS,
        "tf.experimental.numpy.take_along_axis(x, index, axis)",
        ALONG,
        says="It is the TensorFlow variant of np.take_along_axis.",
        overrides=checked_by_cpu_kernel(ALONG),
    )
]
