"""Records a command's failure in its output folder, where a CI job would otherwise publish an earlier report."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from os.path import realpath
from pathlib import Path

from scattercheck.errors import MissingTarget, UsageError
from scattercheck.reports.files import ReportError
from scattercheck.reports.notices import TITLE, cause_of
from scattercheck.reports.output import RESULT_FILE, edition, withdraw
from scattercheck.reports.result import Check, Result, Verdict
from scattercheck.signals import raise_if_stopped


class Attempt:
    """To write a report into `out`. If the result there is one of the `sources` that it reads, that stays."""

    def __init__(self, out: Path, *, sources: Iterable[Path] = ()) -> None:
        self._out = out
        self._earlier = edition(out)
        self._holds_source = realpath(out / RESULT_FILE) in map(realpath, sources)

    def record(self, cause: str) -> None:
        if not self._holds_source:
            # The first failure is the one to show.
            with suppress(ReportError):
                withdraw(self._out, self._earlier, cause)

    @contextmanager
    def recorded(self, *, reading_options: bool = False) -> Iterator[None]:
        """A request to stop is no failure, and nor is a mistake in the options."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, ReportError):
                raise_if_stopped()
            if not (reading_options and is_misuse(error)):
                self.record(explanation(error))
            raise


def explanation(error: BaseException) -> str:
    return str(error) if isinstance(error, UsageError) else cause_of(error)


def is_misuse(error: Exception) -> bool:
    """Whether an error in reading the options is a mistake in them, such as a misspelt name."""
    return isinstance(error, UsageError) and not isinstance(error, MissingTarget)


def with_failure(result: Result, cause: str) -> Result:
    """Add a check in error, or the checks that ended before the failure would read as a pass."""
    note = f"{TITLE}: {cause}"
    failures = [
        Check(target=check.target, api="scattercheck", mode=check.mode, verdict=Verdict.ERROR, note=note)
        for check in result.checks[:1]
    ]
    return replace(result, complete=False, checks=(*result.checks, *failures))
