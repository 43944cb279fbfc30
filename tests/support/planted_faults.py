"""Faults, and legal variations, of the NumPy backend's kernels. Each has the signature of the kernel that it replaces.

They are written as real kernels go wrong, and not with the strategies in mind. One that is missed shows a class of
input that the strategies lack.
"""

import os
import signal
from collections.abc import Callable
from dataclasses import dataclass

import ml_dtypes
import numpy as np
import numpy_backend as nb


@dataclass(frozen=True)
class Fault:
    # The correct function, in numpy_backend.
    kernel: Callable
    # The kind of finding that is due, or None for a legal variation.
    kind: str | None
    function: Callable


FAULTS: dict[str, Fault] = {}
VARIATIONS: dict[str, Fault] = {}


def fault(kernel, kind="wrong-value"):
    def register(function):
        (FAULTS if kind else VARIATIONS)[function.__name__] = Fault(kernel, kind, function)
        return function

    return register


def variation(kernel):
    return fault(kernel, None)


def die(number):
    os.kill(os.getpid(), number)


def flushed(array):
    if not nb.is_float(array):
        return array
    return np.where(np.abs(array) < ml_dtypes.finfo(array.dtype).tiny, np.zeros((), array.dtype), array)


def as_if_contiguous(array):
    """What a kernel reads if it takes a view's data pointer and ignores its strides."""
    return array.ravel("K").reshape(array.shape)


# Collisions


@fault(nb.scatter_add)
def add_is_not_atomic(x, axis, index, updates):
    target, updates = nb.element_targets(x, axis, index, updates)
    return nb.combine(x, target, x.ravel()[target] + updates)


@fault(nb.scatter_nd_add)
def only_adjacent_duplicates_are_merged(x, index, updates):
    target = nb.gather_nd(nb.positions(x), index)
    nb.checked_updates(x, updates, target.shape)
    rows = target.reshape(index.size // index.shape[-1], -1) if target.size else np.zeros((0, 1), int)
    run = np.cumsum(np.diff(rows[:, 0], prepend=-1) != 0)
    last_run = np.zeros(x.size, int)
    last_run[rows[:, 0]] = run
    kept = run == last_run[rows[:, 0]]
    return nb.combine(x, rows[kept], updates.reshape(rows.shape)[kept], "add")


@fault(nb.segment_sum)
def ids_are_assumed_sorted(x, index, count):
    out, _ = nb.segment_targets(x, index, count, 0)
    ids = nb.checked_index(index, count).ravel()
    reached = np.maximum.accumulate(ids).reshape(index.shape)
    return nb.combine(out, nb.take(nb.positions(out), 0, reached), x, "add")


@fault(nb.stitch)
def first_piece_wins(indices, pieces):
    out, rows, values = nb.stitch_rows(indices, pieces)
    out[rows[::-1]] = values[::-1]
    return out


@fault(nb.scatter_mean)
def mean_counts_a_cell_once(x, axis, index, updates):
    target, updates = nb.element_targets(x, axis, index, updates)
    return nb.divided(nb.combine(x, target, updates, "add"), np.minimum(nb.landings(x, target), 1) + 1)


# Sizes


@fault(nb.masked_fill)
def vector_loop_skips_its_tail(x, mask, value):
    out = nb.masked_fill(x, mask, value).flatten()
    if x.size >= 64:
        out[x.size // 16 * 16 :] = x.ravel()[x.size // 16 * 16 :]
    return out.reshape(x.shape)


@fault(nb.take)
def loop_counter_has_16_bits(x, axis, index):
    nb.checked_index(index, x.shape[nb.checked_axis(axis, x.ndim)])
    return nb.take(x, axis, index.ravel()[np.arange(index.size).astype(np.uint16)].reshape(index.shape))


@fault(nb.scatter_add)
def parallel_chunks_overwrite_each_other(x, axis, index, updates, grain=32768):
    target, updates = (array.ravel() for array in nb.element_targets(x, axis, index, updates))
    out = x.copy()
    for start in range(0, target.size, grain):
        chunk = slice(start, start + grain)
        out = nb.combine(out, target[chunk], nb.combine(x, target[chunk], updates[chunk], "add").ravel()[target[chunk]])
    return out


@fault(nb.masked_scatter)
def prefix_sum_restarts_in_each_block(x, mask, updates, block=2048):
    out = nb.masked_scatter(x, mask, updates)
    target = nb.masked_select(nb.positions(x), mask)
    before = np.searchsorted(target, target // block * block)
    return nb.combine(out, target, updates.ravel()[np.arange(target.size) - before])


@fault(nb.partition)
def partition_sort_is_unstable(x, index, count, part):
    out = nb.partition(x, index, count, part)
    # An introsort is an insertion sort, and so stable, up to 16 elements.
    return out[::-1] if index.size > 16 else out


@fault(nb.gather_nd)
def row_copy_is_capped_at_its_buffer(x, index, buffer=256):
    out = nb.gather_nd(x, index)
    if out.size:
        out.reshape(index.size // index.shape[-1], -1)[:, buffer:] = 0
    return out


@fault(nb.segment_mean)
def count_is_kept_in_bfloat16(x, index, count):
    out, target = nb.segment_targets(x, index, count, 0)
    if x.dtype != ml_dtypes.bfloat16:
        return nb.segment_mean(x, index, count)
    return nb.divided(nb.combine(out, target, x, "add"), nb.combine(out, target, np.ones_like(x), "add"))


@fault(nb.segment_mean, "crash")
def count_wraps_to_zero_in_8_bits(x, index, count):
    counts = nb.landings(*nb.segment_targets(x, index, count, 0))
    if x.dtype == np.uint8 and ((counts > 0) & (counts % 256 == 0)).any():
        die(signal.SIGFPE)
    return nb.segment_mean(x, index, count)


@fault(nb.gather, "rejects-valid")
def rank_is_limited_to_five(x, axis, index):
    nb.need(x.ndim <= 5, "too many axes")
    return nb.gather(x, axis, index)


@fault(nb.scatter_nd_add, "crash")
def empty_index_is_dereferenced(x, index, updates):
    out = nb.scatter_nd_add(x, index, updates)
    if not index.size:
        die(signal.SIGSEGV)
    return out


@fault(nb.take, "wrong-shape")
def scalar_index_keeps_its_axis(x, axis, index):
    return nb.take(x, axis, np.atleast_1d(index))


@fault(nb.boolean_mask, "wrong-shape")
def empty_selection_loses_its_other_axes(x, mask, axis):
    out = nb.boolean_mask(x, mask, axis)
    return out if mask.any() else out.ravel()


# Dtypes and values


@fault(nb.scatter_add)
def float64_is_added_in_float32(x, axis, index, updates):
    if x.dtype == updates.dtype == np.float64:
        updates = updates.astype(np.float32).astype(np.float64)
    return nb.scatter_add(x, axis, index, updates)


@fault(nb.segment_sum)
def int64_is_summed_in_float64(x, index, count):
    if x.dtype != np.int64:
        return nb.segment_sum(x, index, count)
    return nb.segment_sum(x.astype(np.float64), index, count).astype(np.int64)


@fault(nb.masked_fill)
def scalar_passes_through_float32(x, mask, value):
    return nb.masked_fill(x, mask, float(np.float32(value)) if isinstance(value, float) else value)


@fault(nb.scatter_mul)
def complex_parts_are_multiplied_separately(x, axis, index, updates):
    out = nb.scatter_mul(x, axis, index, updates)
    if x.dtype.kind == "c":
        out.real = nb.scatter_mul(x.real, axis, index, updates.real)
        out.imag = nb.scatter_mul(x.imag, axis, index, updates.imag)
    return out


@fault(nb.scatter_nd_min)
def unsigned_is_compared_as_signed(x, index, updates):
    if x.dtype.kind != "u" or updates.dtype != x.dtype:
        return nb.scatter_nd_min(x, index, updates)
    signed = f"i{x.itemsize}"
    return nb.scatter_nd_min(x.astype(signed), index, updates.astype(signed)).astype(x.dtype)


@fault(nb.scatter_add)
def booleans_are_added_modulo_two(x, axis, index, updates):
    if x.dtype == updates.dtype == bool:
        return nb.scatter_add(x.astype(np.uint8), axis, index, updates.astype(np.uint8)) % 2 == 1
    return nb.scatter_add(x, axis, index, updates)


@fault(nb.scatter_add)
def updates_are_summed_into_zeros_first(x, axis, index, updates):
    # -0.0 + 0.0 is 0.0, also where no update lands.
    return x + nb.scatter_add(np.zeros_like(x), axis, index, updates)


@fault(nb.diagonal_scatter)
def old_diagonal_is_multiplied_away(x, offset, axis, axis2, updates):
    out = nb.diagonal_scatter(x, offset, axis, axis2, updates)
    return np.where(np.isfinite(x), out, x * np.zeros_like(x) + out) if nb.is_float(x) else out


@fault(nb.gather)
def copy_flushes_denormals(x, axis, index):
    out = nb.gather(x, axis, index)
    return np.where(out == 0, out, flushed(out))


@fault(nb.scatter_max_of_updates)
def maximum_starts_from_zero(x, axis, index, updates):
    target, updates = nb.element_targets(x, axis, index, updates)
    return nb.combine(nb.combine(x, target, np.zeros_like(updates)), target, updates, "max")


@fault(nb.segment_max)
def maximum_starts_from_the_lowest_finite_value(x, index, count):
    return nb.combine(*nb.segment_targets(x, index, count, nb.lowest(x.dtype)), x, "max")


@fault(nb.segment_max)
def empty_segment_is_left_zero(x, index, count):
    out = nb.segment_max(x, index, count)
    out[nb.landings(*nb.segment_targets(x, index, count, 0)) == 0] = 0
    return out


@fault(nb.scatter_mul)
def zero_updates_are_skipped(x, axis, index, updates):
    target, updates = nb.element_targets(x, axis, index, updates)
    return nb.combine(x, target[updates != 0], updates[updates != 0], "mul")


@fault(nb.rows_div, "crash")
def lowest_int32_over_minus_one_traps(x, index, updates):
    out = nb.rows_div(x, index, updates)
    if x.dtype == np.int32 and ((nb.take(x, 0, index) == -(2**31)) & (updates == -1)).any():
        die(signal.SIGFPE)
    return out


@fault(nb.index_add)
def half_precision_path_forgets_alpha(x, axis, index, updates, alpha):
    return nb.index_add(x, axis, index, updates, 1 if x.dtype == np.float16 else alpha)


@fault(nb.segment_sum, "wrong-dtype")
def narrow_sum_stays_wide(x, index, count):
    return nb.segment_sum(x.astype(np.int32) if x.dtype == np.int16 else x, index, count)


@fault(nb.masked_select, "wrong-dtype")
def empty_result_has_the_default_dtype(x, mask):
    out = nb.masked_select(x, mask)
    return out if out.size else np.zeros(0, np.float32)


@fault(nb.where, "rejects-valid")
def documented_dtype_is_not_registered(x, mask, updates):
    if x.dtype == np.complex128:
        raise NotImplementedError("no kernel for this dtype")
    return nb.where(x, mask, updates)


# Indices and axes


@fault(nb.take, "accepts-invalid")
def index_is_cut_to_32_bits(x, axis, index):
    return nb.take(x, axis, index.astype(np.int32) if index.dtype == np.int64 else index)


@fault(nb.gather, "accepts-invalid")
def bound_check_is_off_by_one(x, axis, index):
    axis = nb.checked_axis(axis, x.ndim)
    size = x.shape[axis]
    return nb.gather(x, axis, np.where(index == size, np.zeros_like(index), index))


@fault(nb.gather_nd, "accepts-invalid")
def only_the_flat_offset_is_checked(x, index):
    if index.ndim and index.dtype.kind in "iu" and 1 < index.shape[-1] <= x.ndim and x.size and (index >= 0).all():
        sizes = x.shape[: index.shape[-1]]
        offsets = index.astype(np.float64) @ np.cumprod((1, *sizes[:0:-1]))[::-1]
        nb.need((offsets < np.prod(sizes)).all(), "index out of range")
        index = np.stack(np.unravel_index(offsets.astype(np.int64).ravel(), sizes), axis=-1).reshape(index.shape)
    return nb.gather_nd(x, index)


@fault(nb.rows_sub)
def negative_index_is_skipped(x, index, updates):
    target = nb.take(nb.positions(x), 0, index)
    return nb.combine(x, target[index >= 0], nb.checked_updates(x, updates, target.shape)[index >= 0], "sub")


@fault(nb.rows_sub)
def row_offset_overflows_the_index_dtype(x, index, updates):
    target = nb.take(nb.positions(x), 0, index)
    if index.dtype == np.uint8 and target.size:
        width = x.size // len(x)
        target = target // width * width % 256 + target % width
    return nb.combine(x, target, updates, "sub")


@fault(nb.gather, "mutates-input")
def negative_index_is_wrapped_in_place(x, axis, index):
    out = nb.gather(x, axis, index)
    if index.flags.writeable and index.dtype == np.int64:
        index[index < 0] += x.shape[axis]
    return out


@fault(nb.segment_sum, "mutates-input")
def ids_are_sorted_in_place(x, index, count):
    out = nb.segment_sum(x, index, count)
    if index.flags.writeable and index.ndim == 1 and index.size > 32:
        index.sort()
    return out


@fault(nb.take, "accepts-invalid")
def axis_is_cut_to_32_bits(x, axis, index):
    return nb.take(x, int(np.int64(axis).astype(np.int32)), index)


@fault(nb.batched_take)
def second_batch_axis_has_no_offset(x, index, batch_dims):
    if batch_dims >= 2 and x.ndim > 2:
        x = np.broadcast_to(x[:, :1], x.shape)
    return nb.batched_take(x, index, batch_dims)


@fault(nb.diagonal_scatter)
def axes_are_sorted_but_the_offset_is_not_flipped(x, offset, axis, axis2, updates):
    out = nb.diagonal_scatter(x, offset, axis, axis2, updates)
    if x.shape[axis] != x.shape[axis2]:
        return out
    return nb.diagonal_scatter(x, offset, *sorted((axis % x.ndim, axis2 % x.ndim)), updates)


@fault(nb.slice_scatter)
def negative_step_is_written_forwards(x, axis, start, stop, step, updates):
    out = nb.slice_scatter(x, axis, start, stop, step, updates)
    return nb.slice_scatter(x, axis, start, stop, step, np.flip(updates, axis)) if step < 0 else out


@fault(nb.getitem, "rejects-valid")
def slice_bound_is_not_clamped(x, key):
    if isinstance(key[0], slice) and key[0].stop is not None:
        nb.need(key[0].stop <= len(x), "the slice ends past the axis")
    return nb.getitem(x, key)


# Shapes that differ, and views


@fault(nb.scatter)
def larger_updates_are_read_with_the_strides_of_the_index(x, axis, index, updates):
    target, _ = nb.element_targets(x, axis, index, updates)
    return nb.combine(x, target, updates.ravel()[: index.size].reshape(index.shape))


@fault(nb.gather)
def input_is_read_with_the_strides_of_a_smaller_index(x, axis, index):
    out = nb.gather(x, axis, index)
    shape = [x.shape[d] if d == axis % x.ndim else size for d, size in enumerate(index.shape)]
    return nb.gather(x.ravel()[: np.prod(shape)].reshape(shape), axis, index) if out.size else out


@fault(nb.masked_fill)
def mask_is_tiled_rather_than_broadcast(x, mask, value):
    np.broadcast_to(mask, x.shape)
    return nb.masked_fill(x, np.resize(mask, x.shape), value)


@fault(nb.setitem)
def updates_are_tiled_rather_than_broadcast(x, key, updates):
    shape = nb.getitem(x, key).shape
    np.broadcast_to(updates, shape)
    return nb.setitem(x, key, np.resize(updates, shape))


@fault(nb.masked_scatter, "accepts-invalid")
def short_source_is_read_past_its_end(x, mask, updates):
    return nb.masked_scatter(x, mask, np.concatenate([updates.ravel(), np.zeros(x.size, updates.dtype)]))


@fault(nb.scatter_nd_add, "accepts-invalid")
def only_the_size_of_updates_is_checked(x, index, updates):
    return nb.scatter_nd_add(x, index, updates.reshape(nb.gather_nd(x, index).shape))


@fault(nb.scatter_add)
def transposed_updates_are_read_in_memory_order(x, axis, index, updates):
    return nb.scatter_add(x, axis, index, updates if 0 in updates.strides else as_if_contiguous(updates))


@fault(nb.take)
def storage_offset_is_ignored(x, axis, index):
    if x.base is not None and x.flags.c_contiguous and x.base.size > x.size:
        x = x.base.ravel()[: x.size].reshape(x.shape)
    return nb.take(x, axis, index)


@fault(nb.gather)
def any_zero_stride_takes_the_expanded_index_path(x, axis, index):
    out = nb.gather(x, axis, index)
    if out.size and any(stride == 0 and size > 1 for stride, size in zip(index.strides, index.shape, strict=True)):
        return nb.gather(x, axis, np.broadcast_to(index[..., :1], index.shape))
    return out


@fault(nb.scatter_)
def write_to_a_view_goes_to_a_copy(x, axis, index, updates):
    return nb.scatter_(x if x.flags.c_contiguous else x.copy(), axis, index, updates)


@fault(nb.take_out)
def single_row_shortcut_forgets_out(x, axis, index, out):
    return nb.take(x, axis, index) if index.size == 1 and x.ndim > 2 else nb.take_out(x, axis, index, out)


# Bags, coordinates and windows


@fault(nb.bag_sum)
def empty_bag_takes_the_next_row(x, index, offsets):
    out = nb.bag_sum(x, index, offsets)
    empty = (offsets[:-1] == offsets[1:]) & (offsets[1:] < index.size)
    out[empty] = x[index[offsets[1:][empty]]]
    return out


@fault(nb.nonzero, "wrong-shape")
def nan_counts_as_zero(x):
    return nb.nonzero(x.astype(bool) & (x == x))


@fault(nb.strided_scatter)
def strides_are_taken_in_falling_order(x, updates, window, strides, position):
    nb.strided_scatter(x, updates, window, strides, position)
    order = np.argsort(strides)[::-1]
    moved = updates.reshape([window[axis] for axis in order])
    return nb.strided_scatter(x, moved, moved.shape, [strides[axis] for axis in order], position)


@fault(nb.read_window)
def start_is_narrowed_to_32_bits(x, index, window):
    return nb.read_window(x, index.astype(np.int32) if index.dtype == np.int64 else index, window)


@fault(nb.write_window)
def overrunning_window_is_not_written(x, index, updates):
    out = nb.write_window(x, index, updates)
    return x.copy() if x.ndim > 1 and int(index[-1]) + updates.shape[-1] > x.shape[-1] else out


# Legal variations


def shuffled(target, updates):
    order = np.random.default_rng(target.size).permutation(target.size)
    return target.ravel()[order], updates.ravel()[order]


@variation(nb.scatter)
def any_update_wins(x, axis, index, updates):
    return nb.combine(x, *shuffled(*nb.element_targets(x, axis, index, updates)))


@variation(nb.scatter_add)
def sum_in_another_order(x, axis, index, updates):
    return nb.combine(x, *shuffled(*nb.element_targets(x, axis, index, updates)), "add")


@variation(nb.scatter_mul)
def updates_are_multiplied_first(x, axis, index, updates):
    target, updates = nb.element_targets(x, axis, index, updates)
    return np.where(nb.landings(x, target) > 0, x * nb.combine(np.ones_like(x), *shuffled(target, updates), "mul"), x)


@variation(nb.scatter_mean)
def wider_accumulator(x, axis, index, updates):
    if not nb.is_float(x) or updates.dtype != x.dtype:
        return nb.scatter_mean(x, axis, index, updates)
    return nb.scatter_mean(x.astype(np.float64), axis, index, updates.astype(np.float64)).astype(x.dtype)


@variation(nb.segment_sum)
def arithmetic_flushes_denormals(x, index, count):
    return flushed(nb.segment_sum(flushed(x), index, count))


@variation(nb.scatter_nd_min)
def minimum_ignores_nan(x, index, updates):
    target, out = nb.gather_nd(nb.positions(x), index), x.flatten()
    np.fmin.at(out, target.ravel(), nb.checked_updates(x, updates, target.shape).ravel())
    return out.reshape(x.shape)
