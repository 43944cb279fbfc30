"""How the oracle and the judge grow: the time for 10^6 elements as a multiple of that for 10^5."""

import time

import numpy as np

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Operation, Reducer, Rules


def seconds(reducer: Reducer, size: int, slots: int) -> float:
    """To work out every admissible value of a scatter and test a result against them, at best of three."""
    rng = np.random.default_rng(0)
    x, updates = rng.standard_normal(size, np.float32), rng.standard_normal(size, np.float32)
    batch = Batch.of(x=x, axis=0, index=rng.integers(0, slots, size), updates=updates)
    times = []
    for _ in range(3):
        started = time.perf_counter()
        result = expect(Operation.SCATTER_ELEMENTS, Rules(reducer=reducer), batch).result
        assert result is not None and result.admissible.admits(result.value).all()
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    print("reducer  indices     10^5 (ms)  10^6 (ms)  ratio")
    for reducer in (Reducer.ASSIGN, Reducer.ADD, Reducer.MUL, Reducer.MAX, Reducer.MEAN):
        for name in ("random", "3 slots"):
            small, large = (seconds(reducer, size, size if name == "random" else 3) for size in (10**5, 10**6))
            print(f"{reducer.value:8} {name:10} {small * 1e3:10.1f} {large * 1e3:10.1f} {large / small:6.1f}")


if __name__ == "__main__":
    main()
