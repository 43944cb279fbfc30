"""Arguments of a subscript: x, and a key of slices, integers, index tensors, lists, masks, booleans, None and `...`.

Where the call has `indices` instead of `key`, as index_put has, it is a tuple of tensors for the leading axes.
"""

from math import prod
from typing import Any

import numpy as np

from scattercheck.oracles.arguments import flatten
from scattercheck.oracles.batch import Name
from scattercheck.oracles.dtypes import Array, Shape
from scattercheck.oracles.rules import Condition, KeyPart
from scattercheck.oracles.subscript_read import is_oversized
from scattercheck.strategies.indices import WITHOUT_DUPLICATES
from scattercheck.strategies.sketch import Sketch, insert

CONDITIONS = (Condition.NEGATIVE_STEP, Condition.ZERO_STEP, Condition.BROADCAST_INDEX, Condition.UNSORTED_INDICES)

_ADDRESSING = (KeyPart.SLICE, KeyPart.INTEGER, KeyPart.TENSOR, KeyPart.LIST, KeyPart.MASK)
_ADVANCED = (KeyPart.TENSOR.value, KeyPart.LIST.value, KeyPart.MASK.value)


def sketch(s: Sketch) -> Shape:
    """Returns the shape of the selection."""
    parts = s.rules.key_parts
    rank = s.rank()
    kinds_known = [part.value for part in _ADDRESSING if part in parts]
    kinds = [s.draw.pick(f"key.{axis}", kinds_known, 0.3) for axis in range(s.draw.number("parts", range(1, rank + 1)))]
    lead = next((axis for axis, kind in enumerate(kinds) if kind in _ADVANCED), 0)
    picks = s.picks() if KeyPart.TENSOR.value in kinds else s.picks(1) if KeyPart.LIST.value in kinds else ()
    sizes = s.indexed(prod(picks))
    shape = insert(s.others(rank - 1), lead, sizes)
    skipped = 0
    key: list[Any] = []
    if KeyPart.ELLIPSIS in parts and s.draw.flag("ellipsis", 0.15):
        dots, skipped = s.draw.number("ellipsis at", range(len(kinds) + 1)), rank - len(kinds)
    else:
        dots = -1
    # Stands in for the key, with zeros for indices, to have NumPy work out the shape of the selection.
    model: list[Any] = []
    covered = 0
    for number, kind in enumerate([*kinds, ""]):
        axis = number + skipped * (0 <= dots <= number)
        if number == dots:
            key.append(Ellipsis)
            model.append(Ellipsis)
        if not kind or number < covered:
            continue
        if kind == KeyPart.MASK.value and not any(name.startswith("mask") for name in s.slots):
            end = dots if dots > number else len(kinds)
            depth = s.draw.number("mask rank", range(1, end - number + 1))
            covered, area = number + depth, shape[axis : axis + depth]
            count = s.mask(f"mask{number}", area)
            # Other index tensors must broadcast with the true elements.
            picks = (count,) if not any(name.startswith("index") for name in s.slots) else picks
            part, stand_in = Name(f"mask{number}"), (np.arange(prod(area)) < count).reshape(area)
        else:
            part, stand_in = _part(
                s, kind if kind != KeyPart.MASK.value else kinds_known[0], number, shape[axis], picks
            )
        key.append(part)
        model.append(stand_in)
    if KeyPart.NEW_AXIS in parts and s.draw.flag("new axis", 0.12):
        at = s.draw.number("new axis at", range(len(key) + 1))
        key.insert(at, None)
        model.insert(at, None)
    booleans = [part.value for part in (KeyPart.TRUE, KeyPart.FALSE) if part in parts]
    if booleans and (boolean := s.draw.pick("boolean", ("no", *booleans), 0.9)) != "no":
        if not s.slots and s.draw.flag("boolean alone", 0.3):
            key, model = [], []
        at = s.draw.number("boolean at", range(len(key) + 1))
        key.insert(at, boolean == KeyPart.TRUE.value)
        model.insert(at, key[at])
    s.constants["key" if "key" in s.takes else "indices"] = tuple(key)
    s.data("x", shape)
    try:
        return () if is_oversized(shape, model) else tuple(np.broadcast_to(0, shape)[tuple(model)].shape)
    except IndexError:
        return ()


def _sorted(index: Array) -> Array:
    return np.sort(flatten(index)).reshape(index.shape)


def _part(s: Sketch, kind: str, number: int, size: int, picks: Shape) -> tuple[Any, Any]:
    if kind == KeyPart.SLICE.value:
        part = s.part(str(number), size)
        return part, slice(part.start, part.stop, part.step or None)
    if kind == KeyPart.INTEGER.value:
        return s.position(str(number), size), 0
    if kind == KeyPart.LIST.value:
        count = min(picks[-1], 64) if picks else 1
        stride = int(s.pattern() in WITHOUT_DUPLICATES)
        entries = [s.position(str(number), size), *(step * stride % max(size, 1) for step in range(count - 1))][:count]
        return entries, np.zeros(count, np.int64)
    if picks and any(name.startswith("index") for name in s.slots) and s.wants(Condition.BROADCAST_INDEX, 0.4):
        picks = s.narrowed(f"index{number}", picks)
    in_order = not s.rules.allows(Condition.UNSORTED_INDICES) and s.flaw != Condition.UNSORTED_INDICES.value
    s.index(f"index{number}", picks, (size,), finish=_sorted if in_order else None)
    return Name(f"index{number}"), np.zeros(picks, np.int64)
