"""Calls that MindSpore's documentation excuses, and errors that only say that something is not implemented."""

from typing import Any

import numpy as np
import pytest
from excuses import modes_excusing

from scattercheck.modes import mode_named
from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import KeyPart, Stance
from scattercheck.runners.mindspore import RUNNER

OPEN = (Stance.NOT_STATED, Stance.UNDEFINED)


def stance(api: str, mode: str = "eager", **arguments: Any) -> Stance:
    contract = RUNNER.contracts[f"mindspore.{api}"][0]
    return expect(contract.operation, mode_named(mode).rules(contract, "cpu"), Batch.of(**arguments)).stance


def floats(values: Any) -> Any:
    return np.array(values, np.float32)


def indices(values: Any) -> Any:
    return np.array(values, np.int32)


@pytest.mark.parametrize("api", ["ops.diagonal_scatter", "Tensor.diagonal_scatter"])
def test_diagonal_scatter_excuses_infinity_but_not_nan(api: str) -> None:
    rest = {"updates": floats([2]), "offset": 0, "axis": 0, "axis2": 1}
    assert stance(api, x=floats([[np.inf]]), **rest) in OPEN
    assert stance(api, x=floats([[np.nan]]), **rest) is Stance.VALID


@pytest.mark.parametrize("api", ["ops.gather_nd", "ops.EmbeddingLookup"])
def test_nothing_is_said_of_an_index_of_rank_0(api: str) -> None:
    assert stance(api, x=floats([[1]]), index=indices(0)) in OPEN
    assert stance(api, x=floats([[1]]), index=indices([0])) is Stance.VALID


def test_complex_segment_mean_has_a_result_but_no_gradient() -> None:
    arguments = {"x": np.array([1 + 1j], np.complex64), "index": indices([0])}
    assert stance("ops.SegmentMean", **arguments) is Stance.VALID
    assert stance("ops.SegmentMean", "grad", **arguments) in OPEN


def test_scatter_takes_a_larger_source_only_in_the_forward_pass() -> None:
    arguments = {"x": floats([1]), "axis": 0, "index": indices([0]), "updates": floats([2, 3])}
    assert stance("mint.scatter", **arguments) is Stance.VALID
    assert stance("mint.scatter", "grad", **arguments) in OPEN


def test_only_the_function_form_of_tensor_scatter_mul_promises_to_skip_a_bad_index() -> None:
    arguments = {"x": floats([1]), "index": indices([[1]]), "updates": floats([2])}
    assert stance("ops.tensor_scatter_mul", **arguments) is Stance.VALID
    assert stance("Tensor.scatter_mul", **arguments) is Stance.INVALID


def test_a_graph_may_refuse_a_negative_entry_of_an_index_tensor() -> None:
    arguments = {"x": floats([1, 2]), "key": (Name("index0"),), "index0": indices([-1])}
    assert stance("Tensor.__getitem__", "graph", **arguments) in OPEN
    assert stance("Tensor.__getitem__", "grad", **arguments) is Stance.VALID


@pytest.mark.parametrize("mode", RUNNER.modes)
def test_true_may_stand_in_the_key_of_an_assignment_but_not_of_an_augmented_one(mode: str) -> None:
    contracts = RUNNER.contracts["mindspore.Tensor.__setitem__"]
    forms = {each.form for each in contracts if KeyPart.TRUE in mode_named(mode).rules(each, "cpu").key_parts}
    assert forms == {"tensor", "scalar"}


def test_fill_diagonal_does_not_promise_to_take_an_integer_value() -> None:
    (contract,) = RUNNER.contracts["mindspore.Tensor.fill_diagonal"]
    assert all(np.dtype(name).kind == "f" for name in contract.dtypes)


@pytest.mark.parametrize(
    ("message", "modes"),
    [
        ("RuntimeError: The kernel ScatterAddExt unregistered.", set(RUNNER.modes)),
        ("TypeError: Select CPU operator[StridedSliceGrad] fail! Unsupported data type!", set(RUNNER.modes)),
        ("ValueError: should not come here for fill_diagonal method.", set(RUNNER.modes)),
        ("RuntimeError: There is no branch to go function tensor_put_!", set(RUNNER.modes)),
        ("RuntimeError: Illegal primitive ScatterAdd's bprop not defined", {"grad", "jvp"}),
        (
            "TypeError: For 'UnsortedSegmentProd', complex number is not supported for gradient currently.",
            {"grad", "jvp"},
        ),
        (
            "RuntimeError: Default/ScatterNdAdd-op107 is an inplace op and does not support view input.",
            set(RUNNER.modes),
        ),
        ("ValueError: The shape of sense must not be dynamic shape.", {"jvp"}),
        ("TypeError: For 'Mul', gradient not support for complex type currently.", {"grad", "jvp"}),
        ("ValueError: For operator NonZero, all axis should be none, but got [0]", {"vmap"}),
        ("RuntimeError: For 'BroadcastTo', the dimension of target shape 'shape' must be at most 8. But got", {"vmap"}),
        ("ValueError: vmap currently not support the side effect op: SelectExtView.", {"vmap"}),
        ("ValueError: The source axis of `mask` in `P.MaskedSelect` must be None, but got 0.", {"vmap"}),
        ("ValueError: The batch dimension of 'indices' in 'IndexAdd' must be None, but got 0.", {"vmap"}),
    ],
)
def test_a_stated_limit_is_excused_in_its_own_modes(message: str, modes: set[str]) -> None:
    assert modes_excusing(RUNNER, message) == modes


@pytest.mark.parametrize(
    "message",
    [
        "RuntimeError: For 'InplaceCopy, an unexpected kernel has been launched",
        "RuntimeError: For 'UnsortedSegmentSum', loop_size_ should be greater than 0",
        'RuntimeError: Bprop "GatherDGradV2" encounter a problem: [The pointer[value] is null.',
    ],
)
def test_an_internal_error_is_not_excused(message: str) -> None:
    assert not modes_excusing(RUNNER, message)


def test_take_with_an_index_alone_promises_no_error_past_the_end() -> None:
    (contract,) = (each for each in RUNNER.contracts["mindspore.Tensor.take"] if each.form == "index")
    batch = Batch.of(x=floats([1]), index=np.array([1], np.int64))
    assert expect(contract.operation, contract.rules, batch).stance in OPEN


@pytest.mark.parametrize(("size", "modes"), [(1 << 28, {"vmap"}), (1 << 40, set())])
def test_a_full_memory_pool_is_excused_but_not_a_huge_tensor(size: int, modes: set[str]) -> None:
    message = f"RuntimeError: Memory isn't enough and alloc failed, kernel name: BroadcastTo-op5, alloc size: {size}B."
    assert modes_excusing(RUNNER, message) == modes
