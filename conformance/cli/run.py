"""scattercheck run"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scattercheck.cli.options import add_run_options, options_from
from scattercheck.config import Options
from scattercheck.resolution import provide
from scattercheck.signals import Stopped, ignore_stop

if TYPE_CHECKING:
    from scattercheck.selection import Selection


def add_arguments(parser: ArgumentParser) -> None:
    add_run_options(parser)


def main(args: Namespace) -> int:
    options = options_from(args)

    from scattercheck.attempt import Attempt

    attempt = Attempt(Path(options.out))
    with attempt.recorded(reading_options=True):
        from scattercheck.selection import Selection

        selection = Selection.of(options)
    with attempt.recorded():
        return _run(options, selection)


def _run(options: Options, selection: "Selection") -> int:
    from scattercheck.attempt import explanation, with_failure
    from scattercheck.cli.progress import Progress
    from scattercheck.engine.session import Session
    from scattercheck.porting.claims import check_claims
    from scattercheck.reports.closing import render_closing
    from scattercheck.reports.output import check_writable, write_output
    from scattercheck.reports.result import Claim
    from scattercheck.reports.status import exit_code
    from scattercheck.selection import baseline_of, with_ports

    baseline, out = baseline_of(options), Path(options.out)
    check_writable(out)
    session, done = None, []
    stop: BaseException | None = None
    claims: tuple[Claim, ...] = ()
    try:
        provide(selection.targets, install=not options.no_install)
        session = Session(selection.targets, selection.settings, baseline)
        with session, Progress(session, len(selection.keys)) as progress:
            try:
                for item in session.run(selection.keys):
                    done.append(item)
                    progress.advance(item)
                if selection.has_claims:
                    progress.say("Testing published claims")
                    claims = check_claims(session, selection.settings.seed)
            finally:
                ignore_stop()
    except (Stopped, Exception) as error:
        # Whatever went wrong, the checks that have ended are worth keeping.
        if not done:
            raise
        ignore_stop()
        stop = error
    assert session is not None
    result = session.result(selection.whole, selection.keys, done)
    result = with_ports(replace(result, claims=claims, complete=result.complete and stop is None))
    if isinstance(stop, Exception):
        result = with_failure(result, explanation(stop))
    write_output(result, out)
    print(render_closing(result, out, why_incomplete="" if stop else "The budget ended first."))
    if stop:
        raise stop
    return exit_code(result)
