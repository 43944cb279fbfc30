"""One selection as a whole process: with one job, with two, and with two through pytest.

python benchmarks/scaling.py [OPTION...]
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time

SELECTION = "--target torch --api * --profile ci --mode eager"


def seconds(command: list[str], options: list[str]) -> float:
    environment = os.environ | {"SCATTERCHECK_OPTIONS": shlex.join(options)}
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        ended = subprocess.run([sys.executable, "-m", *command], cwd=folder, env=environment, capture_output=True)
        if ended.returncode not in (0, 1):
            sys.exit((ended.stdout + ended.stderr).decode())
        return time.perf_counter() - started


def main() -> None:
    options = sys.argv[1:] or SELECTION.split()
    one, two = (seconds(["scattercheck", "run", *options, "--jobs", jobs], []) for jobs in "12")
    suite = seconds(["pytest", "--pyargs", "scattercheck"], [*options, "--jobs", "2"])
    print(f"one job {one:.1f} s, two jobs {two:.1f} s: {one / two:.2f} times as fast")
    print(f"pytest {suite:.1f} s: {suite / two:.2f} times as long as the command")


if __name__ == "__main__":
    main()
