"""The default profile finds each planted fault, once, and has nothing to say about a correct backend."""

import pytest
from planted_faults import FAULTS, VARIATIONS
from planted_runner import KERNELS, contract, target, told

from scattercheck.engine.plan import Key
from scattercheck.engine.session import Session
from scattercheck.oracles.rules import Operation
from scattercheck.reports.result import Verdict
from scattercheck.settings import Settings

CORRECT = {kernel.__name__: kernel for kernel in KERNELS}
# Two classes of input reach each of these, and from the outside nothing tells that from two faults.
TWO_ROADS = {
    "first_piece_wins": "duplicates within a piece, and across pieces",
    "zero_updates_are_skipped": "a zero, and False",
    "empty_segment_is_left_zero": "a segment that no id names, and no ids at all",
}


@pytest.fixture(scope="module")
def check():
    contracts = [contract(f"numpy_backend.{name}", kernel, name) for name, kernel in CORRECT.items()]
    contracts += [contract(f"planted_faults.{name}", f.kernel, name) for name, f in (FAULTS | VARIATIONS).items()]
    with Session([target(contracts)], Settings()) as session:
        yield lambda api: next(iter(session.run([Key("planted", api, "eager")])))


def test_the_faults_cover_every_operation_and_eager_kind():
    assert len(FAULTS) >= 40
    assert {KERNELS[fault.kernel][0] for fault in FAULTS.values()} == set(Operation)
    kinds = {"wrong-value", "wrong-shape", "wrong-dtype", "mutates-input", "rejects-valid", "accepts-invalid", "crash"}
    assert {fault.kind for fault in FAULTS.values()} == kinds


@pytest.mark.parametrize("name", [*CORRECT, *VARIATIONS])
def test_what_is_correct_raises_no_alarm(check, name):
    done = check(name)
    assert done.check.verdict is Verdict.CONFORMS, done.check.note + told(done.findings)
    assert done.check.cases > 100


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_one_confirmed_finding(check, name):
    done = check(name)
    assert done.findings, f"missed in {done.check.cases} cases. {done.check.note}"
    assert len(done.findings) <= 1 + (name in TWO_ROADS), told(done.findings)
    assert done.check.verdict is Verdict.VIOLATION
    assert {(f.kind, f.reproduced, f.attempts) for f in done.findings} == {(FAULTS[name].kind, 1, 1)}, told(
        done.findings
    )
