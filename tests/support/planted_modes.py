"""Faults that need a mode, earlier calls or threads, and backends that misbehave as processes.

An `Operator` has one rule for each transformation, as in a real framework. A planted fault replaces one of them.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from random import Random

import numpy as np
import numpy_backend as nb

_tracing = False


@dataclass(frozen=True)
class Operator:
    kernel: Callable
    compiled: Callable | None = None
    # The forward pass of a gradient.
    recorded: Callable | None = None
    # Each takes the weights, the tangents or the mapped axes, and then the kernel's arguments.
    vjp: Callable | None = None
    compiled_vjp: Callable | None = None
    jvp: Callable | None = None
    batched: Callable | None = None
    traceable: bool = True

    def __call__(self, *arguments):
        return (self, arguments) if _tracing else self.kernel(*arguments)


def _trace(call, tensors):
    global _tracing
    _tracing = True
    try:
        return call(*tensors)
    finally:
        _tracing = False


def compiled(call, not_compiled, *tensors):
    operator, arguments = _trace(call, tensors)
    assert operator.traceable, not_compiled
    return (operator.compiled or operator.kernel)(*arguments)


def grad(call, weigh, *tensors, compiled=False):
    operator, arguments = _trace(call, tensors)
    result = (operator.recorded or operator.kernel)(*arguments)
    return result, *((compiled and operator.compiled_vjp) or operator.vjp)(weigh(result), *arguments)


def jvp(call, tangents, *tensors):
    operator, arguments = _trace(call, tensors)
    return operator.kernel(*arguments), operator.jvp(tangents, *arguments)


def vmap(call, axes, *tensors):
    operator, arguments = _trace(call, tensors)
    if operator.batched is not None:
        return operator.batched(axes, *arguments)
    return np.stack([call(*example) for example in zip(*_examples_first(axes, tensors), strict=True)])


def _examples_first(axes, tensors):
    pairs = list(zip(tensors, axes, strict=True))
    size = next(tensor.shape[axis] for tensor, axis in pairs if axis is not None)
    return [np.broadcast_to(t, (size, *t.shape)) if axis is None else np.moveaxis(t, axis, 0) for t, axis in pairs]


# Correct rules


def _take_vjp(weights, x, axis, index, reduce="add"):
    return (nb.combine(np.zeros_like(x), nb.take(nb.positions(x), axis, index), weights, reduce),)


def _wide(array):
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def _product_slopes(x, axis, index, updates):
    """Of the result with respect to x, and to each update that is used."""
    target, used = nb.element_targets(x, axis, index, updates)
    x, used, ones = _wide(x), _wide(used), _wide(np.ones_like(x))
    zero = used == 0
    factors = np.where(zero, 1, used)
    others = nb.combine(x, target, factors, "mul").ravel()[target] / factors
    others = np.where(nb.landings(x, target[zero]).ravel()[target] > zero, 0, others)
    return target, nb.combine(ones, target, used, "mul"), others


def _padded(gradient, updates):
    out = np.zeros_like(updates)
    out[tuple(map(slice, gradient.shape))] = gradient.astype(updates.dtype)
    return out


def _mul_vjp(weights, x, axis, index, updates, conjugate=np.conj):
    target, of_x, of_updates = _product_slopes(x, axis, index, updates)
    weights = _wide(weights)
    gradient = weights.ravel()[target] * conjugate(of_updates)
    return (weights * conjugate(of_x)).astype(x.dtype), _padded(gradient, updates)


def _mul_jvp(tangents, x, axis, index, updates):
    target, of_x, of_updates = _product_slopes(x, axis, index, updates)
    used = _wide(tangents[1])[tuple(map(slice, index.shape))]
    return nb.combine(_wide(tangents[0]) * of_x, target, used * of_updates, "add").astype(x.dtype)


def _max_vjp(weights, x, index, count, share=True):
    out, target = nb.segment_targets(x, index, count, 0)
    tied = x == nb.segment_max(x, index, count).ravel()[target]
    sharers = nb.landings(out, target[tied]).ravel()[target] if share else 1
    return (np.asarray(_wide(weights).ravel()[target] * tied / sharers).astype(x.dtype),)


def _scatter_vjp(weights, x, axis, index, updates, losers=False):
    target, _ = nb.element_targets(x, axis, index, updates)
    order = nb.positions(target)
    won = nb.combine(nb.positions(x), target, order).ravel()[target] == order
    passed = np.where(won | losers, weights.ravel()[target], np.zeros((), x.dtype))
    return nb.combine(weights, target, np.zeros_like(passed)), _padded(passed, updates)


take = Operator(nb.take, vjp=_take_vjp, jvp=lambda tangents, x, axis, index: nb.take(tangents[0], axis, index))
scatter = Operator(nb.scatter, vjp=_scatter_vjp)
scatter_mul = Operator(nb.scatter_mul, vjp=_mul_vjp, jvp=_mul_jvp)
segment_max = Operator(nb.segment_max, vjp=_max_vjp)
masked_fill = Operator(nb.masked_fill)


# Faulty rules


def _clamped(x, axis, index):
    size = x.shape[nb.checked_axis(axis, x.ndim)]
    return np.minimum(index.astype(np.int64), size - 1) if index.dtype.kind in "iu" else index


def _clamping_take(x, axis, index):
    return nb.take(x, axis, _clamped(x, axis, index))


def _clamping_vjp(weights, x, axis, index):
    return _take_vjp(weights, x, axis, _clamped(x, axis, index))


def _specialised_on_rank(x, axis, index):
    nb.need(index.ndim < 3, "no lowering for this index")
    return nb.take(x, axis, index)


def _fused_in_float32(x, axis, index):
    return nb.take(x.astype(np.float32).astype(x.dtype) if x.dtype == np.float64 else x, axis, index)


def _drops_negative(weights, x, axis, index):
    target = nb.take(nb.positions(x), axis, index)
    negative = np.broadcast_to((index < 0).reshape(index.shape + (1,) * (x.ndim - 1 - axis % x.ndim)), target.shape)
    return (nb.combine(np.zeros_like(x), target[~negative], weights[~negative], "add"),)


def _rejects_empty(weights, x, axis, index):
    nb.need(index.size, "the backward kernel needs an index")
    return _take_vjp(weights, x, axis, index)


def _divides_by_the_factor(tangents, x, axis, index, updates):
    return _mul_jvp((tangents[0], np.where(updates == 0, np.zeros_like(updates), tangents[1])), x, axis, index, updates)


def _assumes_the_first_axis(axes, x, mask, value):
    # Right for axis 0. Any other is moved by a reshape, where a transpose is due.
    xs, masks = _examples_first(axes, (x, mask))
    xs = xs if axes[0] is None else x.reshape(xs.shape)
    return np.stack([nb.masked_fill(*example, value) for example in zip(xs, masks, strict=True)])


def _shares_the_first_mask(axes, x, mask, value):
    xs, masks = _examples_first(axes, (x, mask))
    return np.stack([nb.masked_fill(xs[n], masks[0 if axes[0] is None else n], value) for n in range(len(xs))])


def _checks_only_the_last_example(axes, x, axis, index):
    xs, indices = _examples_first(axes, (x, index))
    return np.stack(
        [(nb.take if n == len(xs) - 1 else _clamping_take)(xs[n], axis, indices[n]) for n in range(len(xs))]
    )


bounds_check_is_compiled_away = replace(take, compiled=_clamping_take)
lowering_lacks_a_rank = replace(take, compiled=_specialised_on_rank)
fusion_narrows_float64 = replace(take, compiled=_fused_in_float32)
falls_back_to_eager = replace(take, traceable=False)
backward_overwrites_duplicates = replace(take, vjp=lambda *arguments: _take_vjp(*arguments, "assign"))
backward_drops_negative_indices = replace(take, vjp=_drops_negative)
backward_rejects_an_empty_index = replace(take, vjp=_rejects_empty)
compiled_backward_overwrites_duplicates = replace(take, compiled_vjp=backward_overwrites_duplicates.vjp)
conjugate_is_missing = replace(scatter_mul, vjp=lambda *arguments: _mul_vjp(*arguments, conjugate=np.asarray))
each_tie_gets_the_whole_gradient = replace(segment_max, vjp=lambda *arguments: _max_vjp(*arguments, share=False))
overwritten_updates_get_a_gradient = replace(scatter, vjp=lambda *arguments: _scatter_vjp(*arguments, losers=True))
zero_factor_has_no_tangent = replace(scatter_mul, jvp=_divides_by_the_factor)
mapped_axis_is_assumed_first = replace(masked_fill, batched=_assumes_the_first_axis)
unmapped_input_unmaps_the_mask = replace(masked_fill, batched=_shares_the_first_mask)
only_the_last_example_is_checked = replace(take, batched=_checks_only_the_last_example)
recorded_call_checks_no_index = replace(take, recorded=_clamping_take, vjp=_clamping_vjp)


# State and threads

_highest_rank = 0
_failed = False
_calls = count(1)
_lock = threading.Lock()


def keeps_the_strides_of_a_higher_rank(x, axis, index, updates):
    global _highest_rank
    out = nb.scatter(x, axis, index, updates)
    _highest_rank = max(_highest_rank, x.ndim)
    return out if x.ndim == _highest_rank else nb.scatter(x, axis, np.zeros_like(index), updates)


def error_flag_is_not_cleared(x, axis, index):
    global _failed
    was_set, _failed = _failed, True
    out = nb.take(x, axis, index)
    _failed = False
    return np.zeros_like(out) if was_set else out


def loses_an_update_now_and_then(x, axis, index, updates):
    """A race. Its dice are shared by all workers of a run: a test of it repeats, yet no call history explains it."""
    out = nb.scatter_add(x, axis, index, updates)
    with open(os.path.join(os.environ["TMPDIR"], "throws"), "ab") as throws:
        throws.write(b".")
        return x.copy() if Random(throws.tell()).random() < 0.02 else out


def order_varies_between_calls(x, axis, index, updates):
    target, updates = (array.ravel() for array in nb.element_targets(x, axis, index, updates))
    way = slice(None, None, 1 if next(_calls) % 2 else -1)
    return nb.combine(x, target[way], updates[way], "add")


def holds_its_lock(x, index, updates):
    with _lock:
        return nb.rows_add_(x, index, updates)


def reads_before_it_takes_the_lock(x, index, updates):
    out = nb.rows_add_(x.copy(), index, updates)
    if threading.current_thread() is not threading.main_thread():
        time.sleep(0.0005)
    with _lock:
        x[...] = out
    return x


# For baselines: one API as it changes from release to release.


def _drops_the_last_row(dtypes, x, axis, index):
    out = nb.take(x, axis, index)
    if x.dtype.name in dtypes and out.size:
        out.reshape(-1)[-1] = 0
    return out


def wrong_in_float16(x, axis, index):
    return _drops_the_last_row(("float16",), x, axis, index)


def wrong_in_float16_and_int16(x, axis, index):
    return _drops_the_last_row(("float16", "int16"), x, axis, index)


def wrong_in_float16_and_float64(x, axis, index):
    return _drops_the_last_row(("float16", "float64"), x, axis, index)


def wrong_in_float16_and_for_negative_indices(x, axis, index):
    out = wrong_in_float16(x, axis, index)
    return nb.take(x, axis, np.maximum(index, 0)) if (index < 0).any() else out


def wrong_in_float16_and_clamps(x, axis, index):
    return wrong_in_float16(x, axis, index) if x.dtype == np.float16 else _clamping_take(x, axis, index)


# Misbehaving processes. Each misbehaves for int16 alone, and is wrong in complex128, which a check meets later.


def _misbehaving(act):
    def function(x, axis, index):
        if x.dtype == np.int16:
            act()
        return _drops_the_last_row(("complex128",), x, axis, index)

    return function


def _flood():
    for _ in range(200):
        sys.stdout.write("x" * 100_000)


def _exhaust():
    """Untouched pages count against the worker's limit, and cost the machine nothing."""
    hoard = []
    try:
        for _ in range(64):
            hoard.append(np.empty(1 << 29, np.uint8))
    except MemoryError:
        os.abort()


_poisoned = False


def poisons_its_process(x, axis, index):
    global _poisoned
    _poisoned = _poisoned or bool(x.ndim and -x.ndim <= axis < x.ndim and (index >= x.shape[axis]).any())
    if _poisoned:
        raise RuntimeError("device-side assert triggered")
    return nb.take(x, axis, index)


def always_crashes(x, axis, index):
    os.abort()


is_killed = _misbehaving(lambda: os.kill(os.getpid(), signal.SIGKILL))
exits = _misbehaving(lambda: os._exit(3))
hangs = _misbehaving(threading.Event().wait)
floods = _misbehaving(_flood)
exhausts_memory = _misbehaving(_exhaust)
