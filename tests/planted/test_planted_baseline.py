"""A baseline excuses the faults that it lists, and no others."""

import numpy_backend as nb
import pytest
from planted_runner import contract, run, target, told

from scattercheck.reports.baseline import read_baseline, update_baseline, write_baseline
from scattercheck.reports.result import Verdict


def release(function):
    """The same API, with another implementation."""
    return target([contract(f"planted_modes.{function}", nb.take, "planted.take")])


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    path = tmp_path_factory.mktemp("baseline") / "baseline.json"
    write_baseline(update_baseline(None, run(release("wrong_in_float16"))), path)
    assert len(read_baseline(path).entries) == 1
    return read_baseline(path)


@pytest.mark.parametrize(
    ("function", "kinds"),
    [
        ("wrong_in_float16_and_for_negative_indices", ["wrong-value", "wrong-value"]),
        ("wrong_in_float16_and_clamps", ["accepts-invalid", "wrong-value"]),
    ],
)
def test_two_faults_in_one_api_are_two_findings(function, kinds):
    findings = run(release(function)).findings
    assert sorted(finding.kind.value for finding in findings) == kinds, told(findings)
    assert len({finding.id for finding in findings}) == 2


@pytest.mark.parametrize("options", [{}, {"seed": 7}, {"replay_only": True}], ids=str)
def test_a_known_fault_is_replayed_and_marked_known(baseline, options):
    result = run(release("wrong_in_float16"), baseline, **options)
    assert [(finding.id, finding.known) for finding in result.findings] == [(baseline.entries[0].id, True)]
    assert result.findings[0].witness == baseline.entries[0].witness
    assert result.checks[0].fixed == ()


def test_a_repaired_fault_is_reported_as_fixed(baseline):
    result = run(release("take"), baseline)
    assert (result.checks[0].verdict, result.checks[0].fixed) == (Verdict.CONFORMS, (baseline.entries[0].id,))


@pytest.mark.parametrize(
    "function",
    [
        "wrong_in_float16_and_for_negative_indices",
        "wrong_in_float16_and_clamps",
        # These differ from the known fault only in a dtype: one that shrinking prefers to it, and one that it does not.
        "wrong_in_float16_and_float64",
        "wrong_in_float16_and_int16",
    ],
)
def test_an_entry_does_not_hide_a_new_fault_in_the_same_api(baseline, function):
    findings = run(release(function), baseline).findings
    assert sorted(finding.known for finding in findings) == [False, True], told(findings)
    assert [finding.id for finding in findings if finding.known] == [baseline.entries[0].id]
