"""Sizes that follow from the dtypes of a call: what a narrow type can no longer count, or no longer index."""

from collections.abc import Iterator

import numpy as np

from scattercheck.oracles.dtypes import BY_NAME, is_inexact, is_integer, precision
from scattercheck.strategies.draw import Value
from scattercheck.strategies.labels import TOPICS, Role
from scattercheck.strategies.sizes import CLASSES
from scattercheck.strategies.structure import Structure

Pins = dict[str, Value]
# Integers add up exactly, so one lost update shows. Threads may split the indices, or the elements of each slice.
CONTENDED: tuple[Pins, ...] = tuple(
    {"dtype": "int64", "indices": "all the same", "key.0": "tensor", **sizes}
    for sizes in ({"large index count": 32769}, {"rank": 2, "count.0": 2, "large other axis": 32769})
)
_EXTENTS = [name for name, about in TOPICS.items() if about.role is Role.LARGE]


def _countable(name: str) -> int:
    """The first count that the dtype cannot hold, or cannot step on from."""
    dtype = BY_NAME[name]
    if is_inexact(dtype):
        return int(1 / precision(dtype).unit)
    return int(np.iinfo(dtype).max) + 1 if is_integer(dtype) else 2**64


def _limits(above: int, most: int) -> dict[str, int]:
    return {name: limit for name in BY_NAME if above < (limit := _countable(name)) <= most}


def of_indices(above: int, most: int) -> Iterator[Pins]:
    """Each extent, one longer than each index dtype counts. Unique indices begin at the far end of a long axis.

    A single index often has a path of its own, so each goes with one and with several.
    """
    for name, limit in _limits(above, most).items():
        for extent in _EXTENTS if is_integer(BY_NAME[name]) else ():
            rank = 1 + ("other" in extent) + 2 * ("outer" in extent)
            for count in (3,) if "count" in extent else (3, 1):
                yield {"key.0": "tensor", "rank": rank, "count.0": count, "index dtype": name, extent: limit + 1}


def of_counts(above: int, most: int) -> Iterator[Pins]:
    """As many updates in one place as each dtype counts, and twice as many."""
    for name, limit in _limits(above, most).items():
        for rank, count in ((1, limit), (1, 2 * limit + 1), (2, 2 * limit + 1))[: 3 if limit < CLASSES[-1] // 2 else 1]:
            pile: Pins = {"indices": "all the same", "values": "exact sums", "large index count": count}
            yield {"key.0": "tensor", "rank": rank, "size.0": 2, "dtype": name, **pile}


def applies(structure: Structure, pins: Pins) -> bool:
    """Whether the call has the index and the extent that the pins are about."""
    return all(label in structure.choices for label in pins if label in ("index dtype", *_EXTENTS))
