"""Judged cases a second of `scattercheck run`, as a whole process, against a plain Hypothesis test. Both on one core.

python benchmarks/throughput.py [--seconds 40] [FRAMEWORK...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from uv import find_uv_bin

from scattercheck.reports.store import read_result
from scattercheck.resolution import resolve

APIS = {
    "torch": "torch.scatter_add",
    "tensorflow": "tf.tensor_scatter_nd_add",
    "mindspore": "mindspore.ops.tensor_scatter_add",
}


def plain(framework: str, seconds: float, folder: Path) -> float:
    """Hypothesis is put beside the framework's environment, which stays as it is."""
    python, extra = resolve(framework).python, folder / "hypothesis"
    install = [
        "pip",
        "install",
        "--quiet",
        "--python",
        python,
        "--target",
        extra,
        f"hypothesis=={version('hypothesis')}",
    ]
    subprocess.run([find_uv_bin(), *install], check=True)
    command = [python, Path(__file__).with_name("plain.py").absolute(), framework, str(seconds)]
    environment = os.environ | {"PYTHONPATH": str(extra)}
    return float(subprocess.run(command, env=environment, cwd=folder, check=True, capture_output=True).stdout)


def ours(framework: str, seconds: float, folder: Path) -> tuple[float, float]:
    """Cases and structures a second."""
    options = f"run --target {framework} --api {APIS[framework]} --mode eager --jobs 1 --budget {seconds}".split()
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "scattercheck", *options], cwd=folder, capture_output=True)
    elapsed = time.perf_counter() - started
    (check,) = read_result(folder / "scattercheck-report" / "result.json").checks
    return check.cases / elapsed, check.structures / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frameworks", nargs="*", default=list(APIS))
    parser.add_argument("--seconds", type=float, default=40)
    args = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("framework   plain cases/s  cases/s  ratio  structures/s  ratio")
    for framework in args.frameworks:
        with tempfile.TemporaryDirectory() as folder:
            base = plain(framework, args.seconds / 8, Path(folder))
            cases, structures = ours(framework, args.seconds, Path(folder))
        print(
            f"{framework:11} {base:13.0f} {cases:8.0f} {cases / base:6.1f} {structures:13.0f} {structures / base:6.1f}"
        )


if __name__ == "__main__":
    main()
