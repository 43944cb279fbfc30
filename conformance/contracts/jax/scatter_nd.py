"""XLA's general scatter, with the dimension numbers of an N-d scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import outside
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules

# Updates of another shape may be a smaller window, which is valid but is not this operation.
WINDOWS = Rules().not_stated(Condition.BAD_SHAPE)
DIMENSIONS = """\
axes = tuple(range(index.shape[-1]))
window = tuple(range(index.ndim - 1, index.ndim - 1 + x.ndim - len(axes)))
dims = jax.lax.ScatterDimensionNumbers(window, axes, axes)
"""
FUNCTIONS = {
    "scatter": Reducer.ASSIGN,
    "scatter_add": Reducer.ADD,
    "scatter_sub": Reducer.SUB,
    "scatter_mul": Reducer.MUL,
    "scatter_min": Reducer.MIN,
    "scatter_max": Reducer.MAX,
}
FORMS = {
    "": ("", outside(WINDOWS, Index.NOT_STATED)),
    "clip": (', mode="clip"', outside(WINDOWS, Index.CLAMPS)),
    "drop": (', mode="drop"', outside(WINDOWS, Index.DROPS)),
    "promises": (
        ', unique_indices=True, mode="promise_in_bounds"',
        outside(WINDOWS, Index.UNDEFINED).undefined(Condition.DUPLICATES),
    ),
}

CONTRACTS = [
    Contract(
        f"jax.lax.{name}",
        Operation.SCATTER_ND,
        f"{DIMENSIONS}jax.lax.{name}(x, index, updates, dims{options})",
        rules.but(reducer=reducer),
        form=form,
    )
    for name, reducer in FUNCTIONS.items()
    for form, (options, rules) in FORMS.items()
]
