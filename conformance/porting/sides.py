"""One side of a claim, made ready to run on a target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scattercheck.contracts.contract import Contract
from scattercheck.engine.processes import Processes, Seen
from scattercheck.engine.support import ABSENT
from scattercheck.engine.trial import judged, prepare
from scattercheck.oracles.batch import Batch
from scattercheck.porting.observed import is_real
from scattercheck.porting.probes import Side
from scattercheck.runners.runner import Style, is_before
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.structure import Structure


def framework_of(api: str) -> str:
    prefix = api.partition(".")[0]
    return "tensorflow" if prefix == "tf" else prefix


@dataclass(frozen=True)
class Caller:
    """One form of an API, in the workers of a target."""

    processes: Processes
    contract: Contract
    mode: str = "eager"
    style: Style = Style.PLAIN

    def run(self, structure: Structure, batch: Batch) -> Seen:
        target, contract = self.processes.target, self.contract
        # A ref variable exists only in a Session.
        variants = target.runner.variants(contract, self.mode) or target.runner.variants(contract, "session")
        variant = next(variant for variant in variants if variant.style is self.style)
        trial = prepare(target, contract, variant, structure, *judged(structure, contract.rules, batch, variant))
        assert trial is not None
        return self.processes.run(trial)

    def lacks_kernel(self, error: str | None) -> bool:
        return bool(error and (re.search(self.processes.target.runner.no_kernel, error) or ABSENT.search(error)))

    def space(self, views: bool = False) -> Space:
        contract = self.contract
        form = Form(
            name="claim",
            operation=contract.operation,
            rules=contract.rules,
            takes=contract.takes,
            writes=contract.writes,
        )
        return Space(forms=(form,), layouts=self.processes.target.runner.layouts if views else ())


def callers(side: Side, processes: Processes) -> Sequence[Caller]:
    """The forms that the claim is about and that this version has, the plainest first."""
    target = processes.target
    if side.operation is not None and side.rules is not None:
        return [Caller(processes, Contract(side.api, side.operation, side.call, side.rules))]
    forms = [
        replace(form, rules=form.rules_for("eager", target.info.device))
        for form in target.runner.contracts[side.like or side.api]
        if form.rules.reducer in side.reducers
        and form.writes != "out"
        and is_real(form)
        and not (form.since and is_before(target.info.version, form.since))
    ]
    if side.call:
        forms = [replace(forms[0], api=side.api, call=side.call)]
    return [Caller(processes, form) for form in forms]
