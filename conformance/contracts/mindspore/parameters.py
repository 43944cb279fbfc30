"""Why no form exercises a parameter, at the tested version."""

from scattercheck.contracts.parameters import Parameters

PARAMETERS = Parameters(
    reasons={
        ("mindspore.*.nonzero", "as_tuple"): "It is documented for Ascend only.",
        (
            "mindspore.Tensor.__[gs]etitem__",
            "(signature)",
        ): "It is native and has no docstring. Python's syntax fixes its arguments.",
    },
)
