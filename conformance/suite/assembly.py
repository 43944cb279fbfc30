"""Makes one result from the news of every process."""

from collections.abc import Sequence
from dataclasses import replace

from scattercheck.engine.check import is_complete
from scattercheck.errors import UsageError
from scattercheck.reports.differences import with_differences
from scattercheck.reports.result import Result
from scattercheck.reports.status import check_key
from scattercheck.reports.wording import target_name
from scattercheck.selection import with_ports
from scattercheck.suite.messages import News


def assemble(news: Sequence[News], seconds: float) -> Result | None:
    """None if no target was started."""
    blanks = [item.blank for item in news if item.blank]
    if not blanks:
        return None
    if len(builds := {", ".join(map(target_name, blank.targets)) for blank in blanks}) > 1:
        raise UsageError(f"The workers do not have the same frameworks: {' against '.join(sorted(builds))}.")
    by_key = {check_key(item.done.check): item.done for item in news if item.done}
    done = [by_key[key] for key in sorted(by_key)]
    checks = tuple({check_key(check): check for check in (*blanks[0].checks, *(item.check for item in done))}.values())
    result = replace(
        blanks[0],
        complete=is_complete(checks),
        checks=checks,
        findings=tuple(finding for item in done for finding in item.findings),
        behaviours=tuple(behaviour for item in done for behaviour in item.behaviours),
        claims=tuple(claim for item in news for claim in item.claims),
        seconds=round(seconds, 1),
    )
    return with_ports(with_differences(result))
