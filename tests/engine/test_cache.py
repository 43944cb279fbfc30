"""What a job keeps of earlier cases is bounded."""

import weakref

from scattercheck.engine.generate import cache
from scattercheck.oracles.rules import Operation, Rules
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.structure import build


def test_a_large_result_of_small_arguments_takes_up_room(monkeypatch):
    monkeypatch.setattr(cache, "_store", cache._Store())
    form = Form(name="", operation=Operation.GATHER_SLICES, rules=Rules(), takes=frozenset({"x", "index", "axis"}))
    structure = build(
        Space(forms=(form,)), {"rank": 2, "large other axis": 256, "large index count": 256, "indices": "colliding"}
    )
    monkeypatch.setattr(cache, "ROOM", 150_000)
    assert structure.elements < 1000

    results = []
    for seed in range(10):
        expectation = cache.expected(form.operation, form.rules, cache.filled(structure, seed, 1), 1)
        assert expectation.result.base.size == 256 * 256
        results.append(weakref.ref(expectation.result))

    assert [result() is not None for result in results] == [False] * 8 + [True] * 2
