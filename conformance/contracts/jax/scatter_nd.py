"""XLA's general scatter, with the dimension numbers of an N-d scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import BASE, IN_ORDER, MATRIX, outside
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer

# Updates of another shape may be a smaller window, which is valid but is not this operation.
WINDOWS = BASE.not_stated(Condition.BAD_SHAPE)
DIMENSIONS = """\
axes = tuple(range(index.shape[-1]))
kept = tuple(range(index.ndim - 1, index.ndim - 1 + x.ndim - len(axes)))
dims = jax.lax.ScatterDimensionNumbers(kept, axes, axes)
"""
FUNCTIONS = {
    "scatter": Reducer.ASSIGN,
    "scatter_add": Reducer.ADD,
    "scatter_sub": Reducer.SUB,
    "scatter_mul": Reducer.MUL,
    "scatter_min": Reducer.MIN,
    "scatter_max": Reducer.MAX,
    # The function is applied once for each index, so one that adds a constant gives a sum.
    "scatter_apply": Reducer.ADD,
}
FORMS = {
    "": ("", outside(WINDOWS, Index.NOT_STATED)),
    "clip": (', mode="clip"', outside(WINDOWS, Index.CLAMPS)),
    "drop": (', mode="drop"', outside(WINDOWS, Index.DROPS)),
    "promises": (
        ', unique_indices=True, mode="promise_in_bounds"',
        outside(WINDOWS, Index.UNDEFINED).undefined(Condition.DUPLICATES),
    ),
    "sorted": (', indices_are_sorted=True, mode="drop"', outside(WINDOWS, Index.DROPS).but(index_rank=MATRIX)),
}
APPLY = "lambda old: old + value, dims, update_shape=index.shape[:-1] + x.shape[len(axes) :]"


def _call(name: str, form: str, options: str) -> str:
    before, rows = (IN_ORDER, "[order]") if form == "sorted" else ("", "")
    rest = APPLY if name == "scatter_apply" else f"updates{rows}, dims"
    return f"{DIMENSIONS}{before}jax.lax.{name}(x, index{rows}, {rest}{options})"


CONTRACTS = [
    Contract(f"jax.lax.{name}", Operation.SCATTER_ND, _call(name, form, options), rules.but(reducer=reducer), form=form)
    for name, reducer in FUNCTIONS.items()
    for form, (options, rules) in FORMS.items()
]
