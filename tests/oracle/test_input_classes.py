"""The strategies reach each class of input. What counts is the filled arrays, not the labels of the choices."""

import base64
import zlib
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

import ml_dtypes
import numpy as np
import pytest
from sample_forms import FORMS, case

from scattercheck.engine.reproduce.literals import array_source
from scattercheck.oracles import dtype_names, dtypes
from scattercheck.oracles.arguments import Oversized
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Condition
from scattercheck.oracles.subscript_read import is_oversized
from scattercheck.strategies import limits, small
from scattercheck.strategies.covering import covering_array
from scattercheck.strategies.layouts import LAYOUTS
from scattercheck.strategies.search import random_structures, varied
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import build
from scattercheck.strategies.values import palettes

ELEMENTS, ROWS, POINTS = "scatter_elements, corner", "scatter_slices, scaled", "scatter_nd, into x"
MASKS, SEGMENTS = "where, broadcast", "segment, unsorted"


def space(name):
    return Space(forms=(FORMS[name],), layouts=LAYOUTS)


@cache
def planned(name):
    """The covering array, each way to break a rule, and the limits of the dtypes."""
    members = [pins for each in (small.FLAWS, small.OUTLIERS) for pins in small.members(space(name), FORMS[name], each)]
    members += [*limits.of_indices(0, 2**16), *limits.of_counts(0, 2**16)]
    return [*covering_array(space(name)), *(build(space(name), pins) for pins in members)]


def value_classes(array):
    if not dtypes.is_inexact(array.dtype):
        if array.dtype.kind != "b":
            limits = np.iinfo(array.dtype)
            yield "lowest integer", limits.min < 0 and (array == limits.min).any()
            yield "highest integer", (array == limits.max).any()
            yield "integer that float64 rounds", any(int(float(n)) != n for n in array.ravel()[:20].tolist())
        return
    real = array.real.astype(float)
    yield "distinct", real.size > 8 and np.unique(real).size == real.size
    yield "tied", real.size > 8 and np.unique(real).size <= 3
    yield "both zeros", len(set(np.signbit(real[real == 0]))) == 2
    yield "NaN", np.isnan(real).any()
    yield "both infinities", (real == np.inf).any() and (real == -np.inf).any()
    yield "denormal", ((real != 0) & (np.abs(real) < float(ml_dtypes.finfo(array.dtype).tiny))).any()
    yield "float that float32 rounds", (np.isfinite(real) & (real.astype(np.float32) != real)).any()
    yield "imaginary part", array.dtype.kind == "c" and array.imag.any()


def index_classes(index, size):
    """For a list of indices into one axis."""
    limits, entries = np.iinfo(index.dtype), index.ravel().tolist()
    low, high, different = min(entries), max(entries), len(set(entries))
    yield f"{index.dtype} index", True
    yield "negative", -size <= low < 0
    yield "just below -n", low == -size - 1
    yield "just past the end", high == size
    yield "far past the end", size + 100 < high < 2**31
    yield "in range once cut to 32 bits", high >= 2**32 and high % 2**32 < size
    yield "lowest of its dtype", low == limits.min < 0
    yield "highest of its dtype", high == limits.max
    yield "axis longer than the index dtype counts", size > limits.max
    if low >= 0 and high < size and len(entries) > 2:
        yield "unique", different == len(entries)
        yield "colliding", 1 < different < len(entries)
        yield "all the same", different == 1
        yield "sorted", different > 1 and entries == sorted(entries)
        yield "unsorted", entries != sorted(entries)
        for threshold in THRESHOLDS:
            yield f"more than {threshold} colliding indices", len(entries) > threshold and different < len(entries)


THRESHOLDS = (16, 256, 2048, 65536)
VALUES = {
    *("lowest integer", "highest integer", "integer that float64 rounds", "distinct", "tied", "both zeros", "NaN"),
    *("both infinities", "denormal", "float that float32 rounds", "imaginary part"),
}
INDICES = {
    *(f"{name} index" for name in dtype_names.INTEGERS),
    *("negative", "just below -n", "just past the end", "far past the end", "in range once cut to 32 bits"),
    *("lowest of its dtype", "highest of its dtype", "axis longer than the index dtype counts"),
    *("unique", "colliding", "all the same", "sorted", "unsorted"),
    *(f"more than {threshold} colliding indices" for threshold in THRESHOLDS),
}


def classes(name, arguments):
    x, index, axis = arguments["x"], arguments.get("index"), arguments.get("axis", 0)
    yield f"rank {x.ndim}", True
    yield x.dtype.name, True
    yield "empty x", not x.size
    yield "axis of size 1", x.ndim > 1 and 1 in x.shape
    yield from value_classes(x)
    for threshold in THRESHOLDS:
        yield f"axis just below {threshold}", any(threshold // 2 <= size < threshold for size in x.shape)
        yield f"axis above {threshold}", any(threshold < size <= 2 * threshold for size in x.shape)
    yield "negative axis", -x.ndim <= axis < 0
    yield "axis just past the end", axis == x.ndim > 0
    yield "axis just below -rank", axis == -x.ndim - 1
    yield "axis in range once cut to 32 bits", 0 <= axis - 2**32 < x.ndim
    yield "lowest int64 axis", axis == -(2**63)
    if "updates" in arguments:
        yield "mixed dtypes", arguments["updates"].dtype != x.dtype
    if index is not None and index.dtype.kind in "iu":
        yield "empty index", not index.size
        yield "rank-0 index", not index.ndim
        if index.size and name == POINTS and index.ndim and index.shape[-1] <= x.ndim:
            yield f"depth {index.shape[-1]}, index rank {index.ndim}", True
            outside = index.astype(float) >= x.shape[: index.shape[-1]]
            yield "one later coordinate out of range", outside.sum() == 1 and not outside[..., 0].any()
        elif index.size and name != POINTS and -x.ndim <= axis < x.ndim:
            yield from index_classes(index, arguments.get("count", x.shape[axis]))
        if name == ELEMENTS and index.ndim == x.ndim == arguments["updates"].ndim > 1:
            yield "index smaller than updates", index.size < arguments["updates"].size
            others = [other for other in range(x.ndim) if other != axis % x.ndim]
            yield "index smaller than x", any(index.shape[other] < x.shape[other] for other in others)
    if (mask := arguments.get("mask")) is not None and mask.size > 1:
        yield {0: "all false", 1: "one true", mask.size: "all true"}.get(np.count_nonzero(mask), "mixed mask"), True


def broadcast_classes(arguments, shape):
    for name, array in arguments.items():
        if isinstance(array, np.ndarray) and len(shape) > 1 and min(shape) > 1:
            yield f"{name} lacks a leading axis", 0 < array.ndim < len(shape)
            yield f"{name} is stretched along its first axis", array.ndim == len(shape) and array.shape[0] == 1
            yield f"{name} is stretched along its last axis", array.ndim > 1 and array.shape[-1] == 1 < array.size


@cache
def reached(name, where):
    """The classes among the planned cases, or among the first random ones."""
    form, found = FORMS[name], set()
    random, parents = Random(0), islice(random_structures(space(name), "classes"), 150)
    drawn = ((varied(space(name), parent, random), seed) for parent, seed in parents for _ in range(20))
    for structure, seed in drawn if where == "random" else ((s, 0) for s in planned(name)):
        batch = structure.fill(seed, 1 if structure.elements > 500 else 2)
        for fill in range(batch.fills):
            with np.errstate(all="ignore"):
                found |= {label for label, holds in classes(name, case(batch, fill)) if holds}
        if structure.elements < 500:
            expectation = expect(form.operation, form.rules, batch.only(0))
            found.add(expectation.condition)
            if name == MASKS and expectation.result is not None:
                found |= {label for label, ok in broadcast_classes(case(batch, 0), expectation.result.shape) if ok}
    return found


def assert_reached(wanted, name, where):
    missed = sorted(map(str, wanted - reached(name, where)))
    assert not missed, f"never reached: {missed}"


AXES = {"negative axis", "axis just past the end", "axis just below -rank", "lowest int64 axis"}
SIZES = {f"axis {side} {threshold}" for threshold in THRESHOLDS for side in ("just below", "above")}
WANTED = {
    "dtypes": ((ELEMENTS, ROWS, POINTS, MASKS, SEGMENTS), set(dtype_names.ALL)),
    "values": ((ELEMENTS, ROWS, POINTS, MASKS, SEGMENTS), VALUES),
    "indices": ((ELEMENTS, ROWS, SEGMENTS), INDICES),
    "axes": ((ELEMENTS, ROWS), AXES | {"axis in range once cut to 32 bits"}),
    "empty": ((ELEMENTS, ROWS, POINTS, SEGMENTS), {"empty x", "empty index", "rank-0 index"}),
    "sizes": ((ELEMENTS, ROWS, MASKS), SIZES - {"axis just below 65536"}),
    "masks": ((MASKS,), {"all false", "one true", "all true", "mixed mask"}),
    "corners": ((ELEMENTS,), {"index smaller than updates", "index smaller than x"}),
    "broken rules": (
        (ELEMENTS,),
        {Condition.BAD_AXIS, Condition.BAD_SHAPE, Condition.BAD_INDEX, Condition.FLOAT_INDEX, Condition.MIXED_DTYPES},
    ),
}


@pytest.mark.parametrize(("topic", "name"), [(topic, name) for topic, (names, _) in WANTED.items() for name in names])
def test_the_planned_cases_reach_each_class(topic, name):
    assert_reached(WANTED[topic][1], name, "planned")


@pytest.mark.parametrize("topic", ["dtypes", "values", "axes", "empty", "corners", "broken rules"])
def test_the_random_search_reaches_them_too(topic):
    assert_reached(WANTED[topic][1], ELEMENTS, "random")


def test_the_random_search_has_the_costly_sizes_too():
    assert_reached(SIZES, ELEMENTS, "random")


def test_ranks_from_0_to_6_and_axes_of_size_1():
    assert_reached({"axis of size 1", *(f"rank {rank}" for rank in range(7))}, ELEMENTS, "random")


def test_index_depth_is_independent_of_index_rank():
    wanted = {f"depth {depth}, index rank {rank}" for depth in (1, 2, 3) for rank in (1, 2, 3, 4)}
    assert_reached({"one later coordinate out of range", *wanted}, POINTS, "random")


def test_every_kind_of_broadcast():
    ways = ("lacks a leading axis", "is stretched along its first axis", "is stretched along its last axis")
    assert_reached({f"{name} {way}" for name in ("x", "mask", "updates") for way in ways}, MASKS, "random")


def test_python_scalars_have_each_type_and_special_value():
    name = "where, fill"
    members = small.members(space(name), FORMS[name], small.SPACES["Python scalars"])
    scalars = [s.constants["value"] for s in (build(space(name), pins) for pins in members)]
    assert {type(value) for value in scalars} == {bool, int, float, complex}
    assert not {"nan", "inf", "-0.0", "0.1"} - set(map(repr, scalars))


def test_views_of_every_argument_hold_its_values_in_other_strides():
    seen = defaultdict(set)
    for structure in planned(ELEMENTS):
        for name, layout in structure.layouts.items():
            values = structure.fill(0, 1).arrays[name]
            storage = layout.storage(values)[0].copy()
            view = storage[1:] if layout.name == "offset" or layout.shifted else storage
            view = view if layout.order is None else view.transpose(layout.order)
            cut = (*(slice(None),) * layout.axis, np.s_[::2]) if layout.name == "strided" else ()
            view = np.broadcast_to(view[cut], values.shape[1:])
            assert view.tobytes() == values.tobytes()
            if view.size and (view.strides != values[0].copy().strides or view.ctypes.data != storage.ctypes.data):
                seen[name].add((layout.name, view.ctypes.data != storage.ctypes.data))
    every = {(kind, has_offset) for kind in LAYOUTS for has_offset in (True, kind == "offset")}
    assert seen == dict.fromkeys(("x", "index", "updates"), every)


def fingerprints(name, key):
    found = []
    for structure, seed in islice(random_structures(space(name), key), 100):
        arrays = structure.fill(seed, 2).arrays
        found.append(
            (repr(structure.constants), [(a.dtype, a.shape, zlib.crc32(a.tobytes())) for a in arrays.values()])
        )
    return found


@pytest.mark.parametrize("name", [ELEMENTS, "subscript_write, assign"])
def test_the_same_seed_gives_the_same_cases_and_another_gives_others(name):
    first, other, again = (fingerprints(name, key) for key in ("1", "2", "1"))
    assert first == again
    assert sum(a == b for a, b in zip(first, other, strict=True)) < 5


def assert_round_trip(array):
    source = array_source(array)
    back = eval(source, {"np": np, "zlib": zlib, "base64": base64})
    array = array.astype(np.float32) if array.dtype == ml_dtypes.bfloat16 else array
    assert (back.dtype, back.shape, back.tobytes()) == (array.dtype, array.shape, array.tobytes()), source[:300]


@pytest.mark.parametrize("dtype", dtype_names.ALL)
def test_an_array_literal_gives_back_the_same_bits(dtype):
    shapes = ({}, {"indexed size.0": 5}, {"rank": 2, "size.0": 4, "indexed size.0": 5}, {"large indexed axis": 600})
    for palette in palettes(dtypes.BY_NAME[dtype], smooth=False):
        for pins in (*shapes, {"empty": "indexed axis"}, {"rank-0 input": "yes"}):
            batch = build(space(ELEMENTS), {"dtype": dtype, "values": palette, **pins}).fill(0, 2)
            for fill in range(2):
                assert_round_trip(batch.arrays["x"][fill, ...])
    # Runs of one value, repeats of a few, and counts that wrap around each have a formula of their own.
    steps = np.arange(300)
    for regular in (steps, steps - 150, steps % 7, steps // 100, steps % 2 * 9, steps * 0, -0.0 * (steps % 2 - 0.5)):
        assert_round_trip(regular.astype(dtypes.BY_NAME[dtype]).reshape(3, 100).T)
        assert_round_trip(regular.astype(dtypes.BY_NAME[dtype]))


def test_every_float16_has_an_exact_literal():
    every = np.arange(2**16, dtype=np.uint16).view(np.float16)[::7]
    for part in np.array_split(every[~np.isnan(every)], 200):
        assert_round_trip(part)


@pytest.mark.parametrize("parts", [1, 2])
def test_a_subscript_meets_the_classes_of_index_both_bare_and_in_a_tuple(parts):
    found = set()
    for structure in planned("subscript_write, assign"):
        arguments = case(structure.fill(0, 1), 0)
        for axis, part in enumerate(key := arguments["key"]):
            index, x = arguments.get(repr(part)), arguments["x"]
            is_on_its_axis = all(isinstance(p, slice | list) or repr(p).startswith("index") for p in key[: axis + 1])
            if len(key) == parts and is_on_its_axis and index is not None and index.size and x.ndim > axis:
                found |= {label for label, holds in index_classes(index, x.shape[axis]) if holds}
    assert found >= {"negative", "just past the end"}


def test_a_mode_about_races_begins_with_large_exact_sums():
    for pins in limits.CONTENDED:
        arguments = case(build(space(ROWS), pins).fill(0, 1), 0)
        assert arguments["updates"].size > 30_000
        assert arguments["updates"].dtype == np.int64
        assert np.unique(arguments["index"]).size == 1 < arguments["index"].size


def test_a_subscript_that_squares_a_large_size_is_left_alone():
    pins = {"rank": 2, "parts": 2, "key.0": "tensor", "key.1": "mask", "index rank": 2}
    pins |= {"large index count": 65536, "indices": "colliding", "large other axis": 0, "size.0": 5}
    form = FORMS["subscript_write, assign"]
    batch = build(space("subscript_write, assign"), pins).fill(0, 1)
    arrays = {**batch.arrays, "x": np.zeros((1, 1, 65536), "f"), "mask1": np.ones((1, 65536), bool)}
    with pytest.raises(Oversized):
        expect(form.operation, form.rules, replace(batch, arrays=arrays))


def test_a_gather_far_larger_than_its_arguments_is_left_alone():
    form = next(form for form in FORMS.values() if form.operation == "gather_nd")
    batch = Batch.of(x=np.zeros(65536, "f"), index=np.zeros((65536, 0), "i8"))
    with pytest.raises(Oversized):
        expect(form.operation, form.rules.valid(Condition.ZERO_DEPTH), batch)


def test_the_limits_of_index_dtypes_are_met_with_one_index_and_with_several():
    arrays = [build(space(ROWS), pins).fill(0, 1).arrays for pins in limits.of_indices(0, 256)]
    long = {(str(found["index"].dtype), found["index"].size) for found in arrays if found["x"].shape[1] > 128}
    assert long >= {(dtype, count) for dtype in ("int8", "uint8") for count in (1, 3)}


def test_a_huge_selection_from_an_empty_axis_is_not_made():
    """NumPy would allocate it, and only then refuse the index."""
    assert is_oversized((0, 40_000), [np.zeros(80_000, np.int64), slice(None)])
    assert not is_oversized((0, 4), [np.zeros(8, np.int64), slice(None)])
