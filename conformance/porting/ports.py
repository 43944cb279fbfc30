"""The porting table, derived from the contracts. It imports neither NumPy nor the engine, so it answers at once."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.contracts.meaning import core, meaning
from scattercheck.porting.adaptation import Adaptation, adapt
from scattercheck.porting.differences import SERIOUS, Difference, differences
from scattercheck.porting.false_friends import false_friends, plain_name
from scattercheck.porting.observed import WITHOUT_CPU_KERNEL, is_real
from scattercheck.reports.result import Port
from scattercheck.runners.registry import runners


class Route(NamedTuple):
    contract: Contract
    adaptation: Adaptation
    differences: Sequence[Difference]

    @property
    def trouble(self) -> int:
        return SERIOUS * len(self.adaptation.steps) + sum(difference.weight for difference in self.differences)

    @property
    def obstacles(self) -> int:
        return len(self.adaptation.steps) + sum(d.weight // SERIOUS for d in self.differences)


def distinct_forms(forms: Sequence[Contract]) -> list[Contract]:
    """One form for each thing that an API computes: `out=`, locks and the like port alike."""
    found: dict[object, Contract] = {}
    for form in filter(is_real, forms):
        found.setdefault((meaning(form), form.rules.negative, form.rules.out_of_range), form)
    return list(found.values())


@cache
def _candidates(framework: str) -> dict[object, list[Contract]]:
    """The forms that run eagerly on CPU, by their core."""
    found: dict[object, list[Contract]] = {}
    for api, forms in runners()[framework].contracts.items():
        for form in filter(is_real, forms):
            if api not in WITHOUT_CPU_KERNEL and form.holder is not Holder.REF and form.writes != "out":
                found.setdefault(core(form), []).append(form)
    return found


@cache
def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, plain_name(one), plain_name(other)).ratio()


def _is_method(api: str) -> bool:
    return api.split(".")[-2][0].isupper() if "." in api else False


def routes(original: Contract, framework: str) -> list[Route]:
    """The nearest API, and then a recipe if there is no such API or the recipe has fewer obstacles."""

    def rank(route: Route) -> tuple[object, ...]:
        api = route.contract.api
        low_level = ".raw_ops." in api or api.rpartition(".")[2][0].isupper()
        likeness = _likeness(original.api, api)
        return (
            route.obstacles,
            low_level,
            -likeness,
            route.trouble,
            _is_method(api) != _is_method(original.api),
            len(api),
        )

    found = [
        Route(other, adaptation, differences(original, other))
        for other in _candidates(framework).get(core(original), ())
        if (adaptation := adapt(original, other))
    ]
    api, recipe = (
        min((route for route in found if route.contract.recipe is wanted), key=rank, default=None)
        for wanted in (False, True)
    )
    if api is None or recipe is None:
        return [route for route in (api, recipe) if route is not None]
    return [api, recipe] if recipe.obstacles < api.obstacles else [api]


def ports_of(original: Contract, framework: str, to_framework: str) -> Iterator[Port]:
    """How to write one form of an API of `framework` in another."""
    friends = false_friends(original, list(runners()[to_framework].contracts.values()))
    for number, (other, adaptation, found) in enumerate(routes(original, to_framework)):
        caveat = (other.says,) if other.recipe and other.says else ()
        yield Port(
            operation=original.operation.value,
            api=original.api,
            framework=framework,
            call=original.call,
            to_api=other.api,
            to_framework=to_framework,
            to_call=adaptation.call,
            recipe=other.recipe,
            differences=(*adaptation.steps, *(difference.text for difference in found), *caveat),
            false_friends=() if number else friends,
        )


@cache
def all_ports(apis: frozenset[str] | None = None) -> tuple[Port, ...]:
    """Of these APIs, or of every one."""
    return tuple(
        port
        for name, runner in runners().items()
        for api, forms in runner.contracts.items()
        if apis is None or api in apis
        for form in distinct_forms(forms)
        for other in runners()
        if other != name and not form.recipe
        for port in ports_of(form, name, other)
    )
