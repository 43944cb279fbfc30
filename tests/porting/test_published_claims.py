"""The published examples and claims, on the oracle and on the real frameworks."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Condition, Reducer, Stance
from scattercheck.porting.claims import STATEMENTS, check_claims
from scattercheck.porting.probes import Agrees, Prints, Side, Statement
from scattercheck.porting.sides import framework_of
from scattercheck.porting.write_ups import WRITE_UPS
from scattercheck.reports.result import Standing
from scattercheck.reports.store import read_result
from scattercheck.runners.registry import runners
from scattercheck.strategies.published import EXAMPLES

PRINTS = [probe for statement in WRITE_UPS for probe in statement.probes if isinstance(probe, Prints)]


@pytest.fixture(scope="module")
def claims(session):
    return {claim.id: claim for claim in check_claims(session, 0)}


def check(session, *probes):
    (claim,) = check_claims(session, 0, [Statement("made-up", "", "", "", probes)])
    return claim


def test_every_example_is_checked_against_what_was_printed():
    assert {probe.example for probe in PRINTS} == set(EXAMPLES)


@pytest.mark.parametrize("probe", PRINTS, ids=lambda probe: f"{probe.side.api}: {probe.example}")
def test_the_oracle_admits_what_was_printed(probe):
    forms = runners()[framework_of(probe.side.api)].contracts[probe.side.api]
    contract = next(form for form in forms if form.rules.reducer in probe.side.reducers)
    # The integer mask is the one change that leaves the printed result alone.
    changes = {name: value for name, value in probe.changes.items() if name != "mask"}
    found = expect(contract.operation, contract.rules, Batch.of(**{**EXAMPLES[probe.example].arguments, **changes}))
    if probe.printed is None:
        assert found.stance in (Stance.INVALID, Stance.NOT_STATED)
    else:
        printed = np.asarray(probe.printed).astype(found.result.dtype)
        assert printed.shape == found.result.shape
        assert found.result.admissible.admits(printed.ravel()).all()
        assert not found.result.admissible.admits(printed.ravel() + 1).any()


def test_all_pages_and_rows_are_there():
    kinds = Counter(statement.id.partition("/")[0] for statement in STATEMENTS)
    assert [kinds[kind] for kind in ("page", "master", "r2.4.10", "r2.1", "r2.0")] == [7, 15, 19, 19, 2]
    assert len({statement.id for statement in STATEMENTS}) == len(STATEMENTS)


def test_the_write_ups_hold_but_for_the_integer_mask(claims):
    others = {s.id: claims[s.id].standing for s in WRITE_UPS if claims[s.id].standing is not Standing.HOLDS}
    assert others == {"masked_scatter/integer-mask": Standing.CONTRADICTED}
    assert "boolean" in claims["masked_scatter/integer-mask"].sides[0].outcome.text


def test_each_claim_carries_its_evidence(claims):
    for claim in claims.values():
        assert claim.source and claim.about and claim.note
        assert claim.cases > 0 or claim.standing is Standing.UNTESTABLE
        assert bool(claim.sides) == bool(claim.inputs) == (claim.standing is Standing.CONTRADICTED)


def test_mint_scatter_fails_where_the_index_is_smaller_than_the_source(claims):
    claim = claims["master/torch.scatter"]
    assert {grid.name: grid.shape for grid in claim.inputs} == {"x": (1,), "index": (1,), "updates": (2,)}
    torch, mindspore = claim.sides
    assert torch.admissible and torch.outcome.grid is not None
    assert not mindspore.admissible and "Error" in mindspore.outcome.text


@pytest.mark.parametrize("name", ["page/masked_scatter", "page/take", "page/ScatterNdAdd", "master/torch.nonzero"])
def test_true_claims_hold(claims, name):
    assert claims[name].standing is Standing.HOLDS
    assert claims[name].cases >= 30


def test_an_invalid_call_of_the_origin_contradicts_nothing(claims):
    """PyTorch refuses a negative index, which mint.gather takes."""
    assert claims["master/torch.gather"].standing is Standing.HOLDS


def test_a_changed_input_contradicts(claims):
    assert "changes its argument x" in claims["r2.4.10/torch.Tensor.index_add"].note


def test_a_missing_kernel_is_untestable(claims):
    claim = claims["master/torch.scatter_add"]
    assert claim.standing is Standing.UNTESTABLE
    assert "mindspore.mint.scatter_add does not run on cpu" in claim.note


@pytest.mark.parametrize(
    "probe",
    [
        # It differs only where indices repeat.
        Agrees(
            Side("tf.tensor_scatter_nd_add"),
            Side("torch.recipe.scatter_nd", call="x.index_put(index.unbind(-1), x[index.unbind(-1)] + updates)"),
        ),
        Agrees(Side("torch.masked_select"), Side("mindspore.ops.masked_select"), refuses=Condition.BROADCAST_MASK),
        Prints(Side("torch.index_put", (Reducer.ADD,)), "tensor_scatter_add as index_put", np.zeros((1, 2, 3, 4))),
        Prints(Side("tf.tensor_scatter_nd_add"), "tensor_scatter_add", None),
    ],
)
def test_a_false_claim_is_contradicted(session, probe):
    assert check(session, probe).standing is Standing.CONTRADICTED


def test_a_fault_that_needs_earlier_calls_is_no_counterexample(session):
    worn = "torch.calls = getattr(torch, 'calls', 0) + 1\n"
    worn += "torch.masked_select(x, mask) if torch.calls < 9 else x.new_zeros(99)"
    claim = check(session, Agrees(Side("mindspore.ops.masked_select"), Side("torch.masked_select", call=worn)))
    assert claim.standing is Standing.HOLDS
    assert "fresh process" in claim.note


def test_the_command_prints_and_reports(target, tmp_path):
    command = [sys.executable, "-m", "scattercheck", "claims", "--target", f"torch@{target('torch').python}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "The run has no mindspore target." in done.stdout
    result = read_result(tmp_path / "scattercheck-report" / "result.json")
    assert {claim.standing for claim in result.claims} == set(Standing)
    assert "published claims contradicted" in (tmp_path / "scattercheck-report" / "report.html").read_text()
