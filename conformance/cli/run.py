"""scattercheck run"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from scattercheck.cli.options import add_run_options, options_from
from scattercheck.resolution import provide
from scattercheck.signals import Stopped, ignore_stop


def add_arguments(parser: ArgumentParser) -> None:
    add_run_options(parser)


def main(args: Namespace) -> int:
    options = options_from(args)

    from scattercheck.cli.progress import Progress
    from scattercheck.engine.session import Session
    from scattercheck.porting.claims import check_claims
    from scattercheck.reports.closing import render_closing
    from scattercheck.reports.output import check_writable, write_output
    from scattercheck.reports.result import Claim
    from scattercheck.reports.status import exit_code
    from scattercheck.selection import Selection, baseline_entries, with_ports

    selection, baseline, out = Selection.of(options), baseline_entries(options), Path(options.out)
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
        if not done and not isinstance(error, Stopped):
            raise
        ignore_stop()
        stop = error
    # A run that is stopped early has targets that never started. It still replaces the last result, which may be green.
    session = session or Session([], selection.settings, baseline)
    result = session.result(selection.whole, [key for key in selection.keys if key.target in session.ready], done)
    result = with_ports(replace(result, claims=claims, complete=result.complete and stop is None))
    write_output(result, out)
    print(render_closing(result, out, why_incomplete="" if stop else "The budget ended first."))
    if stop:
        raise stop
    return exit_code(result)
