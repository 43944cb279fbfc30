"""Turns failures into findings: one for each cause, shrunk, and confirmed in a fresh process."""

from collections.abc import Sequence
from dataclasses import replace

from scattercheck.engine.causes import Cause, Causes
from scattercheck.engine.confirm import confirm
from scattercheck.engine.evidence import Evidence, from_witness, is_missing_check, symptom
from scattercheck.engine.finding import describe, identify
from scattercheck.engine.history import RECENT, rounds_for, with_history
from scattercheck.engine.minimise import Minimiser
from scattercheck.engine.processes import Seen, Step
from scattercheck.engine.shrink import Trigger
from scattercheck.engine.support import Support
from scattercheck.oracles.judge import Failure
from scattercheck.reports.baseline import Entry
from scattercheck.runners.runner import Style
from scattercheck.strategies.draw import topic
from scattercheck.strategies.structure import Structure, build

# Where calls affect each other, each failure needs a process to tell it from that fault. So many get one in vain.
MOST_RECHECKS = 10


class Triage:
    def __init__(self, support: Support, entries: Sequence[Entry]) -> None:
        self.support = support
        self.subject = support.subject
        self.processes = support.bench.processes
        self.entries = {entry.id: entry for entry in entries}
        self.causes = Causes()
        self._minimiser = Minimiser(support, self._spread)
        self._blamed_on_state = 0
        self._put_off: list[tuple[Evidence, Sequence[Step]]] = []

    def replay_baseline(self) -> list[str]:
        """Run the smallest input of each entry. Returns the ids of those that were run and did not show."""
        absent = []
        for entry in self.entries.values():
            steps = entry.witness and from_witness(self.subject.space, entry.witness)
            if entry.witness is None or not steps:
                continue
            wanted = Failure(entry.kind.value, symptom=entry.witness.symptom)
            fresh = len(steps) > 1 or entry.witness.rounds > 1
            found = self._minimiser.attempt(steps, wanted, entry.witness.rounds, fresh, any_symptom=True)
            if found is not None:
                self._record(replace(found, trigger=entry.witness.trigger), entry.id)
            elif not self.support.known_missing(steps[-1].structure):
                absent.append(entry.id)
        if self.entries:
            self.processes.restart()
        return absent

    def is_known_to_harm(self, step: Step) -> bool:
        """Whether a case is known to kill the process, or breaks a rule that goes unchecked and may corrupt it."""
        structure = step.structure
        if self.causes.kills(structure):
            return True
        unchecked = self.causes.unchecked_rules(structure)
        if not unchecked or (trial := self.support.bench.trial(structure, step.batch())) is None:
            return False
        return symptom(Failure("accepts-invalid", symptom=trial.demands.expectation.detail)) in unchecked

    def consider(self, step: Step, seen: Seen, history: Sequence[Step]) -> None:
        for failure in seen.failures:
            found: Evidence | None = Evidence((step,), seen, failure)
            while found and (known := self.causes.explanation(found)):
                found = self._without(found, *known)
            if found:
                self._investigate(found, history)
                # The calls that were accepted may have corrupted the worker. Any other keeps its history.
                if is_missing_check(failure):
                    self.processes.restart()

    def _without(self, found: Evidence, cause: Cause, trigger: Trigger) -> Evidence | None:
        """A known fault may hide another in the same case. Try each new class of input once without the trigger."""
        step = found.steps[-1]
        topics = {topic(label) for label in trigger} - {"form", "variant"}
        choices = {label: value for label, value in step.structure.unusual.items() if topic(label) not in topics}
        other = build(self.subject.space, choices)
        classes = set(other.classes())
        if other.unusual == step.structure.unusual or classes <= cause.cleared:
            return None
        cause.cleared |= classes
        return self._minimiser.attempt([step._replace(structure=other)], found.failure, any_symptom=True)

    def _investigate(self, found: Evidence, history: Sequence[Step]) -> None:
        failure, stateful = found.failure, self.causes.stateful()
        # State that is known to leak from call to call may go wrong in any way.
        is_known = any(cause.fault == failure.fault or cause.finding.reproduced for cause in stateful)
        if found.seen.trial.variant.style in (Style.THREADS, Style.TWICE):
            # A race shows by chance, and more often in a large case, so there is nothing to shrink by.
            if not is_known:
                self._record(replace(found, rounds=rounds_for(found)))
            return
        suspect = any(cause.fault == failure.fault for cause in stateful)
        if not suspect and self._record(self._minimiser.shrink(found, fresh=False), confirmed_only=True):
            return
        if self._blamed_on_state >= MOST_RECHECKS:
            return
        self.processes.restart()
        again = self.support.run(found.steps[-1])
        # An invalid call that overruns a buffer may crash one time and be accepted the next.
        alone = [
            Evidence(found.steps, again, other)
            for other in (again.failures if again else ())
            if again and (other.fault == failure.fault or (is_missing_check(other) and is_missing_check(failure)))
        ]
        if alone and self._record(self._minimiser.shrink(alone[0], fresh=True), confirmed_only=True):
            return
        if is_known:
            self._blamed_on_state += 1
        elif is_missing_check(failure):
            self._put_off.append((found, history))
        else:
            self._trace(found, history)

    def finish(self) -> None:
        """A call that breaks an unchecked rule may crash only now and then. That is news if no rule is on record."""
        if self._put_off and not any(is_missing_check(cause.evidence.failure) for cause in self.causes.values()):
            self._trace(*self._put_off[0])

    def _trace(self, found: Evidence, history: Sequence[Step]) -> None:
        failure, attempt = found.failure, self._minimiser.attempt
        best = with_history(found, history, lambda steps, rounds: attempt(steps, failure, rounds, fresh=True))
        for position in reversed(range(len(best.steps))) if best and len(best.steps) <= 3 and best.rounds == 1 else ():
            best = best and self._minimiser.shrink(best, fresh=True, at=position)
        best = best or found
        # A crash that needs earlier calls is as a rule a race, so its reproducer gets more than one try.
        if not best.stateful or (failure.fault == "crash" and len(best.steps) <= RECENT + 1):
            best = replace(best, rounds=rounds_for(found))
        self._record(best)
        self.processes.restart()

    def _spread(self, found: Evidence, unswapped: Structure) -> Evidence | None:
        """A fault in a form or dtype that a baseline entry found sound is a new one, however alike they look."""
        entry = self.entries.get(self.causes.same_as(found) or identify(self.subject, found))
        if entry is None or entry.witness is None or not (steps := from_witness(self.subject.space, entry.witness)):
            return None
        for label in ("form", "variant", "dtype", "index dtype"):
            known, value = entry.witness.trigger.get(label), unswapped.choices.get(label)
            if isinstance(known, tuple) and value is not None and value not in known:
                structure = build(self.subject.space, {**steps[-1].structure.unusual, label: value})
                if spread := self._minimiser.attempt([Step(structure, steps[-1].seed, steps[-1].calls)], found.failure):
                    return replace(spread, spread=f"{label}: {value}")
        return None

    def _record(self, found: Evidence, known_id: str | None = None, confirmed_only: bool = False) -> bool:
        identity = known_id or self.causes.same_as(found) or identify(self.subject, found)
        if identity not in self.causes:
            found = self._minimiser.pin(found)
            confirmation = confirm(self.subject, found, self.processes.patience(found.seen.trial.variant))
            if confirmed_only and not confirmation.reproduced:
                return False
            finding = describe(self.subject, found, identity, confirmation)
            if entry := self.entries.get(identity):
                finding = replace(finding, known=True, reason=entry.reason, link=entry.link)
            self.causes[identity] = Cause(finding, found)
        if not found.stateful:
            self.causes[identity].triggers.append((symptom(found.failure), found.trigger))
        return True
