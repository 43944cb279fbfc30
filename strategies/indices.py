"""Index and mask patterns, and indices outside their range."""

from math import prod

import numpy as np

from scattercheck.oracles.dtypes import Array, DType, Shape

PATTERNS = ("unique", "colliding", "all the same", "sorted", "descending", "both ends", "consecutive")
WITHOUT_DUPLICATES = ("unique", "consecutive")
MASKS = ("mixed", "all true", "all false", "one true", "few true", "most true")
# Outliers stand in one coordinate of one index. "negative" is the range that wraps in NumPy.
HIGH_OUTLIERS = ("just past the end", "far past the end", "beyond 32 bits", "highest of its dtype")
LOW_OUTLIERS = ("negative", "just below -n", "lowest of its dtype")


def fill_pattern(pattern: str, size: int, lanes: int, count: int, fills: int, rng: np.random.Generator) -> Array:
    """For each fill and lane, `count` numbers below `size`."""
    shape, steps = (fills, lanes, count), np.arange(count)
    size = max(size, 1)
    if pattern == "unique" and size <= 64:
        return rng.random((fills, lanes, size)).argsort()[..., steps % size]
    if pattern == "both ends":
        return rng.integers(0, 2, shape) * (size - 1)
    start = rng.integers(0, size, (fills, lanes, 1))
    if pattern == "all the same":
        return np.repeat(start, count, axis=2)
    if pattern == "consecutive":
        # From 0 in the first fill, and from anywhere that leaves room in the others.
        start[0] = 0
        return np.asarray((start % max(size - count + 1, 1) + steps) % size)
    if pattern == "unique":
        start[0] = size - count
        return np.asarray((start + steps) % size)
    found = rng.integers(0, size, shape)
    if count > 64:
        # A regular first fill keeps a large reproducer short.
        found[0] = steps % min(size, 7)
    if pattern == "colliding":
        found[..., -1:] = found[..., :1]
        return found
    found.sort()
    return found if pattern == "sorted" else found[..., ::-1]


def outlier_value(outlier: str, index: int, size: int, dtype: DType) -> int:
    """What takes the place of a valid `index` into an axis of `size`."""
    limits = np.iinfo(dtype)
    value = {
        "just past the end": size,
        "far past the end": size + 1000 + index,
        "beyond 32 bits": 2**32 + index,
        "highest of its dtype": limits.max,
        "negative": index - size,
        "just below -n": -size - 1,
        "lowest of its dtype": limits.min,
    }[outlier]
    return int(min(max(value, limits.min), limits.max))


def plant_outliers(index: Array, outlier: str, sizes: Shape, rng: np.random.Generator) -> None:
    """Change one entry of each fill. The last axis runs through `sizes`."""
    flat = index.reshape(len(index), -1)
    for fill, at in enumerate(rng.integers(0, flat.shape[1], len(flat)).tolist()):
        flat[fill, at] = outlier_value(outlier, int(flat[fill, at]), sizes[at % len(sizes)], index.dtype)


def true_count(pattern: str, size: int) -> int:
    few = -(-size // 8)
    counts = {"all true": size, "all false": 0, "one true": min(size, 1), "few true": few, "most true": size - few}
    return counts.get(pattern, (size + 1) // 2)


def fill_mask(pattern: str, shape: Shape, fills: int, rng: np.random.Generator) -> Array:
    """Every fill has as many true elements as the first, so that the results have one shape."""
    size = prod(shape)
    steps = np.arange(size)
    spread = {"mixed": steps % 2 == 0, "few true": steps % 8 == 0, "most true": steps % 8 != 0}
    masks = np.tile(spread.get(pattern, steps >= size - true_count(pattern, size)), (fills, 1))
    rng.permuted(masks[1:], axis=1, out=masks[1:])
    return masks.reshape(fills, *shape)
