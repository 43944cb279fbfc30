"""Turns failures into findings: one for each cause, shrunk, and confirmed in a fresh process."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scattercheck.engine.bench import FATAL, Seen, Step
from scattercheck.engine.confirm import confirm
from scattercheck.engine.evidence import Evidence, from_witness, is_missing_check, symptom
from scattercheck.engine.finding import describe, identify
from scattercheck.engine.shrink import Shrinker, Trigger, matches
from scattercheck.engine.support import Support
from scattercheck.oracles.judge import Failure
from scattercheck.reports.baseline import Entry
from scattercheck.reports.result import Finding
from scattercheck.strategies.draw import topic
from scattercheck.strategies.structure import Structure, build, is_class

# Enough fills that a fault which depends on the values shows in most structures that can have it.
FILLS = 8
# What one cause may spend on shrinking, by the runner's cost model.
SHRINK_MILLISECONDS = 4000
# How often a cause is shrunk again, for failures that have its classes of input but smaller sizes.
REPEATS = 2
ROUNDS = 200


@dataclass
class Cause:
    finding: Finding
    evidence: Evidence
    # Each way that was found to bring it about, with the symptom that it then has.
    triggers: list[tuple[str, Trigger]] = field(default_factory=list)

    @property
    def fault(self) -> str:
        return self.evidence.failure.fault


def _is_dear(seen: Seen, failure: Failure) -> bool:
    """Whether a trial takes so long that failures of one kind and symptom are taken for one cause."""
    return failure.fault == "hang" or seen.trial.variant.cost.shape > 200


def _options(trigger: Trigger) -> dict[str, set[str]]:
    classes = {
        label: wanted for label, wanted in trigger.items() if not isinstance(wanted, int) or is_class(label, wanted)
    }
    return {topic(label): {"large"} if isinstance(wanted, int) else set(wanted) for label, wanted in classes.items()}


class Triage:
    def __init__(self, support: Support, entries: Sequence[Entry]) -> None:
        self.support = support
        self.subject = support.subject
        self.processes = support.bench.processes
        self.entries = {entry.id: entry for entry in entries}
        self.causes: dict[str, Cause] = {}

    def replay_baseline(self) -> list[str]:
        """Run the smallest input of each entry. Returns the ids of those that were run and did not show."""
        absent = []
        for entry in self.entries.values():
            steps = entry.witness and from_witness(self.subject.space, entry.witness)
            if entry.witness is None or not steps:
                continue
            wanted = Failure(entry.kind.value, symptom=entry.witness.symptom)
            fresh = len(steps) > 1 or entry.witness.rounds > 1
            found = self._attempt(steps, wanted, entry.witness.rounds, fresh, any_symptom=True)
            if found is not None:
                self._record(replace(found, trigger=entry.witness.trigger), entry.id)
            elif not self.support.known_missing(steps[-1].structure):
                absent.append(entry.id)
        self.processes.restart()
        return absent

    def is_known_to_kill(self, structure: Structure) -> bool:
        """Such a case would cost a process, and could show nothing new."""
        fatal = (cause for cause in self.causes.values() if cause.fault in FATAL)
        return any(matches(trigger, structure, sizes=True) for cause in fatal for _, trigger in cause.triggers)

    def consider(self, step: Step, seen: Seen, history: Sequence[Step]) -> None:
        for failure in seen.failures:
            if not self._explained(step.structure, failure, seen):
                self._investigate(Evidence((step,), seen, failure), history)

    def _explained(self, structure: Structure, failure: Failure, seen: Seen) -> bool:
        costly = failure.fault in (*FATAL, "rejects-valid") or seen.trial.variant.cost.shape > 20
        shown = symptom(failure)
        for cause in self.causes.values():
            if cause.fault == failure.fault and "example" in structure.choices:
                # An example has no classes of input to tell causes apart by.
                return True
            for known, trigger in cause.triggers:
                if cause.fault != failure.fault or not (known == shown or (failure.fault in FATAL and not known)):
                    continue
                if _is_dear(seen, failure):
                    return True
                if known == shown and is_missing_check(failure):
                    trigger = {label: trigger[label] for label in ("form", "variant") if label in trigger}
                if matches(trigger, structure, sizes=not costly and len(cause.triggers) <= REPEATS):
                    return True
        return False

    def _attempt(
        self, steps: Sequence[Step], wanted: Failure, rounds: int = 1, fresh: bool = False, any_symptom: bool = False
    ) -> Evidence | None:
        """Run the steps, and see whether the last one fails in the same way."""
        if fresh:
            self.processes.restart()
        for _ in range(rounds):
            for number, step in enumerate(steps, 1):
                seen = self.support.run(step)
                for failure in seen.failures if seen else ():
                    # A crash that a valid call shows too has nothing to do with the rule that was broken.
                    alike = symptom(failure) in (symptom(wanted), "" if failure.fault in FATAL else None)
                    same = failure.fault == wanted.fault and (any_symptom or alike)
                    if seen and same and (number == len(steps) or (rounds > 1 and seen.death)):
                        return Evidence(tuple(steps), seen, failure, rounds)
        return None

    def _investigate(self, found: Evidence, history: Sequence[Step]) -> None:
        stateful = [cause for cause in self.causes.values() if cause.evidence.stateful]
        if not stateful and self._record(self._shrink(found, fresh=False), confirmed_only=True):
            return
        alone = self._attempt(found.steps, found.failure, fresh=True)
        if alone is not None and self._record(self._shrink(alone, fresh=True), confirmed_only=True):
            return
        if not any(cause.fault == found.failure.fault for cause in stateful):
            self._record(self._with_history(found, history) or replace(found, rounds=ROUNDS))
            self.processes.restart()

    def _trials(self, found: Evidence, fresh: bool) -> int:
        cost = found.seen.trial.variant.cost
        each = 2 + cost.shape + cost.call * FILLS + 50 * fresh + 30 * (found.failure.fault == "crash")
        return 3 if found.failure.fault == "hang" else max(int(SHRINK_MILLISECONDS / each), 6)

    def _shrink(self, found: Evidence, fresh: bool, at: int = -1) -> Evidence:
        """Simplify one of the steps. For the last one, also work out the trigger."""
        best = found
        position = at % len(found.steps)

        def with_structure(structure: Structure) -> Evidence | None:
            step, steps = best.steps[position], list(best.steps)
            calls = FILLS if structure.elements < 2000 and best.seen.trial.variant.cost.call < 2 else 2
            steps[position] = Step(structure, step.seed, calls)
            return self._attempt(steps, found.failure, found.rounds, fresh)

        results: dict[str, Evidence] = {}

        def fails(structure: Structure) -> bool:
            result = with_structure(structure)
            if result is not None:
                results[repr(structure.unusual)] = result
            return result is not None

        trials = self._trials(found, fresh) // (1 if len(found.steps) == found.rounds == 1 else 4)
        shrinker = Shrinker(self.subject.space, found.steps[position].structure, fails, trials)
        unswapped = shrinker.simplify(swap=False)
        best = results.get(repr(shrinker.simplify().unusual), found)
        if best.stateful:
            return best

        def with_trigger(evidence: Evidence) -> Evidence:
            shrinker.best = evidence.steps[-1].structure
            others = 0 if _is_dear(found.seen, found.failure) else trials
            return replace(evidence, trigger=shrinker.trigger(lambda s: with_structure(s) is not None, others))

        best = with_trigger(best)
        spread = self._spread(best, unswapped)
        return best if spread is None else with_trigger(spread)

    def _spread(self, found: Evidence, unswapped: Structure) -> Evidence | None:
        """A fault in a form or dtype that a baseline entry found sound is a new one, however alike they look."""
        entry = self.entries.get(self._same_cause(found) or identify(self.subject, found))
        if entry is None or entry.witness is None or not (steps := from_witness(self.subject.space, entry.witness)):
            return None
        for label in ("form", "variant", "dtype", "index dtype"):
            known, value = entry.witness.trigger.get(label), unswapped.choices.get(label)
            if isinstance(known, tuple) and value is not None and value not in known:
                structure = build(self.subject.space, {**steps[-1].structure.unusual, label: value})
                if spread := self._attempt([Step(structure, steps[-1].seed, steps[-1].calls)], found.failure):
                    return replace(spread, spread=f"{label}: {value}")
        return None

    def _with_history(self, found: Evidence, history: Sequence[Step]) -> Evidence | None:
        """For a failure that a fresh process does not show: find the earlier calls, or the repeats, that it needs."""
        last, cost = found.steps[-1], found.seen.trial.variant.cost
        rounds = max(min(ROUNDS, int(100 / cost.call / last.calls)), 2)
        recent = [step for step in history[-6:] if step.structure.elements < 2000]
        for earlier, repeats in ((history, 1), ((), rounds), (recent, rounds), (history, 3)):
            best = self._attempt([*earlier, last], found.failure, repeats, fresh=True)
            if best is not None:
                break
        else:
            return None
        width, trials = len(best.steps) // 2, 40
        while width and trials:
            start = 0
            while start < len(best.steps) - 1 and trials:
                trials -= 1
                steps = [*best.steps[:start], *best.steps[:-1][start + width :], last]
                shorter = self._attempt(steps, found.failure, best.rounds, fresh=True)
                best, start = (shorter, start) if shorter else (best, start + width)
            width = min(width, len(best.steps)) // 2
        if len(best.steps) <= 3:
            for position in reversed(range(len(best.steps))):
                best = self._shrink(best, fresh=True, at=position)
        return best if best.stateful else replace(best, rounds=ROUNDS)

    def _pin(self, found: Evidence) -> Evidence:
        """Cut each batch to one call."""
        for position in reversed(range(len(found.steps))):
            step = found.steps[position]
            if step.call is not None or step.calls == 1 or len(found.steps) > 3:
                continue
            known = found.failure.call if position == len(found.steps) - 1 and found.seen.death is None else 0
            for call in list(dict.fromkeys([known, *range(step.calls)]))[: 3 if found.stateful else None]:
                steps = [*found.steps[:position], step._replace(call=call), *found.steps[position + 1 :]]
                if single := self._attempt(steps, found.failure, found.rounds, fresh=found.stateful):
                    found = replace(single, trigger=found.trigger, spread=found.spread)
                    break
        return found

    def _same_cause(self, found: Evidence) -> str | None:
        """A known cause that has the same classes of input, with options in common."""
        mine = _options(found.trigger)
        for identity, cause in self.causes.items():
            for known, trigger in cause.triggers if cause.fault == found.failure.fault and not found.stateful else ():
                theirs = _options(trigger)
                common = mine.keys() == theirs.keys() and all(mine[name] & theirs[name] for name in mine)
                if common and known == symptom(found.failure) and not found.spread:
                    return identity
        return None

    def _record(self, found: Evidence, known_id: str | None = None, confirmed_only: bool = False) -> bool:
        identity = known_id or self._same_cause(found) or identify(self.subject, found)
        if identity not in self.causes:
            found = self._pin(found)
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
