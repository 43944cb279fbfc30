"""x[key], as NumPy defines it, with the API's own rules for indices out of range."""

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from scattercheck.oracles.arguments import (
    NOWHERE,
    AddressMap,
    Arguments,
    Irregular,
    Oversized,
    Uneven,
    broadcast,
    check_size,
    flatten,
    shared,
)
from scattercheck.oracles.batch import Name
from scattercheck.oracles.dtypes import Array, Shape
from scattercheck.oracles.rules import Condition, Stance

# Of one call. The parts of a key multiply, so it can select far more than any argument holds.
MOST_SELECTED = 2**19


def check_slice(args: Arguments, part: slice, size: int) -> None:
    if part.step == 0:
        args.refuse(Condition.ZERO_STEP, "the step is zero")
    if part.step is not None and part.step < 0:
        args.meet(Condition.NEGATIVE_STEP)
    if any(bound is not None and not -size <= bound <= size for bound in (part.start, part.stop)):
        args.meet(Condition.SLICE_PAST_END)


def _is_mask(part: object) -> bool:
    return isinstance(part, Name) and part.name.startswith("mask")


def _width(args: Arguments, part: Any) -> int:
    """How many axes of x a part of the key stands for."""
    if part is None or part is Ellipsis or isinstance(part, bool):
        return 0
    return args.batch.arrays[part.name].ndim - 1 if _is_mask(part) else 1


def select(args: Arguments, x: Array) -> Array:
    key = args.constants["key" if "key" in args else "indices"]
    spare = x.ndim - 1 - sum(_width(args, part) for part in key)
    args.need("key_length", spare >= 0, f"too many indices for rank {x.ndim - 1}")
    widths = [spare if part is Ellipsis else _width(args, part) for part in key]
    axes = list(accumulate(widths, initial=1))
    try:
        return _subscript(args, *_resolve(args, x, list(zip(key, axes, widths, strict=False))))
    except Irregular as irregular:
        # Where a slice selects nothing, nothing is addressed, and NumPy itself has long let a bad index pass.
        slices = [(part, x.shape[axis]) for part, axis in zip(key, axes, strict=False) if isinstance(part, slice)]
        if any(part is False for part in key) or any(part.step != 0 and not range(size)[part] for part, size in slices):
            raise Irregular(irregular.condition, Stance.UNDEFINED, irregular.detail, irregular.rule) from None
        raise


def _resolve(args: Arguments, x: Array, key: list[tuple[Any, int, int]]) -> tuple[Array, list[Any]]:
    """Check each part of the key, which comes with its first axis and its width, and bring its indices into range."""
    parts: list[Any] = []
    indices: list[tuple[Array, int]] = []
    for part, axis, width in key:
        if isinstance(part, slice):
            check_slice(args, part, x.shape[axis])
        elif isinstance(part, bool):
            # It is a mask of rank 0.
            part = np.full(args.fills, part)
        elif _is_mask(part):
            part = args.mask(part.name)
            args.need(
                "mask_shape",
                part.shape[1:] == x.shape[axis : axis + width],
                "a mask does not match the axes that it covers",
            )
        elif part is not None and part is not Ellipsis:
            index = args.index(part.name) if isinstance(part, Name) else np.array([part] * args.fills, np.int64)
            indices.append((index, x.shape[axis]))
            part, dropped = args.resolve(index, x.shape[axis])
            if dropped is not None:
                # Dropped entries point at one more slice, which leads nowhere.
                part = np.where(dropped, x.shape[axis], part)
                x = np.insert(x, x.shape[axis], NOWHERE, axis=axis)
        parts.append(part)
    if len({index.shape[1:] for index, _ in indices} - {()}) > 1:
        args.meet(Condition.BROADCAST_INDEX)
    if args.rules.stance(Condition.UNSORTED_INDICES) is not Stance.VALID and _is_unsorted(args, indices):
        args.meet(Condition.UNSORTED_INDICES)
    return x, parts


def _is_unsorted(args: Arguments, indices: list[tuple[Array, int]]) -> bool:
    """Whether any index falls somewhere, after it is broadcast and its negative entries are counted from the end."""
    shape = args.common_shape(*(index.shape[1:] for index, _ in indices))
    check_size(args.fills, *shape)
    falls = np.zeros(args.fills, bool)
    for index, size in indices:
        listed = flatten(broadcast(np.where(index < 0, index + size, index), shape))
        falls |= (listed[:, 1:] < listed[:, :-1]).any(axis=1)
    return bool(shared(falls))


def is_oversized(shape: Shape, key: Sequence[Any]) -> bool:
    """Whether a NumPy key selects too much. A column of indices and a mask can square a size."""
    arrays = [part for part in key if isinstance(part, np.ndarray)]
    # NumPy makes room for the selection before it sees that an index points into an empty axis.
    shape = tuple(max(size, 1) for size in shape)
    if prod(array.size for array in arrays) * prod(shape) <= MOST_SELECTED or not arrays:
        return False
    single: list[Any] = []
    for part in key:
        single += [0] * (part.ndim if part.dtype.kind == "b" else 1) if isinstance(part, np.ndarray) else [part]
    try:
        picks = np.broadcast_shapes(*((np.count_nonzero(a),) if a.dtype.kind == "b" else a.shape for a in arrays))
        each = np.broadcast_to(0, shape)[tuple(single)].size
    except (ValueError, IndexError):
        return False
    return bool(prod(picks) * max(each, 1) > MOST_SELECTED)


def _subscript(args: Arguments, x: Array, parts: list[Any]) -> Array:
    if not any(isinstance(part, np.ndarray) for part in parts):
        return x[(slice(None), *parts)]
    columns = [part if isinstance(part, np.ndarray) else [part] * args.fills for part in parts]
    if is_oversized(x.shape[1:], [column[0] for column in columns]):
        raise Oversized
    try:
        found = [np.asarray(case)[key] for case, key in zip(x, zip(*columns, strict=True), strict=True)]
    except IndexError as error:
        if any(isinstance(part, np.ndarray) and part.dtype.kind == "b" and (part != part[0]).any() for part in parts):
            raise Uneven from None
        if any(isinstance(part, np.ndarray) and part.dtype.kind == "b" and not part.any() for part in parts):
            raise Irregular(Condition.BAD_SHAPE, Stance.UNDEFINED, "a mask selects nothing", "broadcast") from None
        args.refuse(Condition.BAD_SHAPE, str(error).strip(), "broadcast")
    if len({case.shape for case in found}) > 1:
        raise Uneven
    return np.array(found)


def address(args: Arguments) -> AddressMap:
    return args.read(select(args, args.positions("x")))
