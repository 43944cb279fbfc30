"""Readings of TensorFlow's documentation, and of its messages, that would otherwise raise a false alarm."""

from typing import Any

import numpy as np
import pytest
from excuses import modes_excusing

from scattercheck.contracts.contract import Contract
from scattercheck.modes import mode_named
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.operations import Expectation, expect
from scattercheck.oracles.rules import Condition, Stance
from scattercheck.runners.tensorflow import RUNNER


def contract(api: str, form: str | None = None) -> Contract:
    return next(found for found in RUNNER.contracts[api] if form in (None, found.form))


def expected(
    api: str, form: str | None = None, mode: str = "eager", device: str = "cpu", **arguments: Any
) -> Expectation:
    found = contract(api, form)
    return expect(found.operation, mode_named(mode).rules(found, device), Batch.of(**arguments))


def ones(*shape: int) -> Any:
    return np.ones(shape, np.float32)


def ids(values: Any) -> Any:
    return np.array(values, np.int32)


@pytest.mark.parametrize("api", ["tf.gather_nd", "tf.tensor_scatter_nd_add", "tf.Variable.scatter_nd_update"])
def test_n_d_ops_may_refuse_an_empty_tensor(api: str) -> None:
    found = expected(api, x=ones(1, 0), index=ids([[0]]), updates=ones(1, 0))
    assert (found.stance, found.condition) == (Stance.OPTIONAL, Condition.EMPTY)


def test_negative_batch_dims_is_not_left_to_choose_the_axis() -> None:
    assert "axis=" in contract("tf.gather", "batch_dims=-1").call


def test_a_bad_index_is_an_error_for_gather_except_under_xla() -> None:
    arguments = {"x": ones(2), "index": ids([2]), "axis": 0}
    assert expected("tf.gather", **arguments).stance is Stance.INVALID
    assert expected("tf.gather", mode="compiled", **arguments).stance is Stance.UNDEFINED


def test_the_error_policy_holds_under_xla() -> None:
    found = expected("tf.tensor_scatter_nd_add", "ERROR", "compiled", x=ones(2), index=ids([[2]]), updates=ones(1))
    assert found.stance is Stance.INVALID


def test_gather_reads_zero_for_a_bad_index_on_gpu() -> None:
    result = expected("tf.gather", device="cuda", x=ones(2), index=ids([2, 1]), axis=0).result
    assert result is not None
    assert result.value.tolist() == [0, 1]


def test_the_mean_of_unsorted_integer_segments_is_not_stated() -> None:
    found = expected("tf.math.unsorted_segment_mean", x=ids([1, 2]), index=ids([0, 0]), count=1)
    assert found.stance is Stance.NOT_STATED


def test_scatter_add_may_take_rank_0_updates() -> None:
    found = expected("tf.compat.v1.scatter_add", x=ones(2), index=ids([0]), updates=ones())
    assert found.stance is Stance.OPTIONAL


def test_compress_may_take_a_longer_mask() -> None:
    found = expected("tf.experimental.numpy.compress", x=ones(1), mask=np.array([True, False]), axis=0)
    assert found.stance is Stance.NOT_STATED


@pytest.mark.parametrize(
    ("message", "modes"),
    [
        (
            "InvalidArgumentError: params.shape[0] too large for int16 indexing: 32769 > 32767 [Op:GatherV2]",
            set(RUNNER.modes),
        ),
        (
            "NotFoundError: Could not find device for node: {{node SegmentMaxV2}} = SegmentMaxV2[T=DT_FLOAT]",
            set(RUNNER.modes),
        ),
        (
            "InvalidArgumentError: Detected unsupported operations when trying to compile graph __inference_run_8",
            {"compiled", "compiled-grad"},
        ),
        ("LookupError: gradient registry has no entry for: InplaceAdd", {"grad", "jvp", "compiled-grad"}),
        ("UnimplementedError: sliced l-value shape [2,2] does not match r-value shape [].", set(RUNNER.modes)),
        ("InvalidArgumentError: segment_ids[0] = 32767 is out of range [0, 0) [Op:UnsortedSegmentSum]", set()),
        ("InvalidArgumentError: PartialTensorShape: Incompatible shapes during merge: [1] vs. [2]", {"vmap"}),
        ("AttributeError: 'IndexedSlices' object has no attribute '_id'", set()),
    ],
)
def test_a_stated_limit_is_excused_in_its_own_modes(message: str, modes: set[str]) -> None:
    assert modes_excusing(RUNNER, message) == modes


def test_resource_gather_states_no_shapes_for_batch_dims() -> None:
    found = expected("tf.raw_ops.ResourceGather", "batch_dims", x=ones(1, 1), index=ids(0), batch_dims=1)
    assert (found.stance, found.condition) == (Stance.NOT_STATED, Condition.BAD_SHAPE)
