"""Outcomes of the real frameworks that the oracle once held against them."""

from fractions import Fraction

import numpy as np
import pytest

from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.derivative import Jacobian
from scattercheck.oracles.judge import Demands, Outcome, Tensor, judge
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules, Stance

DENORMAL = np.finfo(np.float32).tiny / 2


def floats(*values):
    return np.array(values, np.float32)


def test_a_python_scalar_may_be_flushed_as_it_is_narrowed():
    def stance(x):
        return expect(Operation.WHERE, Rules(), Batch.of(x=x, mask=np.array([True]), value=float(DENORMAL))).stance

    assert stance(floats(1)) is Stance.UNDEFINED
    assert stance(np.ones(1)) is Stance.VALID


def test_a_denormal_divisor_may_be_refused_as_zero():
    batch = Batch.of(x=floats(1), index=np.array([0]), updates=floats(DENORMAL))
    assert expect(Operation.SCATTER_SLICES, Rules(reducer=Reducer.DIV), batch).stance is Stance.OPTIONAL


def test_a_bad_index_beside_an_empty_slice_need_not_raise():
    def stance(part):
        batch = Batch.of(x=np.ones((1, 1), np.float32), key=([-2], part), value=9.0)
        return expect(Operation.SUBSCRIPT_WRITE, Rules(negative=Index.WRAPS), batch).stance

    assert stance(slice(None, -1)) is Stance.UNDEFINED
    assert stance(slice(None)) is Stance.INVALID


def test_the_tangent_of_a_loser_may_cancel_with_a_rounding_error():
    batch = Batch.of(x=floats(49), index=np.zeros(3, np.int64), value=9.0)
    result = expect(Operation.SCATTER_SLICES, Rules(reducer=Reducer.MIN), batch).result
    admissible = Jacobian.of(result, result.value).push_forward(floats(-2, 0))
    assert admissible.admits(floats(1.19e-7)).all()
    assert not admissible.admits(floats(1e-4)).any()


def test_the_rounding_of_a_loser_grows_with_the_number_of_updates():
    batch = Batch.of(x=floats(49), index=np.zeros(600, np.int64), value=9.0)
    result = expect(Operation.SCATTER_SLICES, Rules(reducer=Reducer.MIN), batch).result
    of_x = Jacobian.of(result, result.value).pull_back(floats(1)).between(0, 1)
    assert of_x.admits(floats(8.9e-7)).all()
    assert not of_x.admits(floats(1e-3)).any()


def test_indices_that_do_not_fit_a_mask_that_selects_nothing_need_not_raise():
    batch = Batch.of(x=np.ones((2, 1), np.float32), mask1=np.array([False]), key=([1, 0], Name("mask1")), value=9.0)
    rules = Rules().valid(Condition.BROADCAST_INDEX)
    assert expect(Operation.SUBSCRIPT_WRITE, rules, batch).stance is Stance.UNDEFINED


def test_a_scaled_double_may_be_added_without_rounding_the_product():
    x, updates = np.array([-1.805147413216547]), np.array([0.6014728979135137])
    batch = Batch.of(x=x, index=np.array([0]), updates=updates, alpha=3)
    admissible = expect(Operation.SCATTER_SLICES, Rules(reducer=Reducer.ADD), batch).result.admissible
    fused = float(Fraction(x[0]) + 3 * Fraction(updates[0]))
    assert fused != x[0] + 3 * updates[0]
    assert admissible.admits(np.array([fused])).all()
    assert not admissible.admits(np.array([fused + 1e-14])).any()


@pytest.mark.parametrize(("accepted", "kinds"), [(0, []), (1, ["accepts-invalid"])])
def test_each_call_of_a_batch_has_its_own_mask_that_may_select_nothing(accepted, kinds):
    arrays = {"x": np.ones((2, 1, 1), np.float32), "mask0": np.array([[False], [True]]), "index1": np.full((2, 1), 7)}
    batch = Batch(2, arrays, {"key": (Name("mask0"), Name("index1")), "value": 9.0})
    demands = Demands(expect(Operation.SUBSCRIPT_WRITE, Rules().valid(Condition.BROADCAST_INDEX), batch), arrays)
    returned = Outcome(accepted, 1, None, [Tensor("float32", (1, 1), floats(1).tobytes())], [])
    raised = Outcome(1 - accepted, 1, "IndexError", [], [])
    assert [failure.kind for failure in judge(demands, [returned, raised])] == kinds


def test_a_zero_divisor_may_be_refused_though_it_lands_nowhere():
    batch = Batch.of(x=floats(1), index=np.zeros(0, np.int64), updates=np.zeros((), np.float32))
    rules = Rules(reducer=Reducer.DIV).valid(Condition.SCALAR_UPDATES, Condition.EMPTY)
    assert expect(Operation.SCATTER_SLICES, rules, batch).stance is Stance.OPTIONAL


def test_an_empty_result_may_be_refused_where_an_empty_input_may():
    batch = Batch.of(index=np.array([[0]]), updates=floats(1), shape=(0,))
    rules = Rules(reducer=Reducer.ADD, out_of_range=Index.DROPS).optional(Condition.EMPTY)
    assert expect(Operation.SCATTER_ND, rules, batch).stance is Stance.OPTIONAL


@pytest.mark.parametrize(("part", "stance"), [(slice(1, 1), Stance.UNDEFINED), (slice(None), Stance.INVALID)])
def test_updates_that_do_not_fit_need_not_raise_where_nothing_is_selected(part, stance):
    batch = Batch.of(x=np.ones((3, 1), np.float32), key=(slice(None), part), updates=np.ones((2, 0), np.float32))
    assert expect(Operation.SUBSCRIPT_WRITE, Rules(), batch).stance is stance
