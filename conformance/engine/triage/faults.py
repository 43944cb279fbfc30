"""The faults of one check, from its baseline and from its search, and which failures they account for."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from scattercheck.engine.execute.trial import Trial
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.reproduce.confirm import Confirmation
from scattercheck.engine.reproduce.evidence import Evidence, Symptom
from scattercheck.engine.triage.features import Features, overlap
from scattercheck.oracles.judge import FATAL
from scattercheck.reports.baseline import Entry
from scattercheck.reports.witness import Trigger


@dataclass(eq=False)
class Fault:
    id: str
    symptom: Symptom
    # None of them for a fault that needs earlier calls or luck: it has the failures that do not show on their own.
    triggers: list[Trigger] = field(default_factory=list)
    # With one, it is known.
    entry: Entry | None = None
    # Its smallest failure, once it has shown in this run.
    evidence: Evidence | None = None
    confirmation: Confirmation | None = None
    rare: bool = False

    @property
    def is_stateful(self) -> bool:
        return not self.triggers


class Faults(list[Fault]):
    """Those of the baseline come first."""

    def matches(self, found: Evidence) -> Iterator[tuple[Fault, Trigger]]:
        """Each fault that has the failure's symptom, with each of its triggers that the failing call lies inside."""
        symptom, features = found.symptom, Features(found.trial, found.failure.call)
        for fault in self:
            if fault.symptom.accounts_for(symptom):
                yield from ((fault, trigger) for trigger in fault.triggers if features.inside(trigger))

    def explaining(self, found: Evidence) -> Fault | None:
        return next((fault for fault, _ in self.matches(found)), None)

    def namesake(self, symptom: Symptom, trigger: Trigger) -> Fault | None:
        """A new fault with this symptom whose trigger differs only in sizes or options, or is the same rule."""
        for fault in (fault for fault in self if fault.entry is None and fault.symptom == symptom):
            if any(symptom.is_unchecked_rule or overlap(trigger, other) for other in fault.triggers):
                return fault
        return None

    def with_error(self, symptom: Symptom) -> Fault | None:
        """A new fault that refuses valid calls with the same words, and so from the same place in the framework."""
        found = (fault for fault in self if fault.entry is None and fault.triggers and fault.symptom == symptom)
        return next(found, None) if symptom.kind == "rejects-valid" else None

    def stateful(self, symptom: Symptom) -> Fault | None:
        return next((fault for fault in self if fault.is_stateful and fault.symptom == symptom.when_stateful()), None)

    def harm(self, trial: Trial) -> Skip | None:
        """Whether a fault that has shown in this run makes a trial kill or corrupt the process."""
        rule, features = trial.demands.expectation.rule, Features(trial)
        for fault in self:
            if fault.symptom.is_unchecked_rule:
                skip = Skip.UNCHECKED_RULE if fault.symptom.text == rule else None
            else:
                skip = Skip.KILLS if fault.symptom.kind in FATAL else None
            if skip and fault.evidence is not None and any(map(features.inside, fault.triggers)):
                return skip
        return None

    def shown(self) -> list[Fault]:
        return [fault for fault in self if fault.confirmation is not None]
