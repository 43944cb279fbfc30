"""Files that released versions wrote. They are never regenerated: a later version has to open them as they are."""

import json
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


@pytest.mark.parametrize("name", ["baseline-1.json"])
def test_a_baseline_opens_whole(name, tmp_path):
    write_baseline(read_baseline(RELEASED / name), tmp_path / name)
    assert holds(json.loads((tmp_path / name).read_bytes()), json.loads((RELEASED / name).read_bytes()))
