"""A mode is one file, and a variant in each runner that has it."""

import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
MODE = """
from dataclasses import replace

from scattercheck.modes.mode import Mode
from scattercheck.oracles.judge import compare, unchanged


def judge_size(demands, outcome):
    import numpy as np

    sizes = np.full(outcome.first + outcome.calls, np.prod(demands.result.shape, dtype="int64"))
    return compare(unchanged("size", "wrong-shape", sizes, ()), outcome, outcome.outputs[1], 1)


class Sized(Mode):
    def demands(self, plain, batch, structure, variant):
        return replace(plain, judge_more=judge_size)

    def has_more_outputs(self, variant):
        return True


MODE = Sized(name="sized", transforms=True)
"""
USE = """
import numpy_backend as nb
from planted_runner import MODES, contract, run, target
from scattercheck.modes.variant import Variant

program = "def run($params):\\n    return call($params), np.int64(call($params).size + (x.dtype == 'int16'))"
modes = {**MODES, "sized": (Variant(name="sized", program=program),)}
result = run(target([contract("numpy_backend.take", nb.take)], modes), modes=("sized",), profile="ci")
print([(f.mode, f.kind.value, f.witness.trigger, f.reproduced, f.script_error) for f in result.findings])
"""


def test_a_file_adds_a_mode_whose_faults_are_found_and_reproduced(tmp_path):
    package = shutil.copytree(REPOSITORY / "conformance", tmp_path / "scattercheck")
    for folder in ("oracles", "strategies", "reports"):
        shutil.copytree(REPOSITORY / folder, package / folder)
    (package / "modes" / "builtin" / "sized.py").write_text(MODE)
    path = f"import sys; sys.path[:0] = [{str(tmp_path)!r}, {str(REPOSITORY / 'tests' / 'support')!r}]"
    done = subprocess.run([sys.executable, "-c", path + USE], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == "[('sized', 'wrong-shape', {'dtype': ('int16',)}, 1, '')]", done.stderr
