"""Replays the witness of a baseline entry, and makes a fault of the entry."""

from dataclasses import dataclass, field

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.classify.ruling import Judged, Ruling, Skipped
from scattercheck.engine.execute.trial import Trial
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.reproduce.evidence import Evidence, Symptom, without_details
from scattercheck.engine.reproduce.rerun import failures_in, rulings
from scattercheck.engine.reproduce.stored import MALFORMED, from_step
from scattercheck.engine.triage.faults import Fault
from scattercheck.engine.triage.features import Features
from scattercheck.reports.baseline import RACE_NOT_SHOWN, Entry
from scattercheck.reports.witness import Trigger, Witness
from scattercheck.reports.wording import clipped

MOST_ROUNDS = 1000
# What reads memory that it should not may be right by luck. Fixed means right in so many processes.
ATTEMPTS = 5
# Format 1 cut an error's text before it took out the paths, so only the start can be compared.
_COMPARABLE = 60


@dataclass
class Replayed:
    """The fault has evidence if it showed. Otherwise it is fixed, unless there is an `obstacle`."""

    fault: Fault
    obstacle: str = ""
    # Failures of the witness that are not the entry's.
    others: list[Evidence] = field(default_factory=list)


def fault_of(entry: Entry) -> Fault:
    """Without a witness there is no trigger, and no symptom that any failure has."""
    witness, kind = entry.witness, entry.kind.value
    if witness is None:
        return Fault(entry.id, Symptom(""), entry=entry)
    is_old_error = witness.is_format_1 and kind == "rejects-valid"
    symptom = Symptom(kind, without_details(witness.symptom) if is_old_error else witness.symptom)
    if witness.is_stateful:
        return Fault(entry.id, symptom.when_stateful(), entry=entry)
    return Fault(entry.id, symptom, list(witness.triggers), entry)


def replay(classifier: Classifier, entry: Entry) -> Replayed:
    fault, witness = fault_of(entry), entry.witness
    if witness is None:
        return Replayed(fault, "It has no witness.")
    try:
        steps = _steps(classifier, witness)
    except MALFORMED as error:
        return Replayed(fault, f"Its witness cannot be built: {clipped(str(error), 200)}.")
    for attempt in range(1 if witness.is_race else ATTEMPTS):
        others: list[Evidence] = []
        ruling = None
        for ruling in rulings(classifier, steps, witness.rounds, fresh=witness.is_stateful or attempt > 0):
            others = failures_in(ruling, steps, witness.rounds)
            if found := next((found for found in others if _is_its_own(fault, witness, found.symptom)), None):
                return Replayed(_shown(fault, witness, found))
        if witness.is_race:
            return Replayed(fault, RACE_NOT_SHOWN)
        if obstacle := _obstacle(ruling):
            return Replayed(fault, obstacle, [] if witness.is_stateful else others)
    return Replayed(fault)


def _steps(classifier: Classifier, witness: Witness) -> list[Cases]:
    if not witness.steps or not 0 < witness.rounds <= MOST_ROUNDS:
        raise ValueError("it has no steps, or its number of rounds is out of range")
    steps = [from_step(classifier.spec.space, step) for step in witness.steps]
    for cases in steps:
        if isinstance(trial := classifier.prepare(cases), Trial):
            trial.message()
    return steps


def _is_its_own(fault: Fault, witness: Witness, seen: Symptom) -> bool:
    if witness.is_format_1 and seen.kind == fault.symptom.kind:
        # Any other symptom of that format is in words of ours, and follows from the input.
        return seen.kind != "rejects-valid" or seen.text.startswith(fault.symptom.text[:_COMPARABLE])
    return fault.symptom == seen.when_stateful() if witness.is_stateful else fault.symptom.accounts_for(seen)


def _shown(fault: Fault, witness: Witness, found: Evidence) -> Fault:
    fault.evidence = found
    if witness.is_format_1:
        fault.symptom = found.symptom.when_stateful() if witness.is_stateful else found.symptom
        fault.triggers = [] if witness.is_stateful else [_migrated(witness.trigger, found)]
    return fault


def _migrated(old: Trigger, found: Evidence) -> Trigger:
    """Format 1 has the failing options of each class of input too, but every small size in place of "several"."""

    def options(label: str) -> tuple[str, ...]:
        listed = old.get(label)
        if label == "variant" and listed is None:
            # There was only one then.
            return found.structure.form.variants
        return listed if isinstance(listed, tuple) and listed else (str(found.structure.choices[label]),)

    return Features(found.trial, found.failure.call).trigger(options, found.symptom.is_unchecked_rule)


def _obstacle(ruling: Ruling | None) -> str:
    """Why a witness that does not show its fault is still not known to be fixed."""
    if ruling is None:
        return "An earlier call of its witness ends the process."
    if isinstance(ruling, Skipped):
        return f"Its witness is not run: {ruling.reason}."
    if not isinstance(ruling, Judged):
        return f"Its witness is excused: {ruling.reason}."
    if death := ruling.execution.death:
        return f"On its witness the process {death}."
    return f"Its witness fails in another way: {ruling.failures[0].kind}." if ruling.failures else ""
