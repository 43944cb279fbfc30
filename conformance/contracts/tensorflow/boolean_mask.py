"""Selection of slices by a boolean mask."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE, VECTOR
from scattercheck.oracles.rules import Condition, Operation

MASK = BASE.but(index_rank=range(1, 64)).invalid(Condition.OTHER_RANK)
# NumPy's page allows a mask shorter than the axis, and is silent about a longer one.
COMPRESS = BASE.valid(Condition.SHORT_MASK, Condition.NEGATIVE_AXIS).not_stated(Condition.BAD_SHAPE)

CONTRACTS = [
    *(
        Contract(
            "tf.boolean_mask",
            Operation.BOOLEAN_MASK,
            f"tf.boolean_mask(x, mask{keyword})",
            MASK,
            form=form,
            says="The shape of the mask must match the axes that it covers, or ValueError is raised.",
        )
        for form, keyword in {"": "", "axis": ", axis=axis"}.items()
    ),
    # A mask of a higher rank gives a ragged result.
    Contract(
        "tf.ragged.boolean_mask",
        Operation.BOOLEAN_MASK,
        "tf.ragged.boolean_mask(x, mask)",
        BASE.but(index_rank=VECTOR),
        says="The shape of the mask must be a prefix of that of the data, or ValueError is raised.",
    ),
    Contract(
        "tf.experimental.numpy.compress",
        Operation.BOOLEAN_MASK,
        "tf.experimental.numpy.compress(mask, x, axis=axis)",
        COMPRESS.but(index_rank=VECTOR),
    ),
    Contract(
        "tf.experimental.numpy.compress",
        Operation.BOOLEAN_MASK,
        "tf.experimental.numpy.compress(tf.reshape(mask, [-1]), x)",
        COMPRESS.but(flat=True),
        form="flat",
    ),
]
