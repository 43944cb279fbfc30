"""Operators as they are in one release, and as a later one breaks them. Each has the signature of its kernel."""

import os
import time
from dataclasses import replace
from random import Random

import numpy as np
import numpy_backend as nb
import planted_modes

take = planted_modes.take


def _off_by_one(out):
    return out if not out.size else ~out if out.dtype == bool else out + np.ones((), out.dtype)


def _take_failing(when, error=None):
    """Wrong where `when` holds, or raising there."""

    def function(x, axis, index):
        out = nb.take(x, axis, index)
        if not when(x, axis, index):
            return out
        if error is not None:
            raise error
        return _off_by_one(out)

    return function


def _assertion(x, axis, index):
    raise RuntimeError("INTERNAL ASSERT FAILED at kernel.cpp:12")


def _not_implemented(*arguments):
    raise NotImplementedError("no lowering")


# Support that is lost


def only_float32(x, axis, index):
    return nb.take(x, axis, index) if x.dtype == np.float32 else _assertion(x, axis, index)


def no_float16(x, axis, index):
    return _not_implemented() if x.dtype == np.float16 else nb.take(x, axis, index)


def no_float16_in_vectors(x, axis, index):
    return no_float16(x, axis, index) if x.ndim == 1 else nb.take(x, axis, index)


no_lowering = replace(take, compiled=_not_implemented)

# Faults that spread

wrong_at_rank_3 = _take_failing(lambda x, axis, index: x.ndim == 3)
always_wrong = _take_failing(lambda x, axis, index: True)
wrong_from_65536 = _take_failing(lambda x, axis, index: index.size >= 65536)
wrong_from_2048 = _take_failing(lambda x, axis, index: index.size >= 2048)
refuses_rank_3 = _take_failing(lambda x, axis, index: x.ndim == 3, ValueError("rank 3 is too high, " + "a " * 100))
asserts_at_rank_3 = _take_failing(lambda x, axis, index: x.ndim == 3, RuntimeError("INTERNAL ASSERT FAILED"))
compiled_narrows_float64 = planted_modes.fusion_narrows_float64
compiled_always_wrong = replace(take, compiled=always_wrong)
compiled_refuses_rank_3 = replace(take, compiled=refuses_rank_3)
only_compiled_has_float16 = replace(take, kernel=no_float16, compiled=always_wrong)
eager_always_wrong = replace(take, kernel=always_wrong)
eager_refuses_rank_3 = replace(take, kernel=refuses_rank_3)
always_aborts = replace(take, kernel=planted_modes.always_crashes)


def refuses_rank_3_and_asserts_on_axis_1(x, axis, index):
    out = refuses_rank_3(x, axis, index)
    return _assertion(x, axis, index) if axis == 1 else out


def wrong_in_the_second_slot(x, axis, index):
    """Its trigger is only a size, and so holds nearly every case."""
    out = nb.take(x, axis, index)
    return _off_by_one(out) if x.size > 1 else out


def wrong_in_the_second_slot_and_in_int16(x, axis, index):
    return always_wrong(x, axis, index) if x.dtype == np.int16 else wrong_in_the_second_slot(x, axis, index)


def aborts_at_rank_3(x, axis, index):
    out = nb.take(x, axis, index)
    return os.abort() if x.ndim == 3 else out


def slow_at_rank_3(x, axis, index):
    time.sleep(60 * (x.ndim == 3))
    return wrong_at_rank_3(x, axis, index)


# Failures that an excuse must not cover

size_overflows = _take_failing(lambda x, axis, index: index.size > 2048, RuntimeError("can't allocate memory"))


def invalid_calls_give_nothing(x, axis, index):
    try:
        return nb.take(x, axis, index)
    except ValueError:
        return np.zeros(0, x.dtype)


# Memory

scatter, scatter_ = nb.scatter, nb.scatter_


def clears_the_storage_around_its_view(x, axis, index, updates):
    nb.scatter_(x, axis, index, updates)
    if x.base is not None:
        kept = x.copy()
        x.base[...] = 0
        x[...] = kept
    return x


def clears_the_storage_around_its_view_and_raises(x, axis, index, updates):
    clears_the_storage_around_its_view(x, axis, index, updates)
    return x if x.base is None else _not_implemented()


def returns_its_input_for_an_empty_index(x, axis, index, updates):
    out = nb.scatter(x, axis, index, updates)
    return out if index.size else x


# State and chance

keeps_state = planted_modes.keeps_the_strides_of_a_higher_rank


def keeps_state_and_writes_nothing_in_int16(x, axis, index, updates):
    out = keeps_state(x, axis, index, updates)
    return x.copy() if x.dtype == np.int16 else out


races = planted_modes.loses_an_update_now_and_then
scatter_add = nb.scatter_add


def races_and_is_wrong_in_int16(x, axis, index, updates):
    out = races(x, axis, index, updates)
    return _off_by_one(out) if x.dtype == np.int16 else out


def races_seldom(x, axis, index, updates):
    """About once in a search. Its dice are shared by all workers of a run, and its first throw loses."""
    out = nb.scatter_add(x, axis, index, updates)
    with open(os.path.join(os.environ["TMPDIR"], "throws"), "ab") as throws:
        throws.write(b".")
        return _off_by_one(out) if throws.tell() == 1 or Random(throws.tell()).random() < 0.0002 else out
