"""The one sentence that sums a finding up."""

from collections.abc import Iterator, Sequence

from scattercheck.engine.causes import is_dear
from scattercheck.engine.evidence import Evidence, is_missing_check
from scattercheck.runners.runner import Style
from scattercheck.strategies.draw import topic
from scattercheck.strategies.indices import HIGH_OUTLIERS, LOW_OUTLIERS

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
    return name if tuple(options) == ("yes",) else f"{name}: {_list(options)}"


def _circumstances(found: Evidence) -> Iterator[str]:
    if found.seen.trial.variant.style is Style.THREADS:
        yield "called from several threads, with a lock"
    if found.stateful:
        yield "after earlier calls" if len(found.steps) > 1 else "now and then"
        return
    structure = found.steps[-1].structure
    for label, wanted in found.trigger.items():
        if label in ("form", "variant") and not isinstance(wanted, int):
            # Where trials are dear, the other forms have not been tried.
            if len(wanted) < len(structure.options[label]) and not is_dear(found):
                yield f"{label}: {_list(wanted, ' / ')}"
        elif is_missing_check(found.failure):
            continue
        elif isinstance(wanted, int):
            if label.startswith("large "):
                yield f"{label.removeprefix('large ')} of {wanted} or more"
        elif topic(label) in ("flaw", "change", "changed argument"):
            if found.failure.fault == "mutates-input":
                yield "in an invalid call"
        else:
            yield _class(label, wanted)


def _headline(found: Evidence) -> str:
    failure = found.failure
    if failure.fault in ("crash", "hang"):
        return f"The process {found.seen.death}" + (f": {failure.symptom}" if failure.symptom else "")
    if failure.fault == "rejects-valid":
        return f"A valid call raises {failure.symptom.partition(':')[0]}"
    if failure.fault == "accepts-invalid":
        return f"An invalid call is accepted: {failure.symptom}"
    if failure.fault == "mutates-input":
        return f"The call changes its argument {failure.where}"
    if failure.fault == "nondeterministic":
        return "The same call gives two results"
    aspect = {"wrong-shape": "shape of the ", "wrong-dtype": "dtype of the "}.get(failure.fault, "")
    if failure.goal is not None and failure.actual is not None and failure.actual.shape != failure.goal.shape:
        aspect = "shape of the "
    return f"Wrong {aspect}{failure.symptom}".replace("the x after", "x after")


def summary(found: Evidence) -> str:
    circumstances = "; ".join(dict.fromkeys(_circumstances(found)))
    return _headline(found) + (f" ({circumstances})" if circumstances else "")
