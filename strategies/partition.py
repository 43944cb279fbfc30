"""Arguments of a dynamic partition: x, index, count, part."""

from math import prod

import numpy as np

from scattercheck.oracles.dtypes import Array
from scattercheck.strategies.sketch import Sketch

CONDITIONS = ()


def sketch(s: Sketch) -> None:
    picks = s.picks()
    count = s.constants["count"] = s.draw.number("parts", range(1, 5))
    s.constants["part"] = s.draw.number("part", range(count))

    def rotations(index: Array) -> Array:
        """Every fill holds the first one's indices, so that the parts keep their sizes."""
        order = (np.arange(prod(picks)) + np.arange(len(index))[:, None]) % max(prod(picks), 1)
        return np.asarray(index[0].ravel()[order].reshape(index.shape))

    s.index("index", picks, (count,), finish=rotations)
    s.data("x", picks + s.others(s.rank() - 1))
