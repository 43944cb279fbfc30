"""The right answer to calls that released frameworks have been seen to get wrong."""

import numpy as np
import pytest
from ml_dtypes import bfloat16

from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.judge import Demands, Outcome, Tensor, judge
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules, Stance

PLAIN = Rules()
WRAPS = Rules(negative=Index.WRAPS)
ADD = Rules(reducer=Reducer.ADD)
MEAN = Rules(reducer=Reducer.MEAN, include_self=False)


def floats(values):
    return np.array(values, np.float32)


def ints(values, dtype=np.int64):
    return np.array(values, dtype)


def assert_only(expectation, right, wrong=None):
    """The oracle demands `right`. `wrong` is what a faulty kernel gives."""
    assert expectation.stance is Stance.VALID
    result, right = expectation.result, np.array(right, expectation.result.dtype)
    assert result.shape == right.shape
    assert result.value.tolist() == right.ravel().tolist()
    assert result.admissible.admits(right.ravel()).all()
    if wrong is not None:
        assert not result.admissible.admits(np.array(wrong, result.dtype).ravel()).all()


def test_a_narrow_index_reaches_into_an_axis_that_it_could_not_count():
    batch = Batch.of(x=np.zeros(300, np.float32), index=ints([[70]], np.uint8), updates=floats([4]))
    right = np.where(np.arange(300) == 70, 4, 0)
    assert_only(expect(Operation.SCATTER_ND, ADD.but(index_dtypes=("uint8",)), batch), right, np.zeros(300))


def test_a_documented_int16_index_must_work():
    batch = Batch.of(updates=floats([6]), index=ints([[2]], np.int16), shape=(3,))
    assert_only(expect(Operation.SCATTER_ND, ADD.but(index_dtypes=("int16",)), batch), [0, 0, 6])


def test_a_nan_on_the_diagonal_is_overwritten():
    batch = Batch.of(x=floats([[4, 5], [6, np.nan]]), updates=floats([1, 2]), axis=0, axis2=1, offset=0)
    assert_only(expect(Operation.DIAGONAL_SCATTER, PLAIN, batch), [[1, 5], [6, 2]], [[1, 5], [6, np.nan]])


def test_a_gather_leaves_its_negative_index_as_it_was():
    x, index = floats([5, 6, 7, 8]), ints([-2])
    batch = Batch.of(x=x, index=index, axis=0)
    expectation = expect(Operation.GATHER_ELEMENTS, WRAPS, batch)
    assert_only(expectation, [7])

    def faults(index_after):
        result, *after = (Tensor(a.dtype.name, a.shape, a.tobytes()) for a in (floats([7]), x, index_after))
        return [f.kind for f in judge(Demands(expectation, batch.arrays), [Outcome(0, 1, None, [result], after)])]

    assert faults(index) == []
    assert faults(ints([2])) == ["mutates-input"]


def test_empty_indices_write_nothing():
    x, key = floats([[1, 2], [3, 4]]), (Name("index0"), Name("index1"))
    batch = Batch.of(x=x, index0=ints([]), index1=ints([]), updates=floats([]), indices=key)
    assert_only(expect(Operation.SUBSCRIPT_WRITE, PLAIN, batch), x)


@pytest.mark.parametrize(("value", "narrowed"), [(0.1, float(np.float32(0.1))), (1e200, np.inf)])
def test_a_python_float_reaches_a_float64_tensor_unrounded(value, narrowed):
    batch = Batch.of(x=np.array([3.0, 4.0]), mask=np.array([False, True]), value=value)
    assert_only(expect(Operation.WHERE, PLAIN, batch), [3, value], [3, narrowed])


def test_a_vector_scatter_is_a_permutation_whatever_came_before():
    batch = Batch.of(x=floats([0, 0, 0]), axis=0, index=ints([1, 2, 0]), updates=floats([4, 5, 6]))
    assert_only(expect(Operation.SCATTER_ELEMENTS, PLAIN, batch), [6, 4, 5], [4, 5, 6])


def test_the_lowest_integer_over_minus_one_may_give_any_value():
    batch = Batch.of(x=ints([-(2**31), 9], np.int32), index=ints([0]), updates=ints([-1], np.int32))
    admissible = expect(Operation.SCATTER_SLICES, Rules(reducer=Reducer.DIV), batch).result.admissible
    assert admissible.admits(ints([-(2**31), 9], np.int32)).all()
    assert admissible.admits(ints([2**31 - 1, -9], np.int32)).tolist() == [True, False]


def test_a_dropped_update_does_not_take_the_later_ones_with_it():
    batch = Batch.of(x=floats([0, 0]), axis=0, index=ints([5, 0]), updates=floats([3, 4]))
    assert_only(expect(Operation.SCATTER_ELEMENTS, Rules(out_of_range=Index.DROPS), batch), [4, 0], [0, 0])


def test_a_write_with_a_negative_step_starts_at_the_end_of_its_own_row():
    batch = Batch.of(x=np.zeros((2, 3), np.float32), key=(0, slice(None, None, -2)), updates=floats([1, 2]))
    assert_only(expect(Operation.SUBSCRIPT_WRITE, PLAIN, batch), [[2, 0, 1], [0, 0, 0]], [[0, 2, 0], [1, 0, 0]])


def test_clipping_takes_a_negative_index_to_the_first_element():
    rules = Rules(negative=Index.CLAMPS, out_of_range=Index.CLAMPS)
    batch = Batch.of(x=floats([4, 5, 6]), axis=0, index=ints([-1]))
    assert_only(expect(Operation.GATHER_SLICES, rules, batch), [4], [6])


def test_a_mean_counts_more_rows_than_uint8_can():
    x = np.zeros(256, np.uint8)
    assert_only(expect(Operation.SEGMENT, MEAN, Batch.of(x=x, index=np.zeros(256, np.int64))), [0], [255])
    ones = expect(Operation.SEGMENT, MEAN, Batch.of(x=x + 1, index=np.zeros(256, np.int64)))
    assert ones.result.admissible.admits(ints([1], np.uint8)).all()


def test_a_mean_counts_more_rows_than_bfloat16_can():
    updates = np.where(np.arange(1024) == 9, 2048, 0).astype(bfloat16)
    batch = Batch.of(x=np.zeros(1, bfloat16), axis=0, index=np.zeros(1024, np.int64), updates=updates)
    assert_only(expect(Operation.SCATTER_SLICES, MEAN, batch), [2], [8])


def test_an_expanded_index_gathers_as_its_values_say():
    x = np.arange(8.0).reshape(2, 2, 2)
    batch = Batch.of(x=x, axis=0, index=np.broadcast_to(ints([[[1], [0]]]), (1, 2, 2)))
    assert_only(expect(Operation.GATHER_ELEMENTS, PLAIN, batch), [[[4, 5], [2, 3]]], [[[4, 5], [6, 7]]])


SQUARE = floats([[1, 2], [3, 4]])
INVALID = {
    "an index that is in range once cut to 32 bits": (
        Operation.GATHER_SLICES,
        {"x": SQUARE, "axis": 0, "index": ints([2**32])},
        Condition.BAD_INDEX,
    ),
    "an index that is in range modulo the size": (
        Operation.GATHER_ELEMENTS,
        {"x": SQUARE[0], "axis": 0, "index": ints([3])},
        Condition.BAD_INDEX,
    ),
    "the lowest int64 as an axis": (
        Operation.GATHER_SLICES,
        {"x": SQUARE, "axis": -(2**63), "index": ints([0])},
        Condition.BAD_AXIS,
    ),
    "updates narrower than the rows": (
        Operation.SCATTER_SLICES,
        {"x": SQUARE, "index": ints([1]), "updates": floats([[5]])},
        Condition.BAD_SHAPE,
    ),
    "updates with fewer axes than the list of indices": (
        Operation.SCATTER_ND,
        {"updates": floats([1, 2, 3]), "index": np.zeros((3, 2, 1), np.int64), "shape": (4,)},
        Condition.BAD_SHAPE,
    ),
    "offsets for no rows, where the data has some": (
        Operation.SEGMENT,
        {"x": SQUARE, "axis": 1, "offsets": np.zeros((0, 3), np.int64)},
        Condition.BAD_SHAPE,
    ),
}


@pytest.mark.parametrize("name", INVALID)
def test_a_call_that_must_raise(name):
    operation, arguments, condition = INVALID[name]
    expectation = expect(operation, WRAPS, Batch.of(**arguments))
    assert (expectation.stance, expectation.condition, expectation.result) == (Stance.INVALID, condition, None)


@pytest.mark.parametrize(("selected", "kinds"), [(False, []), (True, ["accepts-invalid"])])
def test_a_bad_index_need_not_raise_beside_a_mask_that_selects_nothing(selected, kinds):
    x, key = floats([[1]]), (Name("index0"), Name("mask1"))
    batch = Batch.of(x=x, index0=ints([5]), mask1=np.array([selected]), updates=floats([2] * selected), key=key)
    demands = Demands(expect(Operation.SUBSCRIPT_WRITE, WRAPS, batch), batch.arrays)
    outcome = Outcome(0, 1, None, [Tensor("float32", x.shape, x.tobytes())], [])
    assert [failure.kind for failure in judge(demands, [outcome])] == kinds
