"""Arguments that share memory, and what is passed as `out`."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from math import prod
from typing import NamedTuple

from scattercheck.oracles.dtypes import Array
from scattercheck.strategies.draw import Draw
from scattercheck.strategies.sketch import Slot

USUAL = 0.9


class Shared(NamedTuple):
    """The argument `part` is the tensor `whole` itself, or with `inside` a view of its last elements."""

    part: str
    whole: str
    inside: bool = False

    def fits(self, slots: Mapping[str, Slot]) -> bool:
        if self.part not in slots or self.whole not in slots:
            return False
        part, whole = slots[self.part], slots[self.whole]
        has_room = 0 < prod(part.shape) <= prod(whole.shape) if self.inside else part.shape == whole.shape
        return has_room and part.dtype == whole.dtype

    def constrain(self, arrays: Mapping[str, Array]) -> dict[str, Array]:
        """The whole takes the values of the part, which may be an index and so cannot take any."""
        part, whole = arrays[self.part], arrays[self.whole]
        flat, size = whole.reshape(len(whole), prod(whole.shape[1:])).copy(), prod(part.shape[1:])
        flat[:, flat.shape[1] - size :] = part.reshape(len(part), size)
        return {**arrays, self.whole: flat.reshape(whole.shape)}


SHARED = {
    "updates is x": Shared("updates", "x"),
    "updates is a view of x": Shared("updates", "x", inside=True),
    "index is x": Shared("index", "x"),
    "index is a view of x": Shared("index", "x", inside=True),
    "index is updates": Shared("index", "updates"),
    "mask is x": Shared("mask", "x"),
    "mask is a view of x": Shared("mask", "x", inside=True),
    "mask is updates": Shared("mask", "updates"),
    "rows is index": Shared("rows", "index"),
    "one index twice": Shared("index1", "index0"),
}


class Out(StrEnum):
    FITTING = "of the result's shape"
    EMPTY = "empty"
    WRONG_SIZE = "of the wrong size"
    STRIDED = "a strided view"
    TRANSPOSED = "a transposed view"
    INPUT = "x itself"
    OFFSET = "an offset view"


OUT_VIEWS = {Out.STRIDED: "strided", Out.TRANSPOSED: "transposed", Out.OFFSET: "offset"}


def draw_shared(draw: Draw, offered: Collection[str], slots: Mapping[str, Slot], fixed: Collection[str]) -> str:
    """A key of SHARED, or nothing. The tensors in `fixed` are left alone."""
    free = {name: slot for name, slot in slots.items() if name not in fixed}
    options = [name for name in offered if SHARED[name].fits(free)]
    chosen = draw.pick("shared", ("no", *options), USUAL) if options else "no"
    return "" if chosen == "no" else chosen


def draw_out(draw: Draw, layouts: Collection[str], may_be_x: bool) -> Out:
    lacking = {out: layout not in layouts for out, layout in OUT_VIEWS.items()} | {Out.INPUT: not may_be_x}
    return Out(draw.pick("out", [out.value for out in Out if not lacking.get(out)], 0.6))
