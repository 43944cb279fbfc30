"""A gate is red for each kind of regression, and green for the release that its baseline was made from."""

from dataclasses import replace
from functools import cache

import numpy_backend as nb
import pytest
from planted_runner import COSTLY_MODES, contract, run, target, told

from scattercheck.engine.reproduce import confirm
from scattercheck.reports.baseline import RACE_NOT_SHOWN, update_baseline
from scattercheck.reports.diff import diff
from scattercheck.reports.result import Verdict
from scattercheck.reports.status import Status, exit_code, status_of


def release(function, kernel=nb.take, version="1.0"):
    planted = target([contract(f"planted_regressions.{function}", kernel, "planted.op")], COSTLY_MODES)
    imports = f"{planted.runner.imports}\nnumpy_backend.__version__ = {version!r}"
    return replace(planted, runner=replace(planted.runner, imports=imports))


def gate(function, baseline, kernel=nb.take, mode="eager", version="1.0", **options):
    return run(
        release(function, kernel, version),
        baseline,
        modes=(mode,),
        profile="quick" if mode == "eager" else "ci",
        **options,
    )


def first_run(function, kernel=nb.take, mode="eager"):
    return _first_run(function, kernel, mode)


@cache
def _first_run(function, kernel, mode):
    return gate(function, None, kernel, mode)


def baseline_of(function, kernel=nb.take, mode="eager"):
    return update_baseline(None, first_run(function, kernel, mode))


@cache
def unchanged(function, kernel=nb.take, mode="eager"):
    return gate(function, baseline_of(function, kernel, mode), kernel, mode)


def new_kinds(result):
    return {finding.kind.value for finding in result.findings if status_of(finding) is Status.NEW}


FAULTS = [
    ("wrong_at_rank_3", "always_wrong", nb.take, "eager", "wrong-value"),
    ("wrong_from_65536", "wrong_from_2048", nb.take, "eager", "wrong-value"),
    ("wrong_in_the_second_slot", "wrong_in_the_second_slot_and_in_int16", nb.take, "eager", "wrong-value"),
    ("compiled_narrows_float64", "compiled_always_wrong", nb.take, "compiled", "wrong-value"),
    ("refuses_rank_3", "asserts_at_rank_3", nb.take, "eager", "rejects-valid"),
    ("refuses_rank_3", "refuses_rank_3_and_asserts_on_axis_1", nb.take, "eager", "rejects-valid"),
    ("wrong_at_rank_3", "aborts_at_rank_3", nb.take, "eager", "crash"),
    ("take", "size_overflows", nb.take, "eager", "rejects-valid"),
    ("take", "invalid_calls_give_nothing", nb.take, "eager", "accepts-invalid"),
    ("scatter_", "clears_the_storage_around_its_view", nb.scatter_, "eager", "mutates-input"),
    ("scatter_", "clears_the_storage_around_its_view_and_raises", nb.scatter_, "eager", "mutates-input rejects-valid"),
    ("scatter", "returns_its_input_for_an_empty_index", nb.scatter, "eager", "aliases-input"),
    ("keeps_state", "keeps_state_and_writes_nothing_in_int16", nb.scatter, "eager", "wrong-value"),
    ("races", "races_and_is_wrong_in_int16", nb.scatter_add, "eager", "wrong-value"),
    ("scatter_add", "races", nb.scatter_add, "eager", "wrong-value"),
]


@pytest.mark.parametrize(("before", "after", "kernel", "mode", "kind"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_a_new_fault_fails_the_gate_and_the_old_release_passes(before, after, kernel, mode, kind):
    baseline = baseline_of(before, kernel, mode)
    control = unchanged(before, kernel, mode)
    assert (exit_code(control), control.checks[0].fixed) == (0, ()), told(control.findings)
    broken = gate(after, baseline, kernel, mode)
    assert (exit_code(broken), new_kinds(broken)) == (1, set(kind.split())), broken.checks[0].note + told(
        broken.findings
    )
    assert not any(finding.script_error for finding in broken.findings)
    assert diff(control, broken).regressions
    assert exit_code(gate(after, update_baseline(baseline, broken), kernel, mode)) == 0


@pytest.mark.parametrize(
    ("after", "mode", "dtypes"),
    [
        ("only_float32", "eager", 14),
        ("no_float16", "eager", 1),
        ("deleted", "eager", 15),
        ("no_lowering", "compiled", None),
        # The eager check would report this, but it is not part of the run.
        ("eager_always_wrong", "compiled", None),
    ],
)
def test_lost_support_fails_the_gate_and_diff(after, mode, dtypes):
    baseline = baseline_of("take", mode=mode)
    assert exit_code(unchanged("take", nb.take, mode)) == 0
    broken = gate(after, baseline, mode=mode)
    (lost,) = broken.checks[0].lost
    assert exit_code(broken) == 1
    assert len(lost.dtypes) == dtypes if dtypes else "float32" in lost.dtypes
    assert diff(first_run("take", mode=mode), broken).lost
    assert not gate(after, update_baseline(baseline, broken), mode=mode).checks[0].lost


def test_a_dtype_that_works_at_some_ranks_only_is_not_lost_when_a_run_meets_the_others_first():
    result = run(release("no_float16_in_vectors"), baseline_of("take"), seed=1)
    assert (result.checks[0].lost, result.checks[0].dtypes["float16"]) == ((), True)


def test_diff_sees_lost_support_without_a_baseline():
    assert diff(first_run("take"), first_run("only_float32")).lost
    assert not diff(first_run("only_float32"), first_run("take")).lost


@pytest.mark.parametrize("fixed_in", ["1.0", "1.1"])
def test_a_fault_that_was_seen_fixed_and_returns_is_new(fixed_in):
    baseline = baseline_of("wrong_at_rank_3")
    fixed = gate("take", baseline, version=fixed_in)
    assert (exit_code(fixed), len(fixed.checks[0].fixed)) == (0, 1)
    baseline = update_baseline(baseline, fixed)
    assert exit_code(gate("wrong_at_rank_3", baseline, version="1.2")) == 1
    assert exit_code(gate("wrong_at_rank_3", baseline, version="1.0")) == (fixed_in == "1.0")


@pytest.mark.parametrize("options", [{"version": "2.0"}, {"seed": 1}, {"seed": 2}], ids=str)
@pytest.mark.parametrize("function", ["wrong_at_rank_3", "refuses_rank_3", "aborts_at_rank_3", "no_float16"])
def test_another_version_or_seed_with_the_same_faults_passes(function, options):
    result = gate(function, baseline_of(function), **options)
    assert (exit_code(result), result.checks[0].fixed) == (0, ()), told(result.findings)


def test_a_broken_reproducer_does_not_make_a_fault_intermittent(monkeypatch):
    baseline = baseline_of("take")
    monkeypatch.setattr(confirm, "reproducer", lambda *arguments, **keywords: "undefined_name")
    assert exit_code(gate("take", baseline)) == 0
    result = gate("always_wrong", baseline)
    (finding,) = result.findings
    assert exit_code(result) == 1
    assert "NameError" in finding.script_error
    assert "now and then" not in finding.summary


@pytest.mark.parametrize("mode", ["eager", "sequence"])
def test_a_known_race_is_green_whether_or_not_it_shows(mode):
    baseline = baseline_of("races", nb.scatter_add)
    (entry,) = baseline.entries
    shows, hides = (gate(function, baseline, nb.scatter_add, mode) for function in ("races", "scatter_add"))
    assert [finding.known for finding in shows.findings if finding.verdict is Verdict.VIOLATION] == [True]
    assert (exit_code(hides), hides.checks[0].fixed) == (0, ())
    assert hides.checks[0].unreplayed == ({entry.id: RACE_NOT_SHOWN} if mode == "eager" else {})
    assert update_baseline(baseline, hides).entries == baseline.entries


def test_a_race_that_the_baseline_may_have_missed_is_reported_and_does_not_fail_the_gate():
    result = gate("races_seldom", baseline_of("scatter_add", nb.scatter_add), nb.scatter_add)
    assert [(f.rare, f.tolerated) for f in result.findings if f.verdict is Verdict.VIOLATION] == [(True, True)]
    assert (exit_code(result), result.checks[0].verdict) == (0, Verdict.VIOLATION)


@pytest.mark.parametrize(
    ("function", "options", "reason"),
    [("slow_at_rank_3", {"timeout": 0.5}, "no answer"), ("aborts_at_rank_3", {}, "SIGABRT")],
)
def test_a_witness_that_does_not_run_to_its_end_is_not_fixed(function, options, reason):
    (entry,) = baseline_of("wrong_at_rank_3").entries
    baseline = replace(baseline_of("wrong_at_rank_3"), entries=(replace(entry, reason="why", link="where"),))
    result = gate(function, baseline, **options)
    assert result.checks[0].fixed == ()
    assert reason in result.checks[0].unreplayed[entry.id]
    assert baseline.entries[0] in update_baseline(baseline, result).entries


def test_a_cut_short_check_is_marked_and_diff_concludes_nothing_from_it():
    whole, cut = first_run("wrong_from_2048"), gate("wrong_at_rank_3", None, budget=0.002)
    cut = replace(cut, findings=())
    assert not cut.complete
    assert cut.checks[0].cut_short
    assert not diff(whole, cut).fixes
    assert not diff(cut, whole).regressions
    assert gate("take", None, budget=0.002).checks[0].verdict is Verdict.INCONCLUSIVE


def test_ids_and_triggers_do_not_depend_on_the_cost_of_a_mode():
    planted = release("compiled_narrows_float64")
    cheap = {**COSTLY_MODES, "compiled": (replace(COSTLY_MODES["compiled"][0], cost=COSTLY_MODES["eager"][0].cost),)}
    (costly,) = first_run("compiled_narrows_float64", mode="compiled").findings
    (same,) = run(replace(planted, runner=replace(planted.runner, modes=cheap)), modes=("compiled",)).findings
    assert (same.id, same.witness.trigger) == (costly.id, costly.witness.trigger)
