"""A correct backend in plain NumPy, for faults to be planted in. Negative indices wrap, and all else bad raises."""

from math import prod

import ml_dtypes
import numpy as np

__version__ = "1.0"

UFUNCS = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


def need(holds, message):
    if not holds:
        raise ValueError(message)


def is_float(array):
    return array.dtype.kind in "fV"


def positions(x):
    return np.arange(x.size).reshape(x.shape)


def checked_axis(axis, rank):
    need(-rank <= axis < rank, "axis out of range")
    return axis % rank


def checked_index(index, size):
    need(index.dtype.kind in "iu", "the index must hold integers")
    index = index.astype(np.int64)
    need(((index >= -size) & (index < size)).all(), "index out of range")
    return np.where(index < 0, index + size, index)


def checked_mask(mask):
    need(mask.dtype == bool, "the mask must be boolean")
    return mask


def checked_updates(x, updates, shape):
    need(updates.dtype == x.dtype, "updates must have the dtype of x")
    need(updates.shape == shape, "updates has the wrong shape")
    return updates


def combine(x, target, updates, reduce="assign"):
    """A copy of x, with each update applied in turn to its flat position."""
    out, updates = x.flatten(), checked_updates(x, updates, target.shape).ravel()
    if reduce == "assign":
        out[target.ravel()] = updates
    elif reduce == "div":
        exact = x.dtype.kind in "iub"
        need(not exact or updates.all(), "integer division by zero")
        (np.floor_divide if exact else np.divide).at(out, target.ravel(), updates)
    else:
        UFUNCS[reduce].at(out, target.ravel(), updates)
    return out.reshape(x.shape)


def landings(x, target):
    return np.bincount(target.ravel(), minlength=x.size).reshape(x.shape)


def divided(total, count):
    count = np.maximum(count, 1)
    if total.dtype.kind in "iub":
        return (total // count.astype(np.uint64 if total.dtype.kind == "u" else np.int64)).astype(total.dtype)
    return np.where(count == 1, total, (total / count.astype(np.float64)).astype(total.dtype))


def lowest(dtype):
    if dtype.kind == "b":
        return False
    return np.iinfo(dtype).min if dtype.kind in "iu" else ml_dtypes.finfo(dtype).min


def gather(x, axis, index):
    axis = checked_axis(axis, x.ndim)
    need(index.ndim == x.ndim, "index must have the rank of x")
    need(all(index.shape[d] <= x.shape[d] for d in range(x.ndim) if d != axis), "index is larger than x")
    coordinates = list(np.indices(index.shape, sparse=True))
    coordinates[axis] = checked_index(index, x.shape[axis])
    return x[tuple(coordinates)]


def take(x, axis, index):
    axis = checked_axis(axis, x.ndim)
    return np.asarray(x[(*(slice(None),) * axis, checked_index(index, x.shape[axis]))]).copy()


def take_out(x, axis, index, out):
    out[...] = take(x, axis, index)
    return out


def batched_take(x, index, batch_dims):
    need(batch_dims < x.ndim and x.shape[:batch_dims] == index.shape[:batch_dims], "the batch axes differ")
    index = checked_index(index, x.shape[batch_dims])
    return np.asarray(x[(*np.indices(index.shape, sparse=True)[:batch_dims], index)]).copy()


def gather_nd(x, index):
    need(index.ndim and 0 < index.shape[-1] <= x.ndim, "index has the wrong depth")
    coordinates = (checked_index(index[..., d], x.shape[d]) for d in range(index.shape[-1]))
    return np.asarray(x[tuple(coordinates)]).copy()


def element_targets(x, axis, index, updates):
    """Where an element-wise scatter writes, and what. Only the corner of updates that the index covers is used."""
    target = gather(positions(x), axis, index)
    need(updates.ndim == index.ndim, "updates must have the rank of index")
    return target, checked_updates(x, updates[tuple(map(slice, index.shape))], index.shape)


def scatter(x, axis, index, updates):
    return combine(x, *element_targets(x, axis, index, updates))


def scatter_(x, axis, index, updates):
    x[...] = scatter(x, axis, index, updates)
    return x


def scatter_add(x, axis, index, updates):
    return combine(x, *element_targets(x, axis, index, updates), "add")


def scatter_mul(x, axis, index, updates):
    return combine(x, *element_targets(x, axis, index, updates), "mul")


def scatter_max_of_updates(x, axis, index, updates):
    target, updates = element_targets(x, axis, index, updates)
    return combine(combine(x, target, updates), target, updates, "max")


def scatter_mean(x, axis, index, updates):
    target, updates = element_targets(x, axis, index, updates)
    return divided(combine(x, target, updates, "add"), landings(x, target) + 1)


def scatter_nd_add(x, index, updates):
    return combine(x, gather_nd(positions(x), index), updates, "add")


def scatter_nd_min(x, index, updates):
    return combine(x, gather_nd(positions(x), index), updates, "min")


def index_add(x, axis, index, updates, alpha):
    target = take(positions(x), axis, index)
    return combine(x, target, np.asarray(updates * np.array(alpha).astype(updates.dtype)), "add")


def rows_add_(x, index, updates):
    x[...] = combine(x, take(positions(x), 0, index), updates, "add")
    return x


def rows_sub(x, index, updates):
    return combine(x, take(positions(x), 0, index), updates, "sub")


def rows_div(x, index, updates):
    return combine(x, take(positions(x), 0, index), updates, "div")


def masked_select(x, mask):
    return x[np.broadcast_to(checked_mask(mask), x.shape)]


def masked_scatter(x, mask, updates):
    target = masked_select(positions(x), mask)
    return combine(x, target, updates.ravel()[: target.size])


def masked_fill(x, mask, value):
    return np.where(np.broadcast_to(checked_mask(mask), x.shape), np.array(value, x.dtype), x)


def where(x, mask, updates):
    return np.where(np.broadcast_to(checked_mask(mask), x.shape), checked_updates(x, updates, x.shape), x)


def boolean_mask(x, mask, axis):
    axis = checked_axis(axis, x.ndim)
    need(x.shape[axis : axis + mask.ndim] == mask.shape, "the mask does not match x")
    return x[(*(slice(None),) * axis, checked_mask(mask))]


def slice_scatter(x, axis, start, stop, step, updates):
    key = (*(slice(None),) * checked_axis(axis, x.ndim), slice(start, stop, step))
    return combine(x, positions(x)[key], updates)


def diagonal_scatter(x, offset, axis, axis2, updates):
    return combine(x, positions(x).diagonal(offset, checked_axis(axis, x.ndim), checked_axis(axis2, x.ndim)), updates)


def getitem(x, key):
    # NumPy lets a bad index pass if the result is empty, which the oracle allows too.
    return np.asarray(x[key]).copy()


def setitem(x, key, updates):
    target = getitem(positions(x), key)
    x[...] = combine(x, target, np.broadcast_to(updates, target.shape))
    return x


def segment_targets(x, index, count, start):
    need(x.shape[: index.ndim] == index.shape and count >= 0, "the ids do not match x")
    out = np.full((count, *x.shape[index.ndim :]), start, x.dtype)
    return out, take(positions(out), 0, index)


def segment_sum(x, index, count):
    return combine(*segment_targets(x, index, count, 0), x, "add")


def segment_max(x, index, count):
    out, target = segment_targets(x, index, count, lowest(x.dtype))
    return combine(combine(out, target, x), target, x, "max")


def segment_mean(x, index, count):
    out, target = segment_targets(x, index, count, 0)
    return divided(combine(out, target, x, "add"), landings(out, target))


def partition(x, index, count, part):
    need(x.shape[: index.ndim] == index.shape, "index does not match x")
    need((index >= 0).all(), "negative index")
    return x[checked_index(index, count) == part]


def stitch_rows(indices, pieces):
    after = pieces[0].shape[indices[0].ndim :]
    for index, piece in zip(indices, pieces, strict=True):
        checked_updates(pieces[0], piece, index.shape + after)
        need(index.dtype.kind in "iu" and (index >= 0).all(), "bad index")
    rows = np.concatenate([index.ravel().astype(np.int64) for index in indices])
    flat = [piece.reshape(index.size, prod(after)) for index, piece in zip(indices, pieces, strict=True)]
    out = np.zeros((rows.max(initial=-1) + 1, *after), pieces[0].dtype)
    return out, rows, np.concatenate(flat).reshape(rows.size, *after)


def stitch(indices, pieces):
    out, rows, values = stitch_rows(indices, pieces)
    out[rows] = values
    return out


def bag_sum(x, index, offsets):
    need(x.ndim == 2 and index.ndim == offsets.ndim == 1, "the table must be a matrix, and the others vectors")
    need(offsets.size and offsets[0] == 0 and offsets[-1] == index.size, "the offsets do not cover the index")
    need((offsets[:-1] <= offsets[1:]).all(), "the offsets fall")
    bags = np.arange(offsets.size - 1).repeat(np.diff(offsets).astype(np.int64))
    return segment_sum(take(x, 0, index), bags, offsets.size - 1)


def nonzero(x):
    return np.argwhere(x.astype(bool))


def strided_scatter(x, updates, window, strides, position):
    steps = np.tensordot(strides, np.indices(window), 1)
    need(0 <= position <= x.size - 1 - int(steps.max(initial=-1)), "the view does not lie inside x")
    return combine(x, position + steps, updates)


def read_window(x, index, window):
    need(index.dtype.kind in "iu" and index.shape == (x.ndim,) == (len(window),), "one integer start for each axis")
    need(all(size <= room for size, room in zip(window, x.shape, strict=True)), "the window is larger than x")
    axes = zip(index.tolist(), x.shape, window, strict=True)
    starts = [min(max(start, 0), room - size) for start, room, size in axes]
    return np.array(x[tuple(slice(start, start + size) for start, size in zip(starts, window, strict=True))])


def write_window(x, index, updates):
    return combine(x, read_window(positions(x), index, updates.shape), updates)
