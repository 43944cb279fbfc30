"""Puts a confirmed failure into words."""

import re
import textwrap
from collections.abc import Callable
from math import prod

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.describe import grids, wording
from scattercheck.engine.execute.trial import Trial
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.engine.reproduce.stored import to_step
from scattercheck.engine.triage.faults import Fault
from scattercheck.engine.triage.identity import cause_key, digest
from scattercheck.oracles.rules import Stance
from scattercheck.reports.result import Comparison, Description, Finding, Kind, Verdict
from scattercheck.reports.witness import Witness

_RULES = {
    "wrong-value": "Each element of the result is one that the documented formula allows.",
    "wrong-shape": "The result has the documented shape.",
    "wrong-dtype": "The result has the dtype of the data.",
    "wrong-gradient": "A gradient is the derivative of what the forward pass did.",
    "mutates-input": "An argument that is not documented as updated stays as it was, as does what lies around a view.",
    "aliases-input": "A result that is not documented as a view shares no memory with an argument.",
    "rejects-valid": "A call that meets the documented requirements gives a result.",
    "accepts-invalid": "A call with invalid arguments raises an exception.",
    "nondeterministic": "With determinism turned on, the same call gives the same bits.",
    "crash": "No input kills the process.",
    "hang": "No input hangs the process.",
}
_LIKE_EAGER = "A call ends as the eager call does: with an admissible result where that has one, or with its refusal."
_LIKE_PLAIN = "A call that is refused with plain arguments is refused in whichever way the same values are passed."


def outcomes(found: Evidence) -> tuple[Description, Description]:
    """Expected and actual."""
    failure, demands, death = found.failure, found.trial.demands, found.execution.death
    goal, actual, wrong = failure.goal or demands.result, failure.actual, None
    if failure.kind == "aliases-input":
        return Description(text="A new tensor"), Description(text=f"A tensor in the memory of {failure.detail}")
    if failure.total is not None:
        return Description(text=f"Gradients that add up to {failure.total[0]}"), Description(
            text=f"They add up to {actual}"
        )
    if goal is not None and actual is not None and actual.shape == goal.shape and str(actual.dtype) == goal.dtype:
        wrong = ~goal.of_call(failure.call).admits(actual.ravel())
    if goal is not None:
        expected = Description(
            text=f"The {goal.name}" if failure.kind != "mutates-input" else f"{goal.name}, unchanged",
            grid=grids.expected_grid(goal, failure.call, wrong),
        )
    elif death is not None and demands.expectation.stance is not Stance.INVALID:
        expected = Description(text="A result or an exception")
    else:
        expected = Description(text=f"An exception: {demands.expectation.detail}")
    if death is not None:
        return expected, Description(text="\n".join([f"The process {death}", *death.output.strip().splitlines()[-4:]]))
    if failure.kind == "rejects-valid":
        return expected, Description(text=failure.detail)
    if actual is None:
        return expected, Description(text="A result of another dtype")
    count = "" if wrong is None else f"{wrong.sum()} of {wrong.size} elements are wrong"
    return expected, Description(text=count or grids.one_line(actual), grid=grids.grid("actual", actual, wrong))


def docstring(*paragraphs: str) -> str:
    """Text from a framework or a contract stays text."""
    text = "\n\n".join(textwrap.fill(p, 100, break_long_words=False, break_on_hyphens=False) for p in paragraphs if p)
    return '"""' + re.sub(r"[^\n -~]", "?", text).replace("\\", "\\\\").replace('"', "'") + '\n"""\n\n'


def _witness(classifier: Classifier, fault: Fault, found: Evidence) -> Witness:
    trials = ((cases, classifier.prepare(cases)) for cases in found.steps)
    first, *others = map(dict, fault.triggers or [{}])
    return Witness(
        steps=tuple(to_step(cases, trial.batch) for cases, trial in trials if isinstance(trial, Trial)),
        rounds=found.rounds,
        trigger=first,
        other_triggers=tuple(others),
        symptom=fault.symptom.text,
    )


def _rule(found: Evidence) -> str:
    failure, binding = found.failure, found.trial.binding
    if own := binding.mode.rule(failure, binding.variant):
        return own
    if len(found.steps) > 1 and not found.execution.death:
        return "A result does not depend on earlier calls."
    if failure.relative and binding.reference is None:
        return _LIKE_PLAIN
    return _LIKE_EAGER if failure.relative else _RULES[failure.kind]


def describe(
    classifier: Classifier, fault: Fault, compare: Callable[[Evidence], tuple[Comparison, ...]], *, gated: bool
) -> Finding:
    """Of a fault that has shown. `gated` says that a baseline is in use."""
    spec, found, confirmation, entry = classifier.spec, fault.evidence, fault.confirmation, fault.entry
    assert found is not None and confirmation is not None
    failure, trial, info = found.failure, found.trial, spec.target
    contract, witness = trial.binding.contract, _witness(classifier, fault, found)
    summary = wording.summary(spec, found, witness.trigger)
    rule = f"{_rule(found)} {contract.says}".strip()
    source = contract.source or spec.runner.documentation(spec.api)
    seen_with = f"Seen with {info.framework} {info.version} on {info.device}, NumPy {info.numpy}, Python {info.python}."
    ending = "hangs" if failure.kind == "hang" else "dies" if failure.kind == "crash" else "exits 1"
    header = docstring(
        f"{spec.api}, {spec.mode.name}: {summary}.",
        f"{rule} See {source}",
        f"{seen_with} This script {ending} while the fault is present, and exits 0 otherwise.",
    )
    expected, actual = outcomes(found)
    name = re.sub(r"[^A-Za-z0-9.-]+", "_", f"{fault.id}-{info.version}")
    return Finding(
        id=fault.id,
        target=info.id,
        api=spec.api,
        mode=spec.mode.name,
        verdict=Verdict.VIOLATION if found.is_violation else Verdict.DIFFERENCE,
        kind=Kind(failure.kind),
        summary=summary,
        reproducer=f"repro/{name[-180:]}-{digest(info.id)[:4]}.py",
        script=header + confirmation.script,
        operation=contract.operation.value,
        cause=cause_key(spec, found),
        rule=rule,
        source=source,
        call=trial.call,
        smallest=f"{'; '.join(trial.call.splitlines())} with {grids.inputs_line(trial, failure.call)}",
        elements=sum(prod(array.shape[1:]) for array in trial.demands.arguments.values()),
        inputs=grids.input_grids(trial, failure.call),
        expected=expected,
        actual=actual,
        landings=grids.landings(trial, failure.call),
        comparisons=compare(found),
        witness=witness,
        reproduced=confirmation.reproduced,
        attempts=confirmation.attempts,
        script_error=confirmation.script_error,
        rare=fault.rare,
        tolerated=fault.rare and gated,
        known=entry is not None,
        reason=entry.reason if entry else "",
        link=entry.link if entry else "",
        recipe=contract.recipe,
    )
