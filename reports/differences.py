"""Difference findings: where the APIs of one operation disagree and the documentation leaves it open.

A drawback is one even if all of them have it.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from scattercheck.reports.result import Behaviour, Comparison, Description, Finding, Kind, Result, TargetInfo, Verdict
from scattercheck.reports.wording import listing

PREFIX = "diff-"
EXCESS_MEMORY = "far more than the inputs and result"
LOSES_PRECISION = "is lost"
SUMMED_IN_FLOAT16 = "float16 is summed in float16"
# Observations that no user wants, however many APIs share them. They never set the norm.
DRAWBACKS = (EXCESS_MEMORY, LOSES_PRECISION, SUMMED_IN_FLOAT16)


def with_differences(result: Result) -> Result:
    """Derive difference findings from the behaviours, in place of any derived before."""
    targets = {target.id: target for target in result.targets}
    topics: dict[tuple[str, str], dict[str, list[Behaviour]]] = defaultdict(lambda: defaultdict(list))
    for behaviour in sorted(result.behaviours, key=_best_example_first):
        topics[behaviour.operation, behaviour.topic][behaviour.observed].append(behaviour)
    kept = [finding for finding in result.findings if not is_derived(finding)]
    derived = [finding for key in sorted(topics) for finding in _disagreements(topics[key], targets)]
    return replace(result, findings=(*kept, *derived))


def is_derived(finding: Finding) -> bool:
    return finding.verdict is Verdict.DIFFERENCE and finding.id.startswith(PREFIX)


def _best_example_first(behaviour: Behaviour) -> tuple[object, ...]:
    b = behaviour
    return b.mode != "eager", b.documented, not b.script, len(b.api), b.api, b.mode, b.target, b.call, b.smallest


def _disagreements(by_observed: dict[str, list[Behaviour]], targets: dict[str, TargetInfo]) -> Iterator[Finding]:
    def weight(side: list[Behaviour]) -> tuple[int, int, bool, str]:
        # Frameworks count before APIs, so that one with many aliases does not set the norm.
        frameworks = {targets[behaviour.target].framework for behaviour in side}
        return len(frameworks), len({behaviour.api for behaviour in side}), _raises(side[0]), side[0].observed

    sides = sorted(by_observed.values(), key=lambda side: (not _is_drawback(side[0]), weight(side)), reverse=True)
    usual = sides[0]
    for side in sides if _is_drawback(usual[0]) else sides[1:]:
        for target in sorted({behaviour.target for behaviour in side}):
            own = [behaviour for behaviour in side if behaviour.target == target]
            if not all(behaviour.documented for behaviour in (*own, *usual)):
                yield _finding(own, [other for other in sides if other is not side], targets[target])


def _finding(own: list[Behaviour], others: list[list[Behaviour]], target: TargetInfo) -> Finding:
    example, usual = own[0], (others[0] if others else own)[0]
    identity = (target.framework, target.device, example.operation, example.topic, example.observed)
    finding_id = f"{PREFIX}{_slug(f'{example.operation} {example.topic}')}-{_digest(*identity)}"
    # The id is shared by every version of a framework, and their scripts may differ.
    name = f"{finding_id}-{_digest(target.id)[:4]}"
    if _raises(example) == _raises(usual):
        kind = Kind.WRONG_VALUE
    else:
        kind = Kind.REJECTS_VALID if _raises(example) else Kind.ACCEPTS_INVALID
    sides = "; ".join(f'"{side[0].observed}" in {_names(side, 1)}' for side in (own, *others[:1]))
    return Finding(
        id=finding_id,
        target=target.id,
        api=example.api,
        mode=example.mode,
        verdict=Verdict.DIFFERENCE,
        kind=kind,
        summary=f"{example.topic}: {sides}",
        reproducer=f"repro/{name}.py" if example.script else "",
        script=example.script,
        operation=example.operation,
        rule="\n".join(
            [
                f"The documentation leaves this open{' on at least one side' if others else ''}.",
                *(f"{side[0].observed}: {_names(side, 40)}" for side in (own, *others)),
            ]
        ),
        call=example.call,
        smallest=example.smallest,
        actual=Description(text=_seen(example)),
        comparisons=tuple(_comparison(side[0], example) for side in others),
    )


def _comparison(other: Behaviour, example: Behaviour) -> Comparison:
    given = f" (given {other.smallest})" if other.smallest and other.smallest != example.smallest else ""
    outcome = Description(text=_seen(other) + given)
    return Comparison(target=other.target, api=other.api, call=other.call, outcome=outcome, admissible=True)


def _seen(behaviour: Behaviour) -> str:
    return f"{behaviour.observed}: {behaviour.actual}" if behaviour.actual else behaviour.observed


def _names(side: list[Behaviour], limit: int) -> str:
    """An API is named with its mode only where its eager call is not on this side."""
    eager = {behaviour.api for behaviour in side if behaviour.mode == "eager"}
    return listing((b.api if b.api in eager else f"{b.api} ({b.mode})" for b in side), limit)


def _is_drawback(behaviour: Behaviour) -> bool:
    return behaviour.observed in DRAWBACKS


def _raises(behaviour: Behaviour) -> bool:
    return behaviour.observed.startswith("raises")


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:60]


def _digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:8]
