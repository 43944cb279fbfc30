"""Memory layouts: the same values as a view of other storage."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from scattercheck.oracles.dtypes import Array, Shape
from scattercheck.strategies.draw import Draw

LAYOUTS = ("strided", "offset", "transposed", "expanded", "transposed and expanded")
# TensorFlow and MindSpore cannot slice a tensor of more axes.
MOST_SLICED = 8


@dataclass(frozen=True)
class Layout:
    """The view is the storage, less its first row if `shifted`, permuted by `order`, then sliced, then expanded."""

    name: str
    order: tuple[int, ...] | None = None
    # "strided" takes every second element of this axis, and "expanded" repeats its only one.
    axis: int = 0
    # Beside what its name says, it does not begin where its storage does.
    shifted: bool = False

    @property
    def expanded(self) -> bool:
        return self.name.endswith("expanded")

    def constrain(self, array: Array) -> Array:
        """The nearest values that the view can hold."""
        return np.broadcast_to(self._first(array), array.shape) if self.expanded else array

    @property
    def is_partial(self) -> bool:
        """Whether the storage has elements that the view leaves out."""
        return self.has_offset or self.name == "strided"

    @property
    def has_offset(self) -> bool:
        return self.shifted or self.name == "offset"

    def shows_in(self, shape: Shape) -> bool:
        """Whether the elements lie otherwise than in a new tensor. Along an axis of size 1, no stride is ever taken."""
        if self.order is not None and min(shape[0], shape[self.order[0]]) < 2:
            return False
        return self.name in ("offset", "transposed") or shape[self.axis] > 1

    def storage(self, array: Array, padding: int = 0) -> Array:
        if self.expanded:
            array = self._first(array)
        elif self.name == "strided":
            array = _spread(array, self.axis + 1, slice(0, None, 2), 2 * array.shape[self.axis + 1], padding)
        array = array if self.order is None else array.transpose(0, *np.argsort(self.order) + 1)
        return _spread(array, 1, slice(1, None), array.shape[1] + 1, padding) if self.has_offset else array

    def _first(self, array: Array) -> Array:
        return array[(*(slice(None),) * (self.axis + 1), slice(1))]


def _spread(array: Array, axis: int, part: slice, length: int, padding: int) -> Array:
    whole = np.full((*array.shape[:axis], length, *array.shape[axis + 1 :]), padding, array.dtype)
    whole[(*(slice(None),) * axis, part)] = array
    return whole


@cache
def _fitting(kinds: tuple[str, ...], rank: int, written: bool) -> tuple[str, ...]:
    """Writing to an expanded view has no meaning."""
    known = (kind for kind in LAYOUTS if kind in kinds and not (written and "expanded" in kind))
    return tuple(kind for kind in known if rank > ("transposed" in kind))


def draw_layout(draw: Draw, name: str, shape: Shape, kinds: tuple[str, ...], written: bool) -> Layout | None:
    rank = len(shape)
    if rank > MOST_SLICED or not (fitting := _fitting(kinds, rank, written)):
        return None
    kind = draw.pick(f"layout.{name}", ("contiguous", *fitting), 0.8)
    if kind == "contiguous":
        return None
    order = None
    if kind.startswith("transposed"):
        moved = draw.number(f"transposed axis.{name}", range(1, rank))
        order = (moved, *range(1, moved), 0, *range(moved + 1, rank))
    axis = 0 if kind in ("transposed", "offset") else rank - 1 - draw.number(f"view axis.{name}", range(rank), 0.6)
    return Layout(kind, order, axis, kind != "offset" and "offset" in kinds and draw.flag(f"storage offset.{name}"))
