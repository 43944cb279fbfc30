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
    from scattercheck.reports.closing import render_closing
    from scattercheck.reports.output import check_writable, write_output
    from scattercheck.reports.result import Claim
    from scattercheck.reports.status import exit_code
    from scattercheck.selection import Selection, baseline_entries, check_claims, with_ports

    selection, out = Selection.of(options), Path(options.out)
    session = Session(selection.targets, selection.settings, baseline_entries(options))
    check_writable(out)
    done, stop = [], None
    claims: tuple[Claim, ...] = ()
    try:
        provide(selection.targets, install=not options.no_install)
        with session, Progress(session, len(selection.keys)) as progress:
            try:
                for item in session.run(selection.keys):
                    done.append(item)
                    progress.advance(item)
                if selection.has_claims:
                    progress.say("Testing published claims")
                    claims = check_claims(session)
            finally:
                ignore_stop()
    except Stopped as stopped:
        ignore_stop()
        stop = stopped
    # A run that is stopped early on has targets that never started, of which nothing is known.
    result = session.result(selection.whole, [key for key in selection.keys if key.target in session.ready], done)
    result = with_ports(replace(result, claims=claims, complete=result.complete and stop is None))
    write_output(result, out)
    print(
        render_closing(result, out, why_incomplete=f"It was stopped by {stop}." if stop else "The budget ended first.")
    )
    return stop.exit_code if stop else exit_code(result)
