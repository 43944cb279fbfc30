"""What PyTorch documents, or refuses by design, must not come out as a violation."""

from typing import Any

import numpy as np
import pytest
from excuses import modes_excusing

from scattercheck.modes import mode_named
from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Stance
from scattercheck.runners.torch import RUNNER

X = np.array([1, 2, 3], np.float32)
PAIR = np.array([4, 5], np.float32)
REPEATED = np.array([0, 0])


def stance(api: str, mode: str, form: str = "", **arguments: Any) -> Stance:
    (contract,) = (contract for contract in RUNNER.contracts[api] if contract.form == form)
    return expect(contract.operation, mode_named(mode).rules(contract, "cpu"), Batch.of(**arguments)).stance


@pytest.mark.parametrize(
    "api", ["torch.scatter", "torch.Tensor.scatter_", "torch.index_copy", "torch.Tensor.index_copy_"]
)
@pytest.mark.parametrize("mode", ["grad", "jvp", "compiled-grad"])
def test_competing_overwrites_have_a_result_but_no_derivative(api: str, mode: str) -> None:
    arguments = {"x": X, "axis": 0, "index": REPEATED, "updates": PAIR}
    assert stance(api, "eager", **arguments) is Stance.VALID
    assert stance(api, mode, **arguments) is Stance.UNDEFINED


def test_duplicates_that_add_up_keep_their_derivative() -> None:
    assert stance("torch.scatter_add", "grad", x=X, axis=0, index=REPEATED, updates=PAIR) is Stance.VALID


def test_backward_of_scatter_needs_a_source_of_the_shape_of_the_index() -> None:
    arguments = {"x": X, "axis": 0, "index": np.array([1]), "updates": PAIR}
    assert stance("torch.scatter_add", "eager", **arguments) is Stance.VALID
    assert stance("torch.scatter_add", "grad", **arguments) is Stance.UNDEFINED


def test_index_put_defines_duplicates_only_with_accumulate() -> None:
    arguments = {"x": X, "indices": (Name("index0"),), "index0": REPEATED, "updates": PAIR}
    assert stance("torch.index_put", "eager", **arguments) is Stance.UNDEFINED
    assert stance("torch.index_put", "eager", "accumulate", **arguments) is Stance.VALID


def test_a_rank_0_source_may_stand_for_one_slice() -> None:
    arguments = {"x": X, "axis": 0, "index": np.array([1])}
    assert stance("torch.index_copy", "eager", updates=np.array(4, np.float32), **arguments) is Stance.NOT_STATED
    assert stance("torch.index_copy", "eager", updates=PAIR, **arguments) is Stance.INVALID


def test_compiled_programs_live_in_a_module_that_dynamo_can_import() -> None:
    assert all(variant.needs_file for mode in ("compiled", "compiled-grad") for variant in RUNNER.modes[mode])


def test_a_uint8_subscript_may_be_read_as_a_mask() -> None:
    index = np.array([1, 0, 1], np.uint8)
    assert stance("torch.Tensor.__getitem__", "eager", x=X, key=(Name("index0"),), index0=index) is Stance.NOT_STATED


def test_a_negative_step_may_be_refused() -> None:
    assert stance("torch.Tensor.__getitem__", "eager", x=X, key=(slice(None, None, -1),)) is Stance.OPTIONAL


def test_only_the_copying_masked_scatter_may_broadcast_its_input() -> None:
    arguments = {"x": X, "mask": np.eye(2, 3, dtype=bool), "updates": PAIR}
    assert stance("torch.Tensor.masked_scatter", "eager", **arguments) is Stance.VALID
    assert stance("torch.Tensor.masked_scatter_", "eager", **arguments) is Stance.INVALID


def test_offsets_need_not_cover_the_axis() -> None:
    part = np.array([0, 2])
    assert stance("torch.segment_reduce", "eager", "sum, offsets", x=X, axis=0, offsets=part) is Stance.NOT_STATED
    assert stance("torch.segment_reduce", "eager", "sum, lengths", x=X, axis=0, lengths=part) is Stance.INVALID


@pytest.mark.parametrize(
    ("message", "modes"),
    [
        (
            "RuntimeError: vmap: Attempted to vmap over `mask` in torch.masked_select(self, mask) "
            "We cannot support this",
            {"vmap"},
        ),
        ("RuntimeError: vmap: We do not support batching operators that can support dynamic shape.", {"vmap"}),
        (
            "InductorError: RuntimeError: Promotion for uint16, uint32, uint64 types is not supported, attempted to",
            set(RUNNER.modes),
        ),
        (
            "RuntimeError: slice_scatter does not support automatic differentiation for outputs with complex dtype.",
            {"grad", "jvp", "compiled-grad"},
        ),
        ("NotImplementedError: Trying to use forward AD with index_reduce that does not support it", set(RUNNER.modes)),
    ],
)
def test_a_stated_limit_is_excused_in_its_own_modes(message: str, modes: set[str]) -> None:
    assert modes_excusing(RUNNER, message) == modes


@pytest.mark.parametrize(
    "message",
    [
        "IndexError: index_fill_(): Expected dtype int64 for index.",
        "RuntimeError: view size is not compatible with input tensor's size and stride",
        "RuntimeError: Expected a proper Tensor but got None (or an undefined Tensor in C++) for argument #1 'src'",
    ],
)
def test_an_internal_error_is_not_a_missing_kernel(message: str) -> None:
    assert not modes_excusing(RUNNER, message)


def test_an_error_about_an_axis_is_a_limit_of_vmap_only_where_a_mask_is_mapped() -> None:
    (variant,) = RUNNER.modes["vmap"]
    error = "IndexError: Dimension out of range (expected to be in range of [-4, 3], but got 4)"
    assert any(excuse.covers(error, ["x", "mask2"]) for excuse in variant.excuses)
    assert not any(excuse.covers(error, ["x", "index0"]) for excuse in variant.excuses)
