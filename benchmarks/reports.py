"""Time report, diff and merge on a result, and on one of ten times its size.

python benchmarks/reports.py scattercheck-report/result.json
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from scattercheck.reports.diff import diff, render_diff
from scattercheck.reports.differences import is_derived
from scattercheck.reports.merge import merge
from scattercheck.reports.output import write_output
from scattercheck.reports.result import Finding, Result, Shard
from scattercheck.reports.store import encode_result, read_result

SCALE = 10
SHARDS = 4


def enlarged(result: Result, times: int) -> Result:
    """The result with every API repeated under new names."""

    def copy(finding: Finding, n: int) -> Finding:
        return replace(
            finding,
            id=f"{finding.id}-{n}",
            api=f"{finding.api}{n}",
            cause=finding.cause and f"{finding.cause}-{n}",
            reproducer=finding.reproducer.replace(".py", f"-{n}.py"),
        )

    copies = range(times)
    return replace(
        result,
        checks=tuple(replace(check, api=f"{check.api}{n}") for n in copies for check in result.checks),
        findings=tuple(copy(finding, n) for n in copies for finding in result.findings),
        behaviours=tuple(replace(seen, api=f"{seen.api}{n}") for n in copies for seen in result.behaviours),
        ports=tuple(replace(port, api=f"{port.api}{n}") for n in copies for port in result.ports),
    )


def shard(result: Result, index: int) -> Result:
    return replace(
        result,
        checks=result.checks[index::SHARDS],
        findings=tuple(finding for finding in result.findings[index::SHARDS] if not is_derived(finding)),
        behaviours=result.behaviours[index::SHARDS],
        shard=Shard(index=index + 1, count=SHARDS),
    )


def measure(result: Result, repeats: int) -> dict[str, float]:
    """The best seconds of each command, from reading its files to writing its output into a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "result.json")
        whole.write_bytes(encode_result(result))
        parts = [Path(folder, f"shard-{index}.json") for index in range(SHARDS)]
        for index, part in enumerate(parts):
            part.write_bytes(encode_result(shard(result, index)))

        def seconds(command: Callable[[Path], object]) -> float:
            with tempfile.TemporaryDirectory() as out:
                start = time.perf_counter()
                command(Path(out))
                return time.perf_counter() - start

        commands: dict[str, Callable[[Path], object]] = {
            "report": lambda out: write_output(read_result(whole), out),
            "diff": lambda _: render_diff(diff(read_result(whole), read_result(whole))),
            "merge": lambda out: write_output(merge(map(read_result, parts)), out),
        }
        return {name: min(seconds(command) for _ in range(repeats)) for name, command in commands.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("result", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    result = read_result(arguments.result)
    print(f"{len(result.checks):,} checks, {len(result.findings):,} findings, {len(result.behaviours):,} behaviours")
    small, large = (measure(enlarged(result, times), arguments.repeats) for times in (1, SCALE))
    print(f"{'':8}{'1x':>9}{f'{SCALE}x':>9}{'ratio':>8}")
    for name in small:
        print(f"{name:8}{small[name]:7.2f} s{large[name]:7.2f} s{large[name] / small[name]:8.1f}")


if __name__ == "__main__":
    main()
