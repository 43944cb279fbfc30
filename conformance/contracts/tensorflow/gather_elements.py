"""Element-wise gather along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE, VECTOR, checked_by_cpu_kernel
from scattercheck.oracles.rules import Condition, Index, Operation

ALONG = (
    BASE.but(negative=Index.WRAPS)
    .valid(Condition.NEGATIVE_AXIS, Condition.BROADCAST_INDEX, Condition.BROADCAST_INPUT)
    .not_stated(Condition.SCALAR_INPUT)
)

CONTRACTS = [
    Contract(
        "tf.experimental.numpy.take_along_axis",
        Operation.GATHER_ELEMENTS,
        f"tf.experimental.numpy.take_along_axis(x, index, {axis})",
        rules,
        form=form,
        says="It is the TensorFlow variant of np.take_along_axis.",
        overrides=checked_by_cpu_kernel(rules),
    )
    for form, axis, rules in (("", "axis", ALONG), ("flat", "None", ALONG.but(flat=True, index_rank=VECTOR)))
]
