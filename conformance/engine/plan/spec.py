"""What one check is about: an API's contracts, in one mode, on one target."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from scattercheck.contracts import syntax
from scattercheck.contracts.contract import Contract, Holder
from scattercheck.modes import mode_named
from scattercheck.modes.mode import Mode
from scattercheck.modes.variant import Variant
from scattercheck.oracles.rules import Rules
from scattercheck.reports.result import TargetInfo
from scattercheck.runners.runner import Runner, is_before
from scattercheck.strategies.sharing import SHARED
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.structure import Structure

_REDUCER = re.compile("(add|sum|sub(tract)?|mul(tiply)?|prod|div(ide)?|min|max|mean|sqrtn)(?=(v2)?$)")


@dataclass(frozen=True)
class Binding:
    """One form of an API, in one variant of a mode, on one target."""

    runner: Runner
    target: TargetInfo
    mode: Mode
    contract: Contract
    variant: Variant

    @cached_property
    def rules(self) -> Rules:
        return self.mode.rules(self.contract, self.target.device)

    @cached_property
    def reference(self) -> "Binding | None":
        """What its calls are held against. None in eager mode, and for an API that lacks the reference mode."""
        name = self.mode.reference
        variants = self.runner.variants(self.contract, name) if name else ()
        if not (name and variants):
            return None
        return replace(self, mode=mode_named(name), variant=self.variant.counterpart(variants))


@dataclass(frozen=True)
class CheckSpec:
    runner: Runner
    target: TargetInfo
    api: str
    mode: Mode

    @property
    def first_contract(self) -> Contract:
        return self.runner.contracts[self.api][0]

    @cached_property
    def contracts(self) -> Mapping[str, Contract]:
        """The forms that this mode can run and this version has, by name."""
        return {
            contract.form or "default": contract
            for contract in self.runner.contracts[self.api]
            if self.runner.variants(contract, self.mode.name)
            and not (contract.since and is_before(self.target.version, contract.since))
        }

    @cached_property
    def bindings(self) -> Mapping[tuple[str, str], Binding]:
        """By form and variant."""
        return {
            (form, variant.name): Binding(self.runner, self.target, self.mode, contract, variant)
            for form, contract in self.contracts.items()
            for variant in self.runner.variants(contract, self.mode.name)
        }

    def binding(self, structure: Structure) -> Binding:
        return self.bindings[structure.form.name, structure.variant]

    @cached_property
    def space(self) -> Space:
        passing = self.runner.passing
        forms = tuple(
            Form(
                name=name,
                operation=contract.operation,
                rules=self.mode.rules(contract, self.target.device),
                takes=contract.takes,
                writes=contract.writes,
                variants=tuple(variant for form, variant in self.bindings if form == name),
                lacks=frozenset(
                    (variant.name, dtype)
                    for variant in self.runner.variants(contract, self.mode.name)
                    for dtype in variant.lacks
                ),
                styles=passing.styles(contract, self.mode.name),
                shares=self._shares(contract),
                has_keywords=passing.by_keyword(contract) is not None,
                has_out=contract.writes == "out" and contract.is_native and passing.resizes_out,
            )
            for name, contract in self.contracts.items()
        )
        return self.mode.space(forms, self.runner.layouts)

    def _shares(self, contract: Contract) -> tuple[str, ...]:
        """A variable is left out: when it is read for another argument is the framework's to choose."""
        parts = syntax.handed(contract.call, contract.api, receivers=True)
        parts |= {"index1"} if parts & {"key", "indices"} else set()
        return tuple(
            name
            for name, (part, whole, inside) in (
                SHARED.items() if contract.is_native and self.runner.passing.offers else ()
            )
            if part in parts
            and (self.runner.passing.tail or not inside)
            and (whole != "x" or contract.holder is Holder.TENSOR)
        )

    @cached_property
    def twins(self) -> Mapping[str, str]:
        """Where shapes are cheap: each variant that has a setting, with the cheapest that differs only in that."""
        variants = [v for v in self.runner.modes[self.mode.name] if v.setting and not v.cost.shape]
        by_cost = sorted(variants, key=lambda variant: variant.cost.call)
        return {v.name: next(o.name for o in by_cost if (o.program, o.lacks) == (v.program, v.lacks)) for v in variants}

    def stem(self, api: str) -> str:
        """What aliases have in common, such as scatter_add, scatter_add_ and ResourceScatterAdd."""
        name = api.rpartition(".")[2].lower().replace("_", "").removeprefix("resource")
        return f"{self.runner.contracts[api][0].operation} {name}"

    @cached_property
    def _earlier_stems(self) -> list[str]:
        """Of the APIs before it that may run the same code: real ones that have the mode, and take all it does."""
        mine = self.first_contract
        earlier = takewhile(lambda other: other is not mine, (forms[0] for forms in self.runner.contracts.values()))
        return [
            self.stem(other.api)
            for other in earlier
            if self.runner.variants(other, self.mode.name) and not other.recipe and mine.takes <= other.takes
        ]

    @cached_property
    def alias(self) -> int:
        """How many aliases of the API come before it."""
        return self._earlier_stems.count(self.stem(self.api))

    @cached_property
    def sibling(self) -> int:
        """How many names come before it that differ only in the reducer, as segment_sum and segment_max do."""
        mine = self.stem(self.api)
        return sum(_REDUCER.sub("*", stem) == _REDUCER.sub("*", mine) for stem in set(self._earlier_stems) - {mine})
