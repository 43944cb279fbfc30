"""Why no form exercises a parameter, at the tested version."""

from scattercheck.contracts.parameters import Parameters

PARAMETERS = Parameters(
    # tf.Variable is abstract, and lacks some methods that every variable has.
    homes={"tf.Variable": "ResourceVariable"},
    imports="from tensorflow.python.ops.resource_variable_ops import ResourceVariable",
    reasons={
        ("tf.*", "name"): "It only labels the op in a graph.",
        ("tf.*", "validate_indices"): "It has no effect: indices are always checked on CPU, and never on GPU.",
        ("tf.Tensor.__getitem__", "var"): "It is internal: a variable's subscript passes itself there.",
        ("tf.experimental.numpy.take", "out"): "It is not supported: any value raises.",
    },
)
