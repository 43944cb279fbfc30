"""The default profile finds each planted fault, once, and has nothing to say about a correct backend."""

import pytest
from planted_faults import FAULTS, VARIATIONS
from planted_runner import KERNELS, contract, target, told

from scattercheck.engine.plan.checks import Key
from scattercheck.engine.session import Session
from scattercheck.oracles import dtype_names
from scattercheck.oracles.rules import Operation
from scattercheck.reports.result import Verdict
from scattercheck.settings import Settings

CORRECT = {kernel.__name__: kernel for kernel in KERNELS}
PROMISES = {"documented_dtype_is_not_registered": dtype_names.ALL}


@pytest.fixture(scope="module")
def check():
    contracts = [contract(f"numpy_backend.{name}", kernel, name) for name, kernel in CORRECT.items()]
    contracts += [
        contract(f"planted_faults.{name}", fault.kernel, name, dtypes=PROMISES.get(name, ()))
        for name, fault in (FAULTS | VARIATIONS).items()
    ]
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
    assert len(done.findings) == 1, told(done.findings)
    assert done.check.verdict is Verdict.VIOLATION
    assert {(f.kind, f.reproduced, f.attempts) for f in done.findings} == {(FAULTS[name].kind, 1, 1)}, told(
        done.findings
    )
