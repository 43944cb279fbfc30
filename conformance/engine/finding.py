"""Puts a confirmed failure into words."""

import hashlib
import re
import textwrap
from math import prod

from scattercheck.contracts.contract import Holder
from scattercheck.engine import grids, program, wording
from scattercheck.engine.confirm import Confirmation
from scattercheck.engine.evidence import Evidence, is_missing_check, symptom, to_witness
from scattercheck.engine.subject import Subject
from scattercheck.oracles.rules import Stance
from scattercheck.reports.result import Description, Finding, Kind, Verdict
from scattercheck.runners.runner import Style
from scattercheck.strategies.indices import PATTERNS
from scattercheck.strategies.structure import ARITHMETIC

_RULES = {
    "wrong-value": "Each element of the result is one that the documented formula allows.",
    "wrong-shape": "The result has the documented shape.",
    "wrong-dtype": "The result has the dtype of the data.",
    "wrong-gradient": "A gradient is the derivative of what the forward pass did.",
    "mutates-input": "An argument that is not documented as updated stays as it was.",
    "rejects-valid": "A call that meets the documented requirements gives a result.",
    "accepts-invalid": "A call with invalid arguments raises an exception.",
    "nondeterministic": "With determinism turned on, the same call gives the same bits.",
    "crash": "No input kills the process.",
    "hang": "No input hangs the process.",
}
# Classes of input that bring about much the same, so that luck decides which of them a fault is first seen with.
_ALIKE = {
    **dict.fromkeys(("values: zeros", "values: exact sums"), "values: tied"),
    **dict.fromkeys((f"indices: {pattern}" for pattern in PATTERNS), "indices: colliding"),
}
_LIKE_EAGER = "A call ends as the eager call does: with an admissible result where that has one, or with its refusal."


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def _marks(found: Evidence) -> tuple[object, ...]:
    """What tells this cause from others. Sizes and error messages are left out: they vary with seeds and versions."""
    failure = found.failure
    if found.stateful:
        return failure.fault, "after earlier calls"
    names = () if is_missing_check(failure) else found.steps[-1].structure.classes()
    classes = sorted({_ALIKE.get(name, name) for name in names if not name.startswith(("form:", "variant:"))})
    return failure.fault, "" if failure.fault == "rejects-valid" else symptom(failure), classes


def identify(subject: Subject, found: Evidence) -> str:
    structure = found.steps[-1].structure
    way = () if found.stateful or is_missing_check(found.failure) else (structure.form.name, structure.variant)
    key = digest(subject.target.info.device, subject.api, subject.mode, way, _marks(found), found.spread)
    return f"{subject.api}-{subject.mode}-{found.failure.fault}-{key}"


def _cause(subject: Subject, found: Evidence) -> str:
    """The same for the aliases, the reducers and the modes that one fault shows through."""
    contract, failure = found.seen.trial.contract, found.failure
    topics = found.steps[-1].structure.topics - {"form", "variant"}
    arithmetic = failure.fault in ("wrong-value", "wrong-gradient") and topics & ARITHMETIC
    # With no class of input to go by, only the name says that two APIs share their code.
    name = "" if topics or found.stateful or is_missing_check(failure) else subject.stem(subject.api)
    kernel = (contract.operation.value, contract.holder is Holder.TENSOR, contract.rules.buffered)
    return digest(kernel, contract.rules.reducer.value if arithmetic else "", name, symptom(failure), _marks(found))


def outcomes(found: Evidence) -> tuple[Description, Description]:
    """Expected and actual."""
    failure, demands, death = found.failure, found.seen.trial.demands, found.seen.death
    goal, actual, wrong = failure.goal or demands.result, failure.actual, None
    if failure.total is not None:
        return Description(text=f"Gradients that add up to {failure.total[0]}"), Description(
            text=f"They add up to {actual}"
        )
    if goal is not None and actual is not None and actual.shape == goal.shape and str(actual.dtype) == goal.dtype:
        wrong = ~goal.of_call(failure.call).admits(actual.ravel())
    if goal is not None:
        expected = Description(
            text=f"The {goal.name}" if failure.fault != "mutates-input" else f"{goal.name}, unchanged",
            grid=grids.expected_grid(goal, failure.call, wrong),
        )
    elif death is not None and demands.expectation.stance is not Stance.INVALID:
        expected = Description(text="A result or an exception")
    else:
        expected = Description(text=f"An exception: {demands.expectation.detail}")
    if death is not None:
        return expected, Description(text="\n".join([f"The process {death}", *death.output.strip().splitlines()[-4:]]))
    if failure.fault == "rejects-valid":
        return expected, Description(text=failure.symptom)
    if actual is None:
        return expected, Description(text="A result of another dtype")
    count = "" if wrong is None else f"{wrong.sum()} of {wrong.size} elements are wrong"
    return expected, Description(text=count or grids.one_line(actual), grid=grids.grid("actual", actual, wrong))


def docstring(*paragraphs: str) -> str:
    """Text from a framework or a contract stays text."""
    text = "\n\n".join(textwrap.fill(p, 100, break_long_words=False, break_on_hyphens=False) for p in paragraphs if p)
    return '"""' + re.sub(r"[^\n -~]", "?", text).replace("\\", "\\\\").replace('"', "'") + '\n"""\n\n'


def describe(subject: Subject, found: Evidence, identity: str, confirmation: Confirmation) -> Finding:
    failure, trial, info = found.failure, found.seen.trial, subject.target.info
    contract = trial.contract
    summary = wording.summary(found)
    excused = failure.fault == "accepts-invalid" and trial.demands.expectation.stance is Stance.UNDEFINED
    rule = "A result does not depend on earlier calls." if len(found.steps) > 1 and not found.seen.death else ""
    if trial.variant.style is Style.THREADS and failure.fault == "wrong-value":
        rule = "An update that is documented to take a lock is not lost when several threads make it."
    rule = " ".join(filter(None, (rule or (_LIKE_EAGER if failure.relative else _RULES[failure.fault]), contract.says)))
    source = contract.source or subject.runner.documentation(subject.api)
    seen_with = f"Seen with {info.framework} {info.version} on {info.device}, NumPy {info.numpy}, Python {info.python}."
    ending = "hangs" if failure.fault == "hang" else "dies" if failure.fault == "crash" else "exits 1"
    header = docstring(
        f"{subject.api}, {subject.mode}: {summary}.",
        f"{rule} See {source}",
        f"{seen_with} This script {ending} while the fault is present, and exits 0 otherwise.",
    )
    expected, actual = outcomes(found)
    call = program.spell(contract.call, trial.batch.constants)
    return Finding(
        id=identity,
        target=info.id,
        api=subject.api,
        mode=subject.mode,
        verdict=Verdict.DIFFERENCE if excused else Verdict.VIOLATION,
        kind=Kind(failure.fault),
        summary=summary,
        reproducer=f"repro/{re.sub(r'[^A-Za-z0-9.-]+', '_', f'{identity}-{info.version}')}-{digest(info.id)[:4]}.py",
        script=header + confirmation.script,
        operation=contract.operation.value,
        cause=_cause(subject, found),
        rule=rule,
        source=source,
        call=call,
        smallest=f"{'; '.join(call.splitlines())} with {grids.inputs_line(trial, failure.call)}",
        elements=sum(prod(array.shape[1:]) for array in trial.demands.arguments.values()),
        inputs=grids.input_grids(trial, failure.call),
        expected=expected,
        actual=actual,
        landings=grids.landings(trial, failure.call),
        witness=to_witness(found),
        reproduced=confirmation.reproduced,
        attempts=confirmation.attempts,
        recipe=contract.recipe,
    )
