"""Files that released versions wrote. They are never regenerated: a later version has to open them as they are."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from scattercheck.reports.baseline import read_baseline, write_baseline
from scattercheck.reports.output import write_output
from scattercheck.reports.store import read_result

RELEASED = Path(__file__).with_name("released")


def holds(new, old):
    """Whether all that `old` says is in `new`."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ["result-1.json"])
def test_a_result_opens_whole(name, tmp_path):
    write_output(read_result(RELEASED / name), tmp_path)
    stored = json.loads((RELEASED / name).read_bytes())
    assert holds(json.loads((tmp_path / "result.json").read_bytes()), stored)
    assert all((tmp_path / finding["reproducer"]).read_text() == finding["script"] for finding in stored["findings"])


@pytest.mark.parametrize("path", [RELEASED / "baseline-1.json", RELEASED.parents[2] / "baseline.json"])
def test_a_baseline_opens_whole(path, tmp_path):
    write_baseline(read_baseline(path), tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes())["schema"] == 2
    again = json.loads(json.dumps(asdict(read_baseline(tmp_path / "again.json"))))
    assert holds(again, json.loads(path.read_bytes()) | {"schema": 2})
