"""Element-wise scatter along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.gather_elements import ELEMENTS
from scattercheck.contracts.torch.spellings import into_out, with_methods
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules

RULES = ELEMENTS.valid(Condition.LARGER_UPDATES)
# Only the page of scatter_ gives a range for the indices, and that of scatter_add_ refers to it.
REDUCING = RULES.but(negative=Index.NOT_STATED)
LEGACY_REDUCERS = {"add": Reducer.ADD, "multiply": Reducer.MUL}
REDUCERS = {"sum": Reducer.ADD, "prod": Reducer.MUL, "mean": Reducer.MEAN, "amax": Reducer.MAX, "amin": Reducer.MIN}

OVERWRITES = "Each index must lie in 0..n-1. Where indices repeat, any one of the competing values stays."
COMBINES = "Every update is combined with the element that its index names."
EXCLUDES = "With include_self=False, the old value takes no part in the reduction."


def _scatter(name: str, arguments: str, rules: Rules, form: str, says: str) -> list[Contract]:
    # The backward pass is documented for equal shapes only, and as wrong where overwrites compete.
    backward = rules.undefined(Condition.LARGER_UPDATES)
    if rules.reducer is Reducer.ASSIGN and arguments == "updates":
        backward = backward.undefined(Condition.DUPLICATES)
    call = f"torch.{name}(x, axis, index, {arguments})"
    return with_methods(
        Contract(
            f"torch.{name}", Operation.SCATTER_ELEMENTS, call, rules, form, says=says, overrides={"grad": backward}
        )
    )


RETURNING = [
    *_scatter("scatter", "updates", RULES, "", OVERWRITES),
    *_scatter("scatter", "value", RULES, "scalar", OVERWRITES),
    *(
        contract
        for source, suffix in (("updates", ""), ("value", ", scalar"))
        for name, reducer in LEGACY_REDUCERS.items()
        for contract in _scatter(
            "scatter", f'{source}, reduce="{name}"', RULES.but(reducer=reducer), name + suffix, COMBINES
        )
    ),
    *_scatter("scatter_add", "updates", RULES.but(reducer=Reducer.ADD), "", COMBINES),
    *(
        contract
        for name, reducer in REDUCERS.items()
        for contract in _scatter("scatter_reduce", f'updates, "{name}"', REDUCING.but(reducer=reducer), name, COMBINES)
    ),
    *(
        contract
        for name, reducer in REDUCERS.items()
        for contract in _scatter(
            "scatter_reduce",
            f'updates, "{name}", include_self=False',
            REDUCING.but(reducer=reducer, include_self=False),
            f"{name} without self",
            EXCLUDES,
        )
    ),
]
# The pages leave out `out`, which the functions declare. It has an overload of its own, which first copies x there.
WITH_OUT = (
    ("torch.scatter", ""),
    ("torch.scatter", "scalar"),
    ("torch.scatter_add", ""),
    ("torch.scatter_reduce", "mean"),
)

CONTRACTS = [*RETURNING, *(into_out(each) for each in RETURNING if (each.api, each.form) in WITH_OUT)]
