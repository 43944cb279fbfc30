"""The lengths of an axis: a few elements, or a rung of a ladder that reaches past every parallel grain size."""

from bisect import bisect_right
from functools import cache

SMALL = range(1, 6)
# Vector widths, what 8 and 16 bits and half precision can count, and the sizes at which kernels split their work.
EDGES = (8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 32768, 65536)
# Four rungs to each doubling, so that an even choice among them is log-uniform. Stored witnesses name the last three.
_RUNGS = {*(round(2 ** (step / 4)) for step in range(10, 67)), 600, 4200, 100_003}
# 0 stands for a small size.
LARGE = (0, *sorted(_RUNGS | {edge + step for edge in EDGES for step in (-1, 0, 1)}))
# The least size of each size class: part of a vector or a few, many vectors, blocks, and work for several threads.
CLASSES = (0, 6, 64, 1024, 32769)
# The most elements in one tensor.
ROOM = 400_000


def size_class(size: int) -> int:
    return CLASSES[bisect_right(CLASSES, size) - 1]


@cache
def within(room: int) -> tuple[int, ...]:
    return LARGE[: bisect_right(LARGE, room)]
