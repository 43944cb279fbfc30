"""APIs that share a name with the one being ported, and do something else."""

from collections.abc import Sequence
from functools import cache

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Operation, Reducer
from scattercheck.porting.observed import is_real

_DOES = {
    Operation.SCATTER_ELEMENTS: "scatters single elements along an axis",
    Operation.SCATTER_ND: "scatters to N-d coordinates",
    Operation.SCATTER_SLICES: "scatters whole rows or slices",
    Operation.GATHER_ELEMENTS: "gathers single elements along an axis",
    Operation.GATHER_ND: "gathers from N-d coordinates",
    Operation.GATHER_SLICES: "gathers whole slices",
    Operation.WHERE: "chooses between two tensors by a mask",
    Operation.NONZERO: "gives the coordinates of the elements that are not zero",
}
# Names that people are known to reach for, besides the API's own.
_MISTAKEN_FOR = {(Operation.SCATTER_ND, Reducer.ADD): ("scatteradd", "indexadd", "setitem")}


def last_name(api: str) -> str:
    return api.rpartition(".")[2]


@cache
def plain_name(api: str) -> str:
    """The same for scatter_add, scatter_add_, ScatterAdd and tensor_scatter_add."""
    return last_name(api).lower().replace("_", "").removeprefix("tensor")


def false_friends(original: Contract, apis: Sequence[Sequence[Contract]]) -> tuple[str, ...]:
    """`apis` holds the forms of each API of the other framework."""
    names = {plain_name(original.api), *_MISTAKEN_FOR.get((original.operation, original.rules.reducer), ())}
    by_trait: dict[str, list[str]] = {}
    for forms in apis:
        if plain_name(forms[0].api) in names and not forms[0].recipe and (trait := _trait(original, forms)):
            by_trait.setdefault(trait, []).append(forms[0].api)
    return tuple(f"{', '.join(friends)}: {trait}." for trait, friends in by_trait.items())


def _trait(original: Contract, forms: Sequence[Contract]) -> str | None:
    """What sets an API apart, if all of its forms differ from the original."""
    forms = list(filter(is_real, forms))
    alike = [form for form in forms if form.operation is original.operation]
    if not alike:
        if any(form.rules.buffered for form in forms):
            return "in `x[i] += v`, duplicate indices overwrite each other instead of adding up"
        return _DOES.get(forms[0].operation, f"is a {forms[0].operation.replace('_', ' ')}")
    if last_name(original.api) != last_name(forms[0].api) or original.api.endswith("__"):
        return None
    if all((form.writes == "x") != (original.writes == "x") for form in alike):
        return "returns a new tensor" if original.writes == "x" else "updates its input in place"
    if all(form.rules.flat != original.rules.flat for form in alike):
        return "works along an axis" if original.rules.flat else "addresses the flattened tensor"
    return None
