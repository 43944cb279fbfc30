"""Kernels that are right, but pay for it in memory or in precision, and some that only seem to."""

import mmap

import numpy as np
import numpy_backend as nb

_kept = {}


def _fill(block, size):
    np.frombuffer(block, np.uint8, size)[:] = 1


def _pool():
    """As a framework's allocator has: once it has grown, no call raises the peak."""
    if "pool" not in _kept:
        _kept["pool"] = mmap.mmap(-1, 40 << 20, mmap.MAP_PRIVATE)
        _fill(_kept["pool"], 40 << 20)
    return _kept["pool"]


def _cells(x, axis, index):
    return min(index.size * x.shape[axis], 40 << 20)


def table_on_the_heap(x, axis, index):
    result = nb.take(x, axis, index)
    np.ones(_cells(x, axis, index), bool)
    return result


def table_in_a_pool(x, axis, index):
    result = nb.take(x, axis, index)
    _fill(_pool(), _cells(x, axis, index))
    return result


def table_of_another_axis_is_given_back(x, axis, index):
    result = nb.take(x, axis, index)
    size = min((x.size // x.shape[axis]) ** 2, 40 << 20)
    with mmap.mmap(-1, size + 1, mmap.MAP_PRIVATE) as block:
        _fill(block, size)
    return result


def compiles_each_shape(x, axis, index):
    if (x.shape, index.shape) not in _kept:
        _kept[x.shape, index.shape] = True
        _fill(_pool(), 40 << 20)
    return nb.take(x, axis, index)


def every_call_takes_a_workspace(x, axis, index):
    _fill(_pool(), 40 << 20)
    return nb.take(x, axis, index)


def mean_in_float32(x, index, count):
    return nb.segment_mean(x.astype(np.float32), index, count).astype(x.dtype)


def mean_counts_in_its_dtype(x, index, count):
    totals, counts = (nb.segment_sum(terms, index, count) for terms in (x, np.ones_like(x)))
    return (totals / np.maximum(counts, np.ones_like(counts))).astype(x.dtype)


def sum_widens_only_float16(x, index, count):
    return nb.segment_sum(x.astype(np.float32) if x.dtype == np.float16 else x, index, count).astype(x.dtype)
