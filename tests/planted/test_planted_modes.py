"""Faults that only a mode, earlier calls or threads bring out."""

import subprocess
import sys

import numpy_backend as nb
import planted_modes
import pytest
from planted_runner import ENVIRONMENT, contract, target, told

from scattercheck.engine.plan.checks import Key
from scattercheck.engine.session import Session
from scattercheck.modes import MODES
from scattercheck.modes.variant import NOT_COMPILED
from scattercheck.reports.result import Verdict
from scattercheck.settings import Settings

SOUND = [
    *(("take", mode) for mode in MODES),
    ("scatter", "grad"),
    ("scatter_mul", "grad"),
    ("scatter_mul", "jvp"),
    ("segment_max", "grad"),
    ("masked_fill", "vmap"),
    ("holds_its_lock", "sequence"),
    # A fault belongs to its own mode, and no other reports it.
    ("bounds_check_is_compiled_away", "eager"),
    ("compiled_backward_overwrites_duplicates", "grad"),
]
FAULTY = [
    ("bounds_check_is_compiled_away", "compiled", "accepts-invalid"),
    ("bounds_check_is_compiled_away", "graph", "accepts-invalid"),
    ("recorded_call_checks_no_index", "grad", "accepts-invalid"),
    ("only_the_last_example_is_checked", "vmap", "accepts-invalid"),
    ("lowering_lacks_a_rank", "graph", "rejects-valid"),
    ("fusion_narrows_float64", "compiled", "wrong-value"),
    ("fusion_narrows_float64", "session", "wrong-value"),
    ("backward_overwrites_duplicates", "grad", "wrong-gradient"),
    ("backward_drops_negative_indices", "grad", "wrong-gradient"),
    ("backward_rejects_an_empty_index", "grad", "rejects-valid"),
    ("conjugate_is_missing", "grad", "wrong-gradient"),
    ("each_tie_gets_the_whole_gradient", "grad", "wrong-gradient"),
    ("overwritten_updates_get_a_gradient", "grad", "wrong-gradient"),
    ("compiled_backward_overwrites_duplicates", "compiled-grad", "wrong-gradient"),
    ("zero_factor_has_no_tangent", "jvp", "wrong-gradient"),
    ("mapped_axis_is_assumed_first", "vmap", "wrong-value"),
    ("unmapped_input_unmaps_the_mask", "vmap", "wrong-value"),
    ("order_varies_between_calls", "sequence", "nondeterministic"),
    ("reads_before_it_takes_the_lock", "sequence", "wrong-value"),
]
FUNCTIONS = {
    "keeps_the_strides_of_a_higher_rank": nb.scatter,
    "error_flag_is_not_cleared": nb.take,
    "loses_an_update_now_and_then": nb.scatter_add,
    "order_varies_between_calls": nb.scatter_add,
    "holds_its_lock": nb.rows_add_,
    "reads_before_it_takes_the_lock": nb.rows_add_,
    "wrong_in_float16": nb.take,
}


@pytest.fixture(scope="module")
def check():
    operators = {name: o.kernel for name, o in vars(planted_modes).items() if isinstance(o, planted_modes.Operator)}
    contracts = [
        contract(f"planted_modes.{name}", kernel, name, locks=kernel is nb.rows_add_)
        for name, kernel in (operators | FUNCTIONS).items()
    ]
    with Session([target(contracts)], Settings()) as quick, Session([target(contracts)], Settings(profile="ci")) as ci:
        yield lambda api, mode: next(iter((quick if mode == "eager" else ci).run([Key("planted", api, mode)])))


def only_finding(done, kind):
    assert [finding.kind for finding in done.findings] == [kind], done.check.note + told(done.findings)
    (finding,) = done.findings
    assert finding.verdict is Verdict.VIOLATION
    assert finding.reproduced > 0, told(done.findings)
    return finding


def exit_code(script):
    return subprocess.run([sys.executable, "-c", script], env=ENVIRONMENT, capture_output=True, timeout=120).returncode


@pytest.mark.parametrize(("api", "mode"), SOUND)
def test_a_sound_mode_raises_no_alarm(check, api, mode):
    done = check(api, mode)
    assert done.check.verdict is Verdict.CONFORMS, done.check.note + told(done.findings)
    assert done.check.cases > 20


@pytest.mark.parametrize(
    ("api", "mode", "reference"),
    [("backward_overwrites_duplicates", "compiled-grad", "grad"), ("wrong_in_float16", "sequence", "eager")],
)
def test_a_mode_that_fails_only_as_its_reference_does_has_no_finding_and_does_not_conform(check, api, mode, reference):
    done = check(api, mode)
    assert (done.check.verdict, done.findings) == (Verdict.INCONCLUSIVE, ())
    assert f"also in the mode {reference}" in done.check.note
    assert done.check.excused["the call fails in the reference mode too"] > 0


@pytest.mark.parametrize(("api", "mode", "kind"), FAULTY)
def test_a_fault_of_a_mode_is_one_confirmed_finding(check, api, mode, kind):
    only_finding(check(api, mode), kind)


def test_a_mode_that_silently_does_not_compile_is_an_error_and_no_pass(check):
    done = check("falls_back_to_eager", "compiled")
    assert (done.check.verdict, done.check.note) == (Verdict.ERROR, NOT_COMPILED)


@pytest.mark.parametrize(
    ("api", "mode", "repaired"),
    [("keeps_the_strides_of_a_higher_rank", "eager", "scatter"), ("error_flag_is_not_cleared", "eager", "take")],
)
def test_a_fault_that_needs_an_earlier_call_has_just_that_call_in_its_reproducer(check, api, mode, repaired):
    finding = only_finding(check(api, mode), "wrong-value")
    assert len(finding.witness.steps) == 2
    assert finding.script.count(f"planted_modes.{api}(") == 2, finding.script
    assert exit_code(finding.script) == 1
    assert exit_code(finding.script.replace(f"planted_modes.{api}(", f"numpy_backend.{repaired}(")) == 0


def test_the_sequence_mode_finds_what_an_invalid_call_leaves_behind(check):
    finding = only_finding(check("error_flag_is_not_cleared", "sequence"), "wrong-value")
    assert len(finding.witness.steps) == 2


def test_an_intermittent_fault_says_how_often_it_reproduces(check):
    finding = only_finding(check("loses_an_update_now_and_then", "eager"), "wrong-value")
    assert finding.witness.rounds > 1, told([finding])
    assert finding.attempts > 1
