"""A stored witness gives back its very call, and a trigger holds the call that it was made from."""

import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted_runner import KERNELS, contract, target

from scattercheck.engine.execute.pool import Execution
from scattercheck.engine.execute.trial import Trial, prepare
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.reproduce import stored
from scattercheck.engine.reproduce.evidence import Evidence, without_details
from scattercheck.engine.reproduce.formulas import restored
from scattercheck.engine.reproduce.formulas import stored as formula_of
from scattercheck.engine.reproduce.literals import array_source
from scattercheck.engine.triage.features import Features, outside
from scattercheck.engine.triage.identity import identify
from scattercheck.modes import mode_named
from scattercheck.oracles.judge import Failure
from scattercheck.reports.result import TargetInfo
from scattercheck.reports.witness import Step
from scattercheck.strategies.labels import UnknownLabel
from scattercheck.strategies.search import structures
from scattercheck.strategies.structure import build

RUNNER = target([contract(f"numpy_backend.{kernel.__name__}", kernel, kernel.__name__) for kernel in KERNELS]).runner
INFO = TargetInfo(id="planted", framework="planted", version="1.0", device="cpu")
PROPERTY = settings(max_examples=300, deadline=None, database=None, derandomize=True)


def spec_of(api, mode="eager"):
    return CheckSpec(RUNNER, INFO, api, mode_named(mode))


SPECS = [
    spec for api in RUNNER.contracts for mode in ("eager", "grad", "vmap") if (spec := spec_of(api, mode)).contracts
]


def trial_of(spec, cases):
    return prepare(spec.binding(cases.structure), cases.structure, cases.batch())


def drawn(api, **pins):
    spec = spec_of(api)
    return trial_of(spec, Cases(build(spec.space, {k.replace("_", " "): v for k, v in pins.items()}), 0, 1))


@st.composite
def calls(draw):
    spec = draw(st.sampled_from(SPECS))
    structure = draw(structures(spec.space).filter(lambda structure: structure.elements < 5000))
    cases = Cases(structure, draw(st.integers(0, 99)), 3, draw(st.integers(0, 2)))
    return spec, cases, trial_of(spec, cases)


TRIALS = calls().filter(lambda call: isinstance(call[2], Trial))


def contents(trial):
    inputs = {each.name: (each.storage.dtype, repr(each.storage.tolist()), each.layout) for each in trial.inputs}
    return trial.call, inputs, trial.structure.mapped, trial.demands.expectation.rule


@PROPERTY
@given(TRIALS)
def test_a_witness_gives_back_its_call_whatever_the_strategies_become(call):
    spec, cases, trial = call
    text = json.dumps(msgspec.to_builtins(stored.to_step(cases, trial.batch)), sort_keys=True)
    step = msgspec.convert(json.loads(text), Step)
    step = replace(step, choices={"form": step.choices["form"], "a choice of the past": "gone"})
    assert contents(trial_of(spec, stored.from_step(spec.space, step))) == contents(trial)


@PROPERTY
@given(TRIALS)
def test_a_call_lies_inside_its_own_trigger_and_the_simplest_call_only_if_that_is_empty(call):
    spec, _, trial = call
    trigger = Features(trial).trigger(lambda label: (trial.structure.choices[label],), False)
    assert Features(trial).inside(trigger)
    simplest = trial_of(spec, Cases(build(spec.space, {}), 0, 1))
    if {"dtype", "layout.x", "outlier.index", "rank", "large index count"} & set(trigger):
        assert not Features(simplest).inside(trigger)
    assert not {"dtype", "layout.x", "rank"} & set(trigger) & set(outside(trial.structure, [trigger]))


@pytest.mark.parametrize(
    ("trigger", "pins", "inside"),
    [
        ({"rank": 3}, {"rank": 3}, True),
        ({"rank": 3}, {"rank": 2}, False),
        ({"large index count": 2048}, {"large_index_count": 600}, False),
        ({"dtype": ("float16",)}, {"dtype": "int16"}, False),
        ({"layout.x": ("strided",)}, {"layout.index": "strided"}, False),
        ({"values": ("zeros",)}, {"dtype": "bool"}, True),
        ({"indices": ("colliding",)}, {"count.0": 2, "layout.index": "expanded"}, True),
        ({"indices": ("colliding",)}, {"count.0": 2}, False),
        ({"a feature of a later release": ("yes",)}, {}, False),
    ],
)
def test_what_lies_inside_a_trigger(trigger, pins, inside):
    assert Features(drawn("scatter_add", **pins)).inside(trigger) is inside


def id_of(trial, kind, detail=""):
    found = Evidence((Cases(trial.structure, 0, 1),), Execution(trial, (), ()), Failure(kind, detail=detail))
    return identify(spec_of("scatter_add"), found), found.symptom


def test_an_id_and_a_symptom_do_not_depend_on_our_wording_or_on_small_sizes():
    invalid = {"flaw": "one shape changed", "changed_argument": "updates", "change": "axis added"}
    small, larger = drawn("scatter_add", **invalid), drawn("scatter_add", **invalid, rank=2)
    assert id_of(small, "accepts-invalid", "a sentence") == id_of(larger, "accepts-invalid", "another one")
    assert id_of(small, "accepts-invalid")[1].text == "updates_shape"
    assert id_of(drawn("scatter_add", dtype="int8"), "crash") == id_of(
        drawn("scatter_add", dtype="int8", rank=2), "crash"
    )
    assert id_of(drawn("scatter_add", dtype="int8"), "crash") != id_of(drawn("scatter_add", dtype="int16"), "crash")


def test_an_error_is_the_same_in_another_build_and_for_other_sizes():
    one = 'RuntimeError: ASSERT FAILED at "/wheel/aten/Index.cpp":41, got [2, 3] of float32'
    other = 'RuntimeError: ASSERT FAILED at "/home/build/aten/Index.cpp":977, got [5] of int8'
    assert without_details(one) == without_details(other) != without_details("RuntimeError: the index is too large")


@pytest.mark.parametrize("base", [np.zeros(100_003), np.arange(100_003), np.arange(100_003) % 7])
@pytest.mark.parametrize("at", [0, 50_000, -1])
def test_a_large_array_with_an_outlier_has_a_short_formula(base, at):
    array = base.astype(np.int64)
    array[at] = -(2**63)
    formula = formula_of(array)
    assert len(repr(formula)) < 300
    assert np.array_equal(restored(formula), array)
    assert np.array_equal(eval(array_source(array), {"np": np}), array)


def test_a_misspelt_label_is_an_error():
    with pytest.raises(UnknownLabel, match="dtpye"):
        build(SPECS[0].space, {"dtpye": "int8"})


def test_an_error_is_one_symptom_whether_or_not_it_names_its_operation():
    error = "InvalidArgumentError: Requested rank: 8 [Op:ScatterNd]"
    assert {without_details(error + name) for name in ("", " name: ", " name: stack")} == {without_details(error)}
