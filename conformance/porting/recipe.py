"""What the recipes of all frameworks share. A recipe is a contract of ours for a call that a framework lacks."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules, Stance

_DEFAULTS = Rules()
# A recipe checks no argument, so it promises nothing for any call that it does not name.
UNCHECKED = (
    Rules(out_of_range=Index.NOT_STATED)
    .not_stated(*(condition for condition in Condition if _DEFAULTS.stance(condition) is not Stance.VALID))
    .not_stated(Condition.INTEGER_DIVISION)
    .valid(Condition.NEGATIVE_AXIS)
)
FROM_RANK_1 = range(1, 64)
VECTOR = range(1, 2)


def recipe(
    prefix: str,
    operation: Operation,
    call: str,
    rules: Rules = UNCHECKED,
    reducer: Reducer | None = None,
    says: str = "",
) -> Contract:
    """The recipes for one operation are the forms of one API, such as torch.recipe.scatter_nd."""
    form = "" if reducer is None else f"buffered {reducer.value}" if rules.buffered else reducer.value
    rules = rules.but(reducer=reducer or rules.reducer)
    source = "docs/porting.md of scattercheck"
    return Contract(f"{prefix}.recipe.{operation}", operation, call, rules, form, source=source, says=says, recipe=True)
