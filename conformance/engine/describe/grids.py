"""Tensors as the text that a report shows."""

from math import prod

import numpy as np

from scattercheck.engine.execute.trial import Trial
from scattercheck.oracles.admissible import ANY, Admissible
from scattercheck.oracles.dtypes import BY_NAME, NAME, Array, Shape
from scattercheck.oracles.judge import Goal
from scattercheck.reports.result import Grid, Landing

# The most elements shown of the last axes, from the last backwards. Other axes show one.
WINDOW = (12, 8, 3, 2)
LANDINGS = 12
ON_ONE_LINE = 12


def text(value: np.generic) -> str:
    return str(value.astype(np.float32) if NAME[value.dtype] == "bfloat16" else value).strip("()")


def _window(shape: Shape, around: int) -> tuple[Shape, Shape, Array]:
    """Its origin, its shape, and the flat position of each element in it."""
    if not prod(shape):
        return (0,) * len(shape), shape, np.zeros(0, np.int64)
    most = (*WINDOW, *(1,) * len(shape))[: len(shape)][::-1]
    window = shape if prod(shape) <= 64 else tuple(map(min, shape, most))
    centre = np.unravel_index(around, shape)
    origin = tuple(min(max(int(c) - w // 2, 0), n - w) for c, w, n in zip(centre, window, shape, strict=True))
    part = tuple(slice(start, start + size) for start, size in zip(origin, window, strict=True))
    return origin, window, np.ravel(np.arange(prod(shape)).reshape(shape)[part])


def grid(name: str, array: Array, wrong: Array | None = None, note: str = "") -> Grid:
    """`wrong` marks flat elements."""
    origin, window, cells = _window(array.shape, 0 if wrong is None or not wrong.size else int(wrong.argmax()))
    marked = () if wrong is None else tuple(np.flatnonzero(wrong[cells]).tolist())
    shown = tuple(map(text, array.ravel()[cells]))
    dtype = NAME[array.dtype]
    return Grid(
        name=name, dtype=dtype, shape=array.shape, origin=origin, window=window, cells=shown, wrong=marked, note=note
    )


def _alternatives(options: Admissible, dtype: str) -> str:
    if (options.radius == ANY).any():
        return "any"
    with np.errstate(all="ignore"):
        values = options.centre.astype(BY_NAME[dtype])
    texts = list(
        dict.fromkeys(
            f"{centre:.7g} ± {radius:.2g}" if radius > 0 else text(value)
            for value, centre, radius in zip(values[:50], options.centre, options.radius, strict=False)
        )
    )
    return " or ".join(texts[:4]) + " or …" * (len(texts) > 4)


def expected_grid(goal: Goal, call: int, wrong: Array | None) -> Grid:
    admissible = goal.of_call(call)
    origin, window, cells = _window(goal.shape, 0 if wrong is None or not wrong.size else int(wrong.argmax()))
    near = np.isin(admissible.cell, cells)
    admissible = Admissible(admissible.cell[near], admissible.centre[near], admissible.radius[near])
    shown = tuple(_alternatives(admissible.between(cell, cell + 1), goal.dtype) for cell in cells)
    return Grid(name=goal.name, dtype=goal.dtype, shape=goal.shape, origin=origin, window=window, cells=shown)


def input_grids(trial: Trial, call: int) -> tuple[Grid, ...]:
    return tuple(
        grid(given.name, given.array[call, ...], note=f"{given.layout.name} view" if given.layout else "")
        for given in trial.inputs
    )


def one_line(array: Array) -> str:
    def nested(part: Array) -> str:
        return text(part.flat[0]) if not part.ndim else f"[{', '.join(nested(np.asarray(row)) for row in part)}]"

    return f"{NAME[array.dtype]} {nested(array) if 0 < array.size <= ON_ONE_LINE else f'of shape {array.shape}'}"


def inputs_line(trial: Trial, call: int) -> str:
    return "; ".join(f"{given.name} = {one_line(given.array[call, ...])}" for given in trial.inputs)


def landings(trial: Trial, call: int) -> tuple[Landing, ...]:
    """Where each update of a small scatter goes."""
    found = trial.demands.expectation.result
    if found is None or trial.structure.mapped or not 0 < found.target.size <= LANDINGS * found.fills:
        return ()
    size = prod(found.shape)

    def at(position: int, shape: Shape) -> str:
        return f"[{', '.join(map(str, np.unravel_index(position % prod(shape), shape)))}]" if shape else ""

    def origin(source: int) -> str:
        for name, span in found.spans.items():
            if span.start <= source < span.stop:
                return name + at(source - span.start, trial.batch.arrays[name].shape[1:])
        return "value"

    return tuple(
        Landing(update=origin(source), value=text(found.pool[source]), position=at(target, found.shape) or "[]")
        for target, source in zip(found.target.tolist(), found.source.tolist(), strict=True)
        if target // size == call
    )
