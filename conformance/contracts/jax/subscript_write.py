"""Updates through `.at[]`."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import SUBSCRIPT, outside, under_transformations
from scattercheck.oracles.rules import Condition, Index, KeyPart, Operation, Reducer, Rules

AT = (
    SUBSCRIPT.but(out_of_range=Index.DROPS)
    .valid(Condition.BROADCAST_UPDATES)
    .optional(Condition.PADDED_UPDATES)
    # It stands for `x[i] /= y`, which NumPy refuses for integers.
    .not_stated(Condition.INTEGER_DIVISION)
)
METHODS = {
    "set": Reducer.ASSIGN,
    "add": Reducer.ADD,
    "subtract": Reducer.SUB,
    "multiply": Reducer.MUL,
    "divide": Reducer.DIV,
    "power": Reducer.POW,
    "min": Reducer.MIN,
    "max": Reducer.MAX,
}
# These are documented as `minimum` and `maximum`, which give NaN if either argument is NaN.
LIKE_NUMPY = ("min", "max")
FORMS = {
    "": ("updates", AT),
    "scalar": ("value", AT),
    "clip": ('updates, mode="clip"', AT.but(out_of_range=Index.CLAMPS)),
    "drop": ('updates, mode="drop"', AT),
    "no wrapping": ('updates, mode="drop", wrap_negative_indices=False', outside(AT, Index.DROPS)),
    "unique": ("updates, unique_indices=True", AT.undefined(Condition.DUPLICATES)),
    "sorted": (
        "updates, indices_are_sorted=True",
        # The page says what sorted means for indices, but not for slices or masks beside them.
        AT.but(key_parts=(KeyPart.TENSOR,)).undefined(Condition.UNSORTED_INDICES),
    ),
}


def _update(method: str, form: str, arguments: str, rules: Rules) -> Contract:
    return Contract(
        f"jax.Array.at.{method}",
        Operation.SUBSCRIPT_WRITE,
        f"x.at[key].{method}({arguments})",
        rules,
        form=form,
        says="Every update is applied, in any order. One that is out of range is dropped, unless the mode is clip.",
        since="0.7.0" if "wrap_negative_indices" in arguments else "",
        overrides=under_transformations(rules, promised="mode=" not in arguments),
    )


CONTRACTS = [
    *(
        _update(method, form, arguments, rules.but(reducer=reducer, propagates_nan=method in LIKE_NUMPY))
        for method, reducer in METHODS.items()
        for form, (arguments, rules) in FORMS.items()
    ),
    *(
        _update("apply", form, arguments.replace("updates", "lambda old: old + value"), rules.but(reducer=Reducer.ADD))
        for form, (arguments, rules) in FORMS.items()
        if form not in ("scalar", "drop")
    ),
]
