"""Options that the second oracle has no arithmetic for, against values worked out by hand or by Python's numbers."""

import operator
from itertools import product

import numpy as np
import pytest
from sample_forms import FORMS

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.derivative import Jacobian
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules, Stance, Vacant
from scattercheck.strategies.sketch import RESHAPED
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import build

BAGS = Rules(reducer=Reducer.ADD, include_self=False, vacant=Vacant.ZERO)
TABLE = np.array([[1.0], [10.0], [100.0]])
PYTHON = {Reducer.POW: operator.pow, Reducer.MOD: operator.mod, Reducer.FLOOR_DIV: operator.floordiv}


def result_of(operation, rules, **arguments):
    return expect(operation, rules, Batch.of(**arguments)).result


def assert_is_only(admissible, due):
    due = np.array(due, float)
    assert admissible.admits(due).all()
    assert not admissible.admits(due + 1e-6 * (1 + abs(due))).any()


def gradient(result, weights):
    return Jacobian.of(result, result.value).pull_back(np.array(weights, float))


def test_a_weighted_bag_leaves_out_its_padding_and_has_a_gradient_for_each_factor():
    arguments = {"index": np.array([0, 1, 2, 2]), "starts": np.array([0, 3, 3]), "x_weights": np.arange(2.0, 6)}
    result = result_of(Operation.EMBEDDING_BAG, BAGS, x=TABLE, padding=1, **arguments)
    assert_is_only(result.admissible, [402, 0, 500])
    assert_is_only(gradient(result, [1, 7, -1]).between(0, 7), [2, 0, 4 - 5, 1, 0, 100, -100])


@pytest.mark.parametrize(
    ("rules", "options", "due"),
    [(Rules(), {"padding": -1}, [2, 0, 0]), (Rules(by_frequency=True), {}, [2, 0, 2.5])],
    ids=["padding", "by frequency"],
)
def test_an_embedding_damps_its_gradient_and_not_its_result(rules, options, due):
    result = result_of(Operation.GATHER_SLICES, rules, x=TABLE, index=np.array([2, 0, 2]), **options)
    assert_is_only(result.admissible, [100, 1, 100])
    assert_is_only(gradient(result, [1, 2, 4]), due)


def test_a_limit_on_the_norm_shortens_only_longer_rows():
    x = np.array([[6.0, -8.0], [0.3, 0.4]])
    result = result_of(Operation.GATHER_SLICES, Rules(), x=x, index=np.array([1, 0]), max_norm=5.0)
    assert_is_only(result.admissible, [0.3, 0.4, 3, -4])


@pytest.mark.parametrize(("propagates", "admitted"), [(True, False), (False, True)])
def test_a_minimum_may_ignore_nan_only_if_nothing_is_documented(propagates, admitted):
    rules = Rules(reducer=Reducer.MIN, propagates_nan=propagates)
    result = result_of(Operation.SCATTER_SLICES, rules, x=np.ones(1), index=np.array([0]), updates=np.array([np.nan]))
    assert result.admissible.admits(np.array([np.nan])).all()
    assert result.admissible.admits(np.ones(1)).all() == admitted


@pytest.mark.parametrize(("policy", "stance"), [(Index.DROPS, Stance.VALID), (Index.CLAMPS, Stance.UNDEFINED)])
def test_an_index_into_an_empty_axis_can_be_dropped_but_not_clamped(policy, stance):
    batch = Batch.of(x=np.zeros(0), index=np.array([0]), fill=9.0)
    assert expect(Operation.GATHER_SLICES, Rules(out_of_range=policy), batch).stance is stance


def applied(reducer, left, right, dtype):
    rules, index = Rules(reducer=reducer, buffered=True), np.arange(len(left))
    return result_of(
        Operation.SCATTER_SLICES, rules, x=np.array(left, dtype), index=index, updates=np.array(right, dtype)
    )


@pytest.mark.parametrize(("reducer", "dtype"), list(product(PYTHON, ("int16", "float32", "float64"))))
def test_an_operator_gives_what_python_does(reducer, dtype):
    pairs = list(product((-7, -6, 1, 2, 9), (1, 2, 3) if reducer is Reducer.POW else (-3, -1, 2, 4)))
    result, due = (
        applied(reducer, *zip(*pairs, strict=True), dtype),
        np.array([PYTHON[reducer](*p) for p in pairs], dtype),
    )
    assert result.admissible.admits(due).all()
    assert not result.admissible.admits(due + 1).any()


@pytest.mark.parametrize("reducer", PYTHON)
def test_the_gradient_of_an_operator_is_its_finite_difference(reducer):
    left, right, step = np.array([7.3, 0.6, 2.5]), np.array([2.1, -1.7, 0.3]), 1e-6
    slopes = [
        (PYTHON[reducer](left + a, right + b) - PYTHON[reducer](left - a, right - b)) / (2 * step)
        for a, b in ((step, 0), (0, step))
    ]
    found = gradient(applied(reducer, left, right, "float64"), [1, 1, 1])
    np.testing.assert_allclose(found.centre, np.concatenate(slopes), rtol=1e-6, atol=1e-8)
    assert found.radius.max() < 1e-9


def test_every_power_that_lands_on_an_element_is_applied():
    arguments = {"x": np.array([2.0, 5.0]), "index": np.array([0, 0]), "updates": np.array([2.0, 3.0])}
    assert_is_only(result_of(Operation.SCATTER_SLICES, Rules(reducer=Reducer.POW), **arguments).admissible, [64, 5])


def test_a_floor_quotient_is_open_where_rounding_may_cross_a_step():
    result = applied(Reducer.FLOOR_DIV, [1.0], [0.1], "float64")
    assert all(result.admissible.admits(np.array([quotient])).all() for quotient in (9.0, 10.0))


def test_the_general_change_of_shape_leaves_indices_without_a_bag():
    space = Space(forms=(FORMS["embedding_bag, starts"],))
    pins = {"dtype": "float64", "flaw": RESHAPED, "changed argument": "starts", "change": "axis emptied"}
    batch = build(space, pins).fill(0, 1)
    assert (batch.arrays["index"].size, batch.arrays["starts"].size) == (1, 0)
    assert expect(Operation.EMBEDDING_BAG, BAGS, batch).condition is Condition.BAD_LENGTHS
