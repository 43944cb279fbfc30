"""scattercheck claims"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from scattercheck.cli.options import add_options, add_target_options, options_from
from scattercheck.errors import UsageError
from scattercheck.reports.result import Claim, Standing
from scattercheck.reports.wording import clipped, plural
from scattercheck.resolution import locate_all, provide
from scattercheck.signals import ignore_stop


def add_arguments(parser: ArgumentParser) -> None:
    add_target_options(parser)
    add_options(parser, "seed", "timeout", "out")
    parser.epilog = "Exit 0 even if a claim is contradicted, as that is no violation. Exit 2 if none could be tested."


def _lines(claim: Claim) -> Iterator[str]:
    cases = "" if claim.standing is Standing.UNTESTABLE else f" ({plural(claim.cases, 'case')})"
    yield f"{claim.standing}{cases}: {claim.statement}"
    yield f"    {claim.source} ({claim.about})"
    if claim.standing is not Standing.HOLDS:
        yield f"    {claim.note}"
    for grid in claim.inputs:
        yield f"    {grid.name} = {grid.dtype} of shape {grid.shape}: {clipped(' '.join(grid.cells), 100)}".rstrip(": ")
    for side in claim.sides:
        yield indent(f"{side.target}: {side.call}", "    ")
        yield f"        {clipped(side.outcome.text, 200)}"


def main(args: Namespace) -> int:
    options = options_from(args)

    from scattercheck.attempt import Attempt
    from scattercheck.engine.session import Session
    from scattercheck.porting.claims import check_claims
    from scattercheck.porting.ports import all_ports
    from scattercheck.reports.output import check_writable, write_output

    settings, out = replace(options.settings(), modes=("eager",), jobs=1, shard=None), Path(options.out)
    attempt = Attempt(out)
    with attempt.recorded(reading_options=True):
        targets = locate_all(options.target, options.device, options.profile)
    with attempt.recorded():
        check_writable(out)
        with Session(provide(targets, install=not options.no_install), settings) as session:
            claims = check_claims(session, settings.seed)
    counts = Counter(claim.standing for claim in claims)
    if counts[Standing.UNTESTABLE] == len(claims):
        raise UsageError("No claim could be tested: they are about torch, tensorflow and mindspore.")
    ignore_stop()
    with attempt.recorded():
        write_output(replace(session.result([], [], []), claims=claims, ports=all_ports()), out)
    # What is contradicted comes last, where a terminal leaves it in view.
    order = (Standing.HOLDS, Standing.UNTESTABLE, Standing.CONTRADICTED)
    for claim in sorted(claims, key=lambda claim: order.index(claim.standing)):
        print("\n".join(_lines(claim)))
    print(
        f"\n{plural(len(claims), 'claim')}: {counts[Standing.HOLDS]} holding, {counts[Standing.CONTRADICTED]} "
        f"contradicted, {counts[Standing.UNTESTABLE]} untestable. Seed {settings.seed}."
    )
    print(f"Report: {out / 'report.html'}")
    return 0
