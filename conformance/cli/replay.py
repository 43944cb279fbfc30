"""scattercheck replay"""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from scattercheck.cli.options import add_options, add_target_options, options_from, result_file, targets_from
from scattercheck.config import Options
from scattercheck.errors import UsageError
from scattercheck.reports.files import MIB, read_limited
from scattercheck.reports.result import Finding, Result, Verdict
from scattercheck.reports.store import read_result
from scattercheck.reports.wording import clipped
from scattercheck.resolution import split
from scattercheck.runners.registry import runners

SCRIPT_LIMIT = 64 * MIB


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", type=result_file, metavar="FILE", help="a result.json or its folder; or a reproducer, which is run"
    )
    parser.add_argument("ids", nargs="*", metavar="ID", help="findings of the result; by default all its violations")
    add_target_options(parser)
    add_options(parser, "jobs", "timeout")
    parser.epilog = "Exit 0: every fault is absent. Exit 1: one is present. Exit 2: one could not be replayed."


def main(args: Namespace) -> int:
    options = options_from(args)

    from scattercheck.replay import Showing, replay_findings, replay_script

    if args.source.suffix == ".py":
        if args.ids:
            raise UsageError("An id names a finding of a result. A reproducer takes none.")
        options = replace(options, target=_script_targets(args.source, options))
        replays = replay_script(args.source, targets_from(options), options.settings())
    else:
        result = read_result(args.source)
        findings = _chosen(result, args.ids)
        if not findings:
            print(f"{args.source} has no violation to replay.")
            return 0
        options = _aimed(options, result, findings, device_given="device" in args)
        replays = replay_findings(result, findings, targets_from(options), options.settings())
    seen = []
    for replay in replays:
        seen.append(replay.showing)
        print(clipped(f"{replay.showing}: {replay.name} on {replay.target}", 300))
        print("".join(f"    {clipped(line, 300)}\n" for line in replay.details), end="")
    print(", ".join(f"{seen.count(showing):,} {showing}" for showing in Showing if showing in seen) + ".")
    return 1 if Showing.PRESENT in seen else 2 if Showing.UNKNOWN in seen else 0


def _chosen(result: Result, ids: Sequence[str]) -> list[Finding]:
    known = {finding.id for finding in result.findings}
    for unknown in (name for name in ids if name not in known):
        nearest = get_close_matches(unknown, known, 3, 0.4)
        hint = f" The nearest are {clipped(', '.join(nearest), 300)}." if nearest else ""
        raise UsageError(f"The result has no finding {unknown!r}.{hint}")
    return [f for f in result.findings if (f.id in ids if ids else f.verdict is Verdict.VIOLATION)]


def _aimed(options: Options, result: Result, findings: Sequence[Finding], device_given: bool) -> Options:
    """Unless told otherwise, findings are replayed where they were made."""
    origins = [target for target in result.targets if any(finding.target == target.id for finding in findings)]
    if not device_given:
        options = replace(options, device=origins[0].device)
    if options.target:
        frameworks = sorted({origin.framework for origin in origins})
        fitting = tuple(spec for spec in options.target if split(spec)[0] in frameworks)
        if not fitting:
            raise UsageError(f"These findings need a target of {clipped(' or '.join(frameworks), 100)}.")
        return replace(options, target=fitting)
    for origin in origins:
        if split(origin.id)[1] == "@":
            # A result is only data, so a path in it is never started unasked.
            raise UsageError(f"The result was made with {clipped(origin.id, 200)}. Name what to start with --target.")
    return replace(options, target=tuple(origin.id for origin in origins))


def _script_targets(path: Path, options: Options) -> tuple[str, ...]:
    imported = re.findall(r"^(?:import|from) (\w+)", read_limited(path, SCRIPT_LIMIT).decode(errors="replace"), re.M)
    frameworks = tuple(name for name, runner in runners().items() if runner.module.partition(".")[0] in imported)
    fitting = tuple(spec for spec in options.target if split(spec)[0] in frameworks or not frameworks)
    if not fitting and (options.target or not frameworks):
        raise UsageError(f"Give --target with the framework that {path} needs ({' or '.join(frameworks) or 'any'}).")
    return fitting or frameworks
