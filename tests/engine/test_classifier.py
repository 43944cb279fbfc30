"""Every case ends as one ruling, and an excuse holds only where it is stated."""

from dataclasses import replace

import numpy_backend as nb
import pytest
from planted_runner import MODES, contract, run, target

from scattercheck.engine import check
from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.classify.ruling import Excused, Judged, Reason, Skipped
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.plan.checks import Key
from scattercheck.engine.search import Search
from scattercheck.engine.session import Session
from scattercheck.modes.variant import Excuse
from scattercheck.settings import Settings
from scattercheck.strategies.structure import build

TOO_HIGH = Excuse("the graph has at most two axes", "rank 3 is too high")
FUNCTIONS = ("take", "no_float16", "refuses_rank_3", "size_overflows", "always_wrong", "invalid_calls_give_nothing")
FUNCTIONS += ("no_lowering", "eager_always_wrong", "eager_refuses_rank_3", "compiled_refuses_rank_3")
FUNCTIONS += ("only_compiled_has_float16",)


@pytest.fixture(scope="module")
def rule():
    contracts = [contract(f"planted_regressions.{name}", nb.take, name) for name in FUNCTIONS]
    contracts.append(contract("planted_regressions.no_float16", nb.take, "promises_float16", dtypes=("float16",)))
    modes = {**MODES, "graph": (replace(MODES["graph"][0], excuses=(TOO_HIGH,)),)}
    with Session([target(contracts, modes)], Settings(modes=("eager",))) as session:
        pool = WorkerPool(session.started["planted"], 60)

        def ruling(api, mode, pins):
            spec = session.spec(Key("planted", api, mode))
            return Classifier(spec, pool).run(Cases(build(spec.space, pins), 0, 1))

        yield ruling
        pool.restart()


OUT_OF_RANGE = {"outlier.index": "just past the end"}


@pytest.mark.parametrize(
    ("api", "mode", "pins", "kinds"),
    [
        ("take", "eager", {}, []),
        ("take", "eager", OUT_OF_RANGE, []),
        ("always_wrong", "eager", {}, ["wrong-value"]),
        ("promises_float16", "eager", {"dtype": "float16"}, ["rejects-valid"]),
        # The excuse for this error is another mode's.
        ("refuses_rank_3", "eager", {"rank": 3}, ["rejects-valid"]),
        ("compiled_refuses_rank_3", "compiled", {"rank": 3}, ["rejects-valid"]),
        # Eager has no kernel to get it wrong with.
        ("only_compiled_has_float16", "compiled", {"dtype": "float16"}, ["wrong-value"]),
        ("size_overflows", "eager", {"large index count": 100_003, "indices": "colliding"}, ["rejects-valid"]),
        ("invalid_calls_give_nothing", "eager", OUT_OF_RANGE, ["accepts-invalid"]),
        ("invalid_calls_give_nothing", "eager", {**OUT_OF_RANGE, "rank": 2, "empty": "other axis"}, []),
    ],
)
def test_what_is_judged(rule, api, mode, pins, kinds):
    ruling = rule(api, mode, pins)
    assert isinstance(ruling, Judged)
    assert [failure.kind for failure in ruling.failures] == kinds


@pytest.mark.parametrize(
    ("api", "mode", "pins", "reason"),
    [
        ("no_float16", "eager", {"dtype": "float16"}, Reason.NO_KERNEL),
        # Its error is no proof of a check.
        ("no_float16", "eager", {"dtype": "float16", **OUT_OF_RANGE}, Reason.NO_KERNEL),
        ("compiled_refuses_rank_3", "graph", {"rank": 3}, TOO_HIGH.reason),
        ("no_lowering", "compiled", {}, "the framework says that it is not implemented"),
        ("eager_always_wrong", "compiled", {}, Reason.REFERENCE_FAILS),
        ("eager_refuses_rank_3", "compiled", {"rank": 3}, Reason.REFERENCE_FAILS),
        ("refuses_rank_3", "eager", {"rank": 3, "index dtype": "int8"}, Reason.INDEX_DTYPE),
        ("size_overflows", "eager", {"large index count": 65536, "large indexed axis": 65536}, Reason.MEMORY),
    ],
)
def test_what_is_excused_and_why(rule, api, mode, pins, reason):
    ruling = rule(api, mode, pins)
    assert isinstance(ruling, Excused)
    assert ruling.reason == reason


def test_what_is_skipped_and_why(rule):
    assert rule("take", "sequence", {**OUT_OF_RANGE, "variant": "deterministic"}) == Skipped(Skip.ONLY_VALID, 1)


@pytest.mark.parametrize(
    ("function", "mode"),
    [("no_float16", "eager"), ("aborts_at_rank_3", "eager"), ("take", "sequence"), ("eager_always_wrong", "compiled")],
)
def test_each_case_is_counted_once(monkeypatch, function, mode):
    drawn = []

    def one_call_each(search, cases, real=Search._attempt):
        drawn.append(cases)
        return real(search, cases._replace(calls=1))

    monkeypatch.setattr(Search, "_attempt", one_call_each)
    settings = Settings(modes=(mode,))
    with Session([target([contract(f"planted_regressions.{function}", nb.take, "op")])], settings) as session:
        spec, started = session.spec(Key("planted", "op", mode)), session.started["planted"]
        done = check.run_check(spec, started, settings, expected=None, deadline=None, compare=lambda found: ()).check
    left_out = sum(done.skipped.values()) + sum(done.excused.values())
    assert left_out > 0
    assert done.cases + left_out == len(drawn)


def test_a_check_that_stops_after_many_deaths_says_so():
    (done,) = run(
        target([contract("planted_regressions.always_aborts", nb.take)]), modes=("grad",), profile="ci"
    ).checks
    assert done.verdict == "inconclusive"
    assert "60 calls had ended in a crash" in done.cut_short
