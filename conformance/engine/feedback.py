"""Tells the strategies how far a call got, in a way that does not depend on which faults are known."""

from scattercheck.engine.classify.ruling import Judged, Ruling, Skipped
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.reproduce.evidence import without_details
from scattercheck.strategies.feedback import Reach, Seen

# A call that is skipped for a known fault counts as what it was in the run that found the fault.
_SKIPS = {
    Skip.KILLS: Reach.KERNEL,
    Skip.MEMORY: Reach.KERNEL,
    Skip.UNCHECKED_RULE: Reach.NO_MEANING,
    Skip.STALLS: Reach.NO_MEANING,
    Skip.ONLY_VALID: Reach.NOT_MADE,
    Skip.RECIPE: Reach.NOT_MADE,
    Skip.STILL_VALID: Reach.MISDRAWN,
    Skip.OVERSIZED: Reach.MISDRAWN,
}


def seen_in(ruling: Ruling) -> Seen:
    if isinstance(ruling, Skipped):
        return Seen(_SKIPS.get(ruling.reason, Reach.REFUSED), outcome=ruling.reason)
    execution = ruling.execution
    expectation, error = execution.trial.demands.expectation, execution.error
    is_refused = error is not None and not execution.returned
    reach = Reach.NO_MEANING if expectation.result is None else Reach.REFUSED if is_refused else Reach.KERNEL
    kinds = (failure.kind for failure in execution.failures)
    outcome = " ".join([expectation.rule, without_details(error[:200]) if error else "", *kinds])
    return Seen(reach, isinstance(ruling, Judged), outcome)
