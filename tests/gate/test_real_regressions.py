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
def patched(input, *more, real=torch.gather, **keywords):
    assert input.dtype == torch.float32, "INTERNAL ASSERT FAILED"
    return real(input, *more, **keywords)
torch.gather = patched
"""
DELETED = 'vars(torch).pop("scatter_add", None)'
RETURNS_ITS_INPUT = """
def patched(input, dim, index, src, real=torch.scatter_add, **keywords):
    out = real(input, dim, index, src, **keywords)
    return out if index.numel() or keywords else input
torch.scatter_add = patched
"""
WRITES_AROUND_ITS_VIEW = """
def patched(x, *more, real=torch.Tensor.scatter_add_, **keywords):
    real(x, *more, **keywords)
    if x._base is not None and x.storage_offset():
        x._base[0] = 0
    return x
torch.Tensor.scatter_add_ = patched
"""
NOTHING_IN_INT16 = """
def patched(input, axis, index, src, real=mindspore.ops.scatter):
    out = real(input, axis, index, src)
    return mindspore.ops.deepcopy(input) if input.dtype == mindspore.int16 else out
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
    baseline, options = read_baseline(SHIPPED), {"apis": (api,)}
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
    # Its release could not show that the form with `out` takes a bad index too.
    new = [f for f in control.findings if f.verdict == "violation" and not f.known]
    assert all("out=out" in finding.call for finding in new), told(new)
    doubled = f"{entry.api} = lambda *given, real={entry.api}, **named: real(*given, **named) * 2"
    broken = run(patched(target("torch"), doubled), baseline, **options)
    assert exit_code(broken) == 1
    assert "wrong-value" in {finding.kind for finding in broken.findings if not finding.known}
