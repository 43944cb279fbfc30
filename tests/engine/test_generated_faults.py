"""The conditions and the generator of benchmarks/generated_faults.py, on arrays that stand for tensors."""

import sys
from importlib import import_module
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

with patch.object(sys, "path", [*sys.path, str(Path(__file__).parents[2] / "benchmarks")]):
    read = import_module("planting.calls").read
    Condition = import_module("planting.conditions").Condition
    Generator = import_module("planting.faults").Generator


class Tensor:
    layout = "torch.strided"

    def __init__(self, values, offset=0):
        self.array, self.offset = np.asarray(values), offset
        self.shape, self.dtype = self.array.shape, f"torch.{self.array.dtype}"

    def stride(self):
        return [step // self.array.itemsize for step in self.array.strides]

    def storage_offset(self):
        return self.offset

    def numpy(self, force):
        return self.array


CALLS = {
    "scatter": read(
        "torch.Tensor.scatter_",
        [Tensor(np.zeros((9, 2), "float16").T, offset=3), -1],
        {"index": Tensor(np.broadcast_to([0, 8], (2, 2))), "value": -0.0, "reduce": "add"},
    ),
    "subscript": read(
        "torch.Tensor.__setitem__",
        [
            Tensor(np.zeros((2, 3, 4, 10), "int8")[..., ::2]),
            (..., Tensor([2, -1]), slice(None), [1, 1]),
            Tensor(np.int8([-128])),
        ],
        {},
    ),
    "masked": read(
        "torch.masked_scatter", [Tensor([[np.nan], [1.0]]), Tensor([True, False, True]), Tensor(np.ones(4))], {}
    ),
}


@pytest.mark.parametrize(
    ("call", "subject", "relation", "true", "false"),
    [
        ("scatter", "dtype", "is of family:", ["a 16-bit float"], ["integral"]),
        ("scatter", "input", "has layout:", ["permuted", "not contiguous", "a storage offset"], ["gaps", "contiguous"]),
        ("scatter", "index", "has layout:", ["a stride of 0"], ["permuted", "gaps", "a storage offset"]),
        ("scatter", "source", "has layout:", [], ["contiguous", "not contiguous"]),
        ("scatter", "axis", "lies", ["last", "negative"], ["first", "in the middle"]),
        # Equal indices in different rows name different elements.
        ("scatter", "indices", "are:", ["distinct", "sorted", "the last position"], ["duplicates", "negative"]),
        ("scatter", "outer extent", ">=", [2], [3]),
        ("scatter", "last extent", "leaves a tail after vectors of", [4, 8], [16]),
        ("scatter", "source values", "hold", ["-0.0"], ["NaN", "a negative value"]),
        ("scatter", "source kind", "==", ["a Python scalar"], ["a 0-d tensor"]),
        ("scatter", "options", "include", ["reduce=add"], ["out=", "include_self=False"]),
        ("subscript", "input", "has layout:", ["gaps"], ["permuted"]),
        ("subscript", "axis", "lies", ["in the middle"], ["first", "negative"]),
        ("subscript", "indices", "are:", ["duplicates", "negative"], ["distinct"]),
        ("subscript", "key", "has", ["an ellipsis", "tensors that are apart"], ["a mask", "a slice with a step"]),
        ("subscript", "shapes", "have", ["a broadcast source"], ["a broadcast index"]),
        ("subscript", "source values", "hold", ["an extreme of the dtype"], ["-0.0"]),
        ("masked", "shapes", "have", ["a broadcast input", "a broadcast mask"], ["more source than is used"]),
        ("masked", "mask density", "is", ["mixed"], ["dense", "all true"]),
        ("masked", "input values", "hold", ["NaN"], ["an infinity", "an extreme of the dtype"]),
    ],
)
def test_conditions_are_read_from_the_arguments(call, subject, relation, true, false):
    assert [value for value in true + false if Condition(subject, relation, value).holds(CALLS[call])] == true


DTYPES, SHAPES, INDICES = ("float32", "int8"), ((3,), (3, 40), (3, 1, 900)), ([0, 0], [2, 1, 0], [1])


def index_select(dtype, shape, index):
    return read("torch.index_select", [Tensor(np.ones(shape, dtype)), 0, Tensor(index)], {})


def test_faults_depend_only_on_their_key_and_need_each_of_their_conditions():
    def sample(choices):
        return index_select(choices.pick("dtype", DTYPES), choices.pick("shape", SHAPES), choices.pick("at", INDICES))

    keys = [("a", 2), ("b", 2), ("c", 3)]
    first, second = (Generator("torch.index_select", sample) for _ in range(2))
    faults = [first.fault(*key) for key in keys]
    assert faults == [second.fault(*key) for key in keys[::-1]][::-1]
    assert [len(fault.conditions) for fault in set(faults)].count(2) == 2
    space = [index_select(dtype, shape, index) for dtype in DTYPES for shape in SHAPES for index in INDICES]
    for fault in faults:
        met = sum(map(fault.is_met, space))
        for fewer in combinations(fault.conditions, len(fault.conditions) - 1):
            assert 0 < met < sum(all(condition.holds(call) for condition in fewer) for call in space)
