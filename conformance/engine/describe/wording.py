"""The one sentence that sums a finding up."""

from collections.abc import Iterator, Sequence

from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.oracles.judge import FATAL, STORAGE
from scattercheck.reports.witness import Trigger
from scattercheck.strategies.indices import HIGH_OUTLIERS, LOW_OUTLIERS
from scattercheck.strategies.shrink import WAYS_TO_CALL

LISTED = 3


def _list(options: Sequence[str], separator: str = ", ") -> str:
    """One more option is as short as saying that there is one."""
    if len(options) <= LISTED + 1:
        return separator.join(options)
    return f"{separator.join(options[:LISTED])} and {len(options) - LISTED} more"


def _class(label: str, options: Sequence[str]) -> str:
    name, _, argument = label.partition(".")
    if name == "indices" and "colliding" in options:
        return "duplicate indices"
    if name == "outlier":
        whole = {"any negative index": LOW_OUTLIERS, "any index past the end": HIGH_OUTLIERS}
        groups = {text: group for text, group in whole.items() if set(group) <= set(options)}
        rest = [f"index {option}" for option in options if not any(option in group for group in groups.values())]
        return _list([*groups, *rest]).replace("index negative", "negative index")
    if name == "layout":
        return f"{argument} as a view: {_list(options)}"
    if name == "storage offset":
        return f"{argument} with a storage offset"
    if name == "passed as":
        return f"{argument} passed as {_list(options, ' / ')}"
    if name == "shared":
        return _list(options, " / ")
    return name if tuple(options) == ("yes",) else f"{name}: {_list(options)}"


def _circumstances(spec: CheckSpec, found: Evidence, trigger: Trigger) -> Iterator[str]:
    yield from spec.mode.circumstances(found.trial.binding.variant)
    if found.is_stateful:
        yield "after earlier calls" if len(found.steps) > 1 else "now and then"
    for label, wanted in trigger.items():
        if isinstance(wanted, int):
            if label.startswith("large "):
                yield f"{label.removeprefix('large ')} of {wanted} or more"
        elif label in WAYS_TO_CALL:
            if len(wanted) < len(found.structure.options[label]):
                names = {v.name: v.label for v in spec.runner.modes[spec.mode.name] if label == "variant"}
                yield f"{label}: {_list([names.get(name, name) for name in wanted], ' / ')}"
        elif label in ("flaw", "change", "changed argument"):
            if found.failure.kind == "mutates-input":
                yield "in an invalid call"
        else:
            yield _class(label, wanted)


def _headline(found: Evidence) -> str:
    failure = found.failure
    if failure.kind in FATAL:
        return f"The process {found.execution.death}" + (f": {failure.detail}" if failure.detail else "")
    if failure.kind == "rejects-valid":
        return f"A valid call raises {failure.detail.partition(':')[0]}"
    if failure.kind == "accepts-invalid":
        return f"An invalid call is accepted: {failure.detail}"
    if failure.kind == "mutates-input":
        name, around, _ = str(failure.where).partition(STORAGE)
        return f"The call changes {'the storage around ' * bool(around)}its argument {name}"
    if failure.kind == "aliases-input":
        return f"The result shares memory with the argument {failure.detail}"
    if failure.kind == "nondeterministic":
        return "The same call gives two results"
    aspect = {"wrong-shape": "shape of the ", "wrong-dtype": "dtype of the "}.get(failure.kind, "")
    if failure.goal is not None and failure.actual is not None and failure.actual.shape != failure.goal.shape:
        aspect = "shape of the "
    return f"Wrong {aspect}{failure.detail}".replace("the x after", "x after")


def summary(spec: CheckSpec, found: Evidence, trigger: Trigger) -> str:
    circumstances = "; ".join(dict.fromkeys(_circumstances(spec, found, trigger)))
    return _headline(found) + (f" ({circumstances})" if circumstances else "")
