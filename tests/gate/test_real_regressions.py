"""Regressions planted in the real frameworks, by a patch in the worker, against the shipped baseline."""

from dataclasses import replace
from pathlib import Path

import pytest
from planted_runner import run, told

from scattercheck.reports.baseline import read_baseline
from scattercheck.reports.status import exit_code

SHIPPED = Path(__file__).parents[2] / "baseline.json"
RELEASED = Path(__file__).parents[1] / "reports" / "released" / "baseline-1.json"

ONLY_FLOAT32 = """
def patched(x, axis, index, *more, real=torch.gather, **keywords):
    assert x.dtype == torch.float32, "INTERNAL ASSERT FAILED"
    return real(x, axis, index, *more, **keywords)
torch.gather = patched
"""
DELETED = 'vars(torch).pop("scatter_add", None)'
RETURNS_ITS_INPUT = """
def patched(x, axis, index, *more, real=torch.scatter_add):
    out = real(x, axis, index, *more)
    return out if index.numel() else x
torch.scatter_add = patched
"""
WRITES_AROUND_ITS_VIEW = """
def patched(x, *more, real=torch.Tensor.scatter_add_):
    real(x, *more)
    if x._base is not None and x.storage_offset():
        x._base[0] = 0
    return x
torch.Tensor.scatter_add_ = patched
"""
NOTHING_IN_INT16 = """
def patched(x, axis, index, updates, real=mindspore.ops.scatter):
    out = real(x, axis, index, updates)
    return mindspore.ops.deepcopy(x) if x.dtype == mindspore.int16 else out
mindspore.ops.scatter = patched
"""


def patched(target, source):
    return replace(target, runner=replace(target.runner, imports=f"{target.runner.imports}\n{source}"))


@pytest.mark.parametrize(
    ("framework", "api", "patch", "what"),
    [
        ("torch", "torch.gather", ONLY_FLOAT32, "lost"),
        ("torch", "torch.scatter_add", DELETED, "lost"),
        ("torch", "torch.scatter_add", RETURNS_ITS_INPUT, "aliases-input"),
        ("torch", "torch.Tensor.scatter_add_", WRITES_AROUND_ITS_VIEW, "mutates-input"),
        ("mindspore", "mindspore.ops.scatter", NOTHING_IN_INT16, "wrong-value"),
    ],
    ids=["only float32", "deleted", "returns its input", "writes around its view", "nothing in int16"],
)
def test_a_patched_framework_fails_the_shipped_gate_and_the_real_one_passes(target, framework, api, patch, what):
    baseline, options = read_baseline(SHIPPED), {"apis": (api,), "profile": "ci"}
    control = run(target(framework), baseline, **options)
    assert (exit_code(control), control.checks[0].fixed) == (0, ()), told(control.findings)
    broken = run(patched(target(framework), patch), baseline, **options)
    new = {f.kind.value for f in broken.findings if not f.known and f.reproduced and not f.rare}
    assert exit_code(broken) == 1
    assert new | ({"lost"} if broken.checks[0].lost else set()) == {what}, told(broken.findings)


def test_a_baseline_of_format_1_still_gates(target):
    baseline = read_baseline(RELEASED)
    entry = next(entry for entry in baseline.entries if entry.framework == "torch")
    options = {"apis": (entry.api,), "modes": (entry.mode,)}
    control = run(target("torch"), baseline, **options)
    assert entry.id in {finding.id for finding in control.findings if finding.known}
    assert exit_code(control) == 0, told(control.findings)
    doubled = f"{entry.api} = lambda *given, real={entry.api}, **named: real(*given, **named) * 2"
    assert exit_code(run(patched(target("torch"), doubled), baseline, **options)) == 1
