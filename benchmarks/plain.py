"""The yardstick: a plain Hypothesis test that draws every element and calls the framework in its own process.

Run in the framework's interpreter: plain.py FRAMEWORK SECONDS. It prints its cases a second, imports not counted.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

VALUES = st.floats(-100, 100, width=32)


@st.composite
def along_an_axis(draw: st.DrawFn) -> tuple[tuple[Any, ...], Any]:
    shape = draw(arrays.array_shapes(min_dims=1, max_dims=3, max_side=5))
    axis = draw(st.integers(0, len(shape) - 1))
    picks = (*shape[:axis], draw(st.integers(1, 5)), *shape[axis + 1 :])
    x = draw(arrays.arrays(np.float32, shape, elements=VALUES, fill=st.nothing()))
    index = draw(arrays.arrays(np.int64, picks, elements=st.integers(0, shape[axis] - 1), fill=st.nothing()))
    updates = draw(arrays.arrays(np.float32, picks, elements=VALUES, fill=st.nothing()))
    where: list[Any] = list(np.indices(picks))
    where[axis] = index
    expected = x.copy()
    np.add.at(expected, tuple(where), updates)
    return (x, axis, index, updates), expected


@st.composite
def by_coordinates(draw: st.DrawFn) -> tuple[tuple[Any, ...], Any]:
    shape = draw(arrays.array_shapes(min_dims=1, max_dims=3, max_side=5))
    depth, count = draw(st.integers(1, len(shape))), draw(st.integers(1, 5))
    x = draw(arrays.arrays(np.float32, shape, elements=VALUES, fill=st.nothing()))
    index = np.array([[draw(st.integers(0, size - 1)) for size in shape[:depth]] for _ in range(count)], np.int32)
    updates = draw(arrays.arrays(np.float32, (count, *shape[depth:]), elements=VALUES, fill=st.nothing()))
    expected = x.copy()
    np.add.at(expected, tuple(index.T), updates)
    return (x, index, updates), expected


def subject(framework: str) -> tuple[st.SearchStrategy[Any], Callable[..., Any]]:
    if framework == "torch":
        import torch

        tensor = torch.from_numpy
        return along_an_axis(), lambda x, axis, i, u: torch.scatter_add(tensor(x), axis, tensor(i), tensor(u)).numpy()
    if framework == "tensorflow":
        import tensorflow as tf

        return by_coordinates(), lambda *given: tf.tensor_scatter_nd_add(*map(tf.constant, given)).numpy()
    import mindspore

    mindspore.runtime.launch_blocking()
    return by_coordinates(), lambda *given: mindspore.ops.tensor_scatter_add(*map(mindspore.Tensor, given)).asnumpy()


def main() -> None:
    cases, call = subject(sys.argv[1])
    judged = 0

    @settings(max_examples=500, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(cases)
    def check(case: tuple[tuple[Any, ...], Any]) -> None:
        nonlocal judged
        judged += 1
        np.testing.assert_allclose(call(*case[0]), case[1], atol=1e-3)

    started = time.perf_counter()
    while time.perf_counter() - started < float(sys.argv[2]):
        check()
    print(judged / (time.perf_counter() - started))


if __name__ == "__main__":
    main()
