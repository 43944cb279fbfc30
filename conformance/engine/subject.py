"""What one check is about: an API's contracts, in one mode, on one target."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from scattercheck.contracts.contract import Contract
from scattercheck.engine.hosts import Address
from scattercheck.reports import result
from scattercheck.runners.runner import Runner, Style, Variant, is_before
from scattercheck.strategies.space import Form, Space

DERIVATIVES = (Style.GRAD, Style.JVP)
_REDUCER = re.compile("(add|sum|sub(tract)?|mul(tiply)?|prod|div(ide)?|min|max|mean|sqrtn)(?=(v2)?$)")


@dataclass(frozen=True)
class Ready:
    """A target that has passed its health check."""

    runner: Runner
    info: result.TargetInfo
    # Workers for the search, with heap checks where the platform has them, and workers as a user would have them.
    guarded: Address
    plain: Address


@dataclass(frozen=True)
class Subject:
    target: Ready
    api: str
    mode: str

    @property
    def runner(self) -> Runner:
        return self.target.runner

    @cached_property
    def contracts(self) -> Mapping[str, Contract]:
        """The forms that this mode can run and this version has, by name."""
        return {
            contract.form or "default": contract
            for contract in self.runner.contracts[self.api]
            if self.runner.variants(contract, self.mode)
            and not (contract.since and is_before(self.target.info.version, contract.since))
        }

    @cached_property
    def variants(self) -> Mapping[str, Variant]:
        return {variant.name: variant for variant in self.runner.modes[self.mode]}

    def stem(self, api: str) -> str:
        """What aliases have in common, such as scatter_add, scatter_add_ and ResourceScatterAdd."""
        name = api.rpartition(".")[2].lower().replace("_", "").removeprefix("resource")
        return f"{self.runner.contracts[api][0].operation} {name}"

    @cached_property
    def _earlier_stems(self) -> list[str]:
        """Of the APIs before it that may run the same code: real ones that have the mode, and take all it does."""
        mine = self.runner.contracts[self.api][0]
        earlier = takewhile(lambda other: other is not mine, (forms[0] for forms in self.runner.contracts.values()))
        return [
            self.stem(other.api)
            for other in earlier
            if self.runner.variants(other, self.mode) and not other.recipe and mine.takes <= other.takes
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

    @cached_property
    def space(self) -> Space:
        style = self.runner.modes[self.mode][0].style
        forms = tuple(
            Form(
                name=name,
                operation=contract.operation,
                rules=contract.rules_for(self.mode, self.target.info.device),
                takes=contract.takes,
                writes=contract.writes,
                variants=tuple(variant.name for variant in self.runner.variants(contract, self.mode)),
            )
            for name, contract in self.contracts.items()
        )
        # A tangent must have the layout of its tensor, and a mapped axis already makes each example a view.
        layouts = self.runner.layouts if style in (Style.PLAIN, Style.GRAD) else ()
        smooth, mapped, threaded = style in DERIVATIVES, style is Style.VMAP, self.mode == "sequence"
        return Space(forms=forms, layouts=layouts, smooth=smooth, mapped=mapped, threaded=threaded)

    @property
    def eager_mode(self) -> str:
        return "grad" if self.mode == "compiled-grad" else "eager"

    def eager(self, contract: Contract) -> Variant | None:
        """What calls in this mode are held against. None in eager mode, and for an API that has no such mode."""
        return None if self.mode == "eager" else next(iter(self.runner.variants(contract, self.eager_mode)), None)
