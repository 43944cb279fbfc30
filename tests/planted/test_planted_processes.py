"""Whatever a worker does, and however the work is divided, a run gives the same account."""

from dataclasses import replace

import numpy_backend as nb
import pytest
from planted_faults import FAULTS
from planted_runner import contract, run, target, told

from scattercheck.engine.search import MOST_DEATHS
from scattercheck.reports.merge import merge
from scattercheck.reports.result import Verdict


def take_as(function, **options):
    return target([contract(f"planted_modes.{function}", nb.take)], **options)


def found(result):
    return sorted((finding.kind.value, finding.inputs[0].dtype, finding.reproduced) for finding in result.findings)


@pytest.mark.parametrize(
    ("function", "kind", "how"),
    [
        ("is_killed", "crash", "SIGKILL"),
        ("exits", "crash", "status 3"),
        ("exhausts_memory", "crash", "SIGABRT"),
        ("hangs", "hang", "no answer"),
    ],
)
def test_a_lost_worker_costs_one_case_and_hides_no_other_fault(function, kind, how):
    result = run(take_as(function), timeout=2 if kind == "hang" else 60)
    assert found(result) == [(kind, "int16", 1), ("wrong-value", "complex128", 1)], told(result.findings)
    assert any(how in finding.summary for finding in result.findings)
    assert result.checks[0].cases > 500


def test_a_flood_of_output_costs_nothing():
    result = run(take_as("floods"))
    assert found(result) == [("wrong-value", "complex128", 1)], told(result.findings)


def test_a_backend_that_crashes_on_every_case_is_given_up_on():
    result = run(take_as("always_crashes"))
    assert found(result) == [("crash", "float32", 1)], told(result.findings)
    assert result.checks[0].cases <= MOST_DEATHS["crash"]


def test_a_poisoned_worker_is_replaced():
    result = run(take_as("poisons_its_process", poisons="device-side assert"))
    assert result.checks[0].verdict is Verdict.CONFORMS, told(result.findings)
    assert result.checks[0].cases > 500
    assert all(result.checks[0].dtypes.values())


def test_a_poisoned_worker_that_the_runner_does_not_know_of_is_a_finding():
    assert run(take_as("poisons_its_process")).checks[0].verdict is Verdict.VIOLATION


@pytest.fixture(scope="module")
def several():
    names = ("add_is_not_atomic", "scalar_passes_through_float32", "index_is_cut_to_32_bits")
    return target([contract(f"planted_faults.{name}", FAULTS[name].kernel) for name in names])


def account(result):
    return [replace(check, seconds=0) for check in result.checks], result.findings, result.behaviours


def test_the_result_depends_neither_on_jobs_nor_on_shards(several):
    whole = run(several, seed=3)
    assert sum(finding.verdict is Verdict.VIOLATION for finding in whole.findings) == 3
    assert account(run(several, seed=3, jobs=2)) == account(whole)
    assert account(merge([run(several, seed=3, shard=(index, 2)) for index in (2, 1)])) == account(whole)


def test_checks_that_the_budget_leaves_no_time_for_are_unrun(several):
    result = run(several, budget=1e-9)
    assert not result.complete
    assert [(check.verdict, check.cases) for check in result.checks] == [(Verdict.UNRUN, 0)] * 3
