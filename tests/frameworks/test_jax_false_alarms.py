"""Readings of JAX's documentation that keep legal behaviour from being reported."""

import numpy as np
import pytest
from excuses import modes_excusing

from scattercheck.modes import mode_named
from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Stance
from scattercheck.runners.jax import RUNNER


def stance(api, mode="eager", **arguments):
    contract = RUNNER.contracts[api][0]
    return expect(contract.operation, mode_named(mode).rules(contract, "cpu"), Batch.of(**arguments)).stance


@pytest.mark.parametrize(
    "error",
    [
        "TracerBoolConversionError: Attempted boolean conversion of traced array with shape bool[].",
        "ConcretizationTypeError: Abstract tracer value encountered where concrete value is expected",
        "NonConcreteBooleanIndexError: Array boolean indices must be concrete; got bool[3]",
    ],
)
def test_a_shape_that_depends_on_traced_values_is_unsupported(error):
    assert modes_excusing(RUNNER, error) == {"compiled", "compiled-grad", "vmap"}


def test_a_refusal_of_shapes_is_not_a_missing_kernel():
    assert not modes_excusing(RUNNER, "ValueError: Incompatible shapes for broadcasting: (2,) and (3,)")


def test_place_may_refuse_to_repeat_nothing():
    assert stance("jax.numpy.place", x=np.ones(1), mask=np.zeros(1, bool), updates=np.ones(0)) is Stance.OPTIONAL


def test_a_smaller_window_need_not_be_refused():
    arguments = {"x": np.ones((2, 3)), "index": np.zeros((1, 1), np.int64), "updates": np.ones((1, 2))}
    assert stance("jax.lax.scatter_add", **arguments) is Stance.NOT_STATED


def test_a_clamped_read_has_no_promised_gradient():
    arguments = {"x": np.ones(2), "index0": np.array([5]), "key": (Name("index0"),)}
    assert stance("jax.Array.__getitem__", **arguments) is Stance.VALID
    assert stance("jax.Array.__getitem__", "grad", **arguments) is Stance.UNDEFINED


def test_values_that_are_wider_than_the_index_may_be_refused():
    arguments = {"x": np.ones((1, 2)), "index": np.zeros((1, 1), np.int64), "updates": np.ones((1, 2)), "axis": 0}
    assert stance("jax.numpy.put_along_axis", **arguments) is Stance.OPTIONAL


def test_segment_data_may_be_broadcast_to_the_ids():
    assert stance("jax.ops.segment_sum", x=np.ones(1), index=np.array([0, 1]), count=2) is Stance.NOT_STATED


def test_a_negative_index_would_break_the_promise_of_a_sorted_take():
    (contract,) = (each for each in RUNNER.contracts["jax.numpy.take"] if each.form == "sorted")
    batch = Batch.of(x=np.ones(3), index=np.array([-1, 0]), axis=0)
    assert expect(contract.operation, contract.rules, batch).stance is Stance.UNDEFINED
