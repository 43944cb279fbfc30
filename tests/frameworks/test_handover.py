"""Arguments in other styles, shared arguments and kinds of `out`, from the choice to the reproducer."""

import re
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

import msgspec
import pytest

from scattercheck.contracts.contract import Contract
from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.classify.ruling import Excused, Judged
from scattercheck.engine.describe.wording import summary
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.execute.trial import prepare
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.reproduce import stored
from scattercheck.engine.reproduce.confirm import confirm
from scattercheck.engine.reproduce.rerun import failures_in
from scattercheck.engine.session import Session
from scattercheck.modes import mode_named
from scattercheck.oracles.rules import Operation, Rules, Stance
from scattercheck.reports.result import TargetInfo
from scattercheck.reports.witness import Step
from scattercheck.runners.passing import Passing
from scattercheck.runners.registry import runners, with_contracts
from scattercheck.settings import Settings
from scattercheck.strategies.structure import build

ROOMY = {"rank": 2, "count.0": 2, "indexed size.0": 3, "size.0": 2}
INFO = TargetInfo(id="any", framework="any", version="99.0", device="cpu")


def drawn(framework, api, pins, mode="eager"):
    spec = CheckSpec(runners()[framework], INFO, api, mode_named(mode))
    cases = Cases(build(spec.space, ROOMY | pins), 0, 3)
    assert pins.items() <= cases.structure.choices.items()
    return spec, cases, prepare(spec.binding(cases.structure), cases.structure, cases.batch())


CALLS = [
    ("tensorflow", "tf.gather", {"passed as.x": "tuple"}, "given_x = ((1.0, 2.0), (3.0, 4.0), (5.0, 6.0))", True),
    ("tensorflow", "tf.gather", {"passed as.axis": "tensor"}, "tf.gather(x, index, axis=given_axis)", True),
    ("tensorflow", "tf.gather", {"passed as.x": "ragged tensor"}, "(tf.RaggedTensor.from_tensor(x), index", False),
    ("jax", "jax.lax.gather", {"passed as.index": "NumPy array"}, "jax.lax.gather(x, given_index, dims", True),
    ("torch", "torch.select", {"passed as.position": "object with __index__"}, "given_position = Index(2)", False),
    ("torch", "torch.gather", {"keywords": "yes"}, "torch.gather(input=x, dim=0, index=index)", True),
    ("torch", "torch.index_add", {"shared": "updates is a view of x"}, "index, x.view(-1)[2:].view((2, 2)))", True),
    ("torch", "torch.Tensor.index_add_", {"shared": "updates is a view of x"}, "x.view(-1)[2:]", False),
    ("torch", "torch.index_add", {"form": "out", "out": "x itself"}, "out=x)", False),
    ("torch", "torch.index_add", {"form": "out", "out": "empty"}, "out=out)", True),
    ("torch", "torch.masked_fill", {"dtype": "int8", "values.value": "highest scalar"}, "mask, 127)", True),
]


@pytest.mark.parametrize(("framework", "api", "pins", "spelt", "is_promised"), CALLS)
def test_a_choice_gives_its_call_and_stance_and_so_does_its_witness(framework, api, pins, spelt, is_promised):
    spec, cases, trial = drawn(framework, api, pins)
    assert spelt in trial.call
    assert trial.demands.expectation.stance is (Stance.VALID if is_promised else Stance.OPTIONAL)
    step = msgspec.json.decode(msgspec.json.encode(stored.to_step(cases, trial.batch)), type=Step)
    again = stored.from_step(spec.space, step)
    assert prepare(trial.binding, again.structure, again.batch()).message() == trial.message()


@pytest.mark.parametrize(
    "edit",
    [{"styles": {"x": "print(1)"}}, {"styles": {"print(1)": "tensor"}}, {"shared": "mask is x"}, {"out": "empty"}],
)
def test_a_witness_can_only_choose_among_what_the_api_is_offered(edit):
    spec, cases, trial = drawn("torch", "torch.index_select", {})
    step = stored.to_step(cases, trial.batch)
    with pytest.raises(stored.MALFORMED):
        stored.from_step(spec.space, replace(step, inputs=replace(step.inputs, **edit)))


@pytest.mark.parametrize(
    ("pins", "mode", "argument"),
    [
        ({"dtype": "float64"}, "eager", "x"),
        ({"empty": "index"}, "eager", "index"),
        ({"flaw": "floating-point index"}, "eager", "index"),
        ({}, "grad", "x"),
        ({}, "vmap", "index"),
    ],
)
def test_no_list_stands_for_a_tensor_that_it_would_change(pins, mode, argument):
    label = f"passed as.{argument}"
    assert "list" in drawn("tensorflow", "tf.gather", {})[1].structure.options[label]
    assert "list" not in drawn("tensorflow", "tf.gather", pins, mode)[1].structure.options.get(label, ())


def test_dynamo_is_passed_no_numpy_scalar_as_it_traces_one_as_a_tensor():
    for mode, is_offered in (("eager", True), ("compiled", False)):
        options = drawn("torch", "torch.index_add", {}, mode)[1].structure.options
        assert ("NumPy scalar" in options["passed as.axis"]) == is_offered


def test_a_runner_that_says_nothing_is_passed_no_other_style():
    runner = replace(runners()["torch"], passing=Passing())
    structure = build(CheckSpec(runner, INFO, "torch.index_select", mode_named("eager")).space, {})
    assert not [label for label in structure.choices if label.startswith(("passed as", "keywords"))]


@pytest.fixture(scope="module")
def ruling(target):
    """Of one batch on the real framework. With `call`, that stands in for the API's own."""
    with ExitStack() as stack:

        @cache
        def pool(framework):
            session = stack.enter_context(Session([target(framework)], Settings(modes=("eager",))))
            workers = WorkerPool(session.started[framework], 60)
            stack.callback(workers.restart)
            return workers

        def run(framework, api, pins, mode="eager", call=None):
            started = pool(framework).target
            runner = started.runner
            if call is not None:
                contract = Contract(api, Operation.GATHER_SLICES, call, Rules(), "out", writes="out")
                runner = replace(runner, load_contracts=lambda: [contract])
            classifier = Classifier(CheckSpec(runner, started.info, api, mode_named(mode)), pool(framework))
            cases = Cases(build(classifier.spec.space, ROOMY | pins), 0, 1)
            assert pins.items() <= cases.structure.choices.items()
            return classifier, cases, classifier.run(cases)

        yield run


def confirmed(classifier, cases, judged):
    (found,) = failures_in(judged, [cases])
    confirmation = confirm(classifier, found)
    assert (confirmation.reproduced, confirmation.script_error) == (1, "")
    return found


@pytest.mark.parametrize(("framework", "api", "pins"), [call[:3] for call in CALLS if call[0] != "jax"])
def test_a_framework_that_is_right_passes(ruling, framework, api, pins):
    *_, judged = ruling(framework, api, pins)
    assert isinstance(judged, Judged)
    assert not judged.failures
    # Only the write that overlaps its source is refused.
    assert judged.execution.returned != api.endswith("_")


def test_a_sparse_tensor_must_not_get_an_index_past_the_check_of_a_dense_one(ruling):
    pins = {"passed as.x": "sparse COO tensor", "outlier.index": "negative"}
    classifier, cases, judged = ruling("torch", "torch.index_select", pins)
    found = confirmed(classifier, cases, judged)
    assert (found.failure.kind, found.is_violation) == ("accepts-invalid", True)
    assert "x passed as sparse" in summary(classifier.spec, found, {"passed as.x": ("sparse COO tensor",)})


def test_a_reproducer_makes_the_objects_that_the_call_is_passed(ruling):
    call = "torch.select(x, axis, position)\nout"
    found = confirmed(*ruling("torch", "torch.select", {"passed as.position": "object with __index__"}, call=call))
    assert found.failure.kind == "wrong-value"


def test_a_write_around_a_view_that_is_out_shows(ruling):
    call = "torch.index_select(x, axis, index, out=out)\nout._base[:, 1] = 0\nout"
    found = confirmed(*ruling("torch", "torch.index_select", {"out": "a strided view"}, call=call))
    assert (found.failure.kind, found.failure.where) == ("mutates-input", "out_storage")


def test_a_graph_must_take_a_tensor_for_an_integer_only_where_that_is_documented(ruling):
    pins = {"form": "batch_dims", "passed as.batch_dims": "tensor"}
    found = confirmed(*ruling("tensorflow", "tf.gather_nd", pins, "graph"))
    assert found.failure.kind == "rejects-valid"
    *_, excused = ruling("tensorflow", "tf.dynamic_partition", {"passed as.count": "tensor"}, "graph")
    assert isinstance(excused, Excused)
    assert re.match("a traced tensor has no value", excused.reason)


@pytest.mark.parametrize("framework", ["torch", "tensorflow"])
def test_an_operator_of_another_package_is_called_only_as_its_contract_spells_it(framework):
    added = Contract(
        "vendor.gather", Operation.GATHER_ELEMENTS, "vendor.gather(x, axis, index, out=out)", Rules(), writes="out"
    )
    runner = with_contracts(runners()[framework], [added])
    (form,) = CheckSpec(runner, INFO, added.api, mode_named("eager")).space.forms
    assert not (form.styles or form.shares or form.has_keywords or form.has_out)


def test_making_a_view_under_vmap_is_not_held_against_the_api(ruling):
    pins = {"shared": "updates is a view of x", "unmapped.x": "x", "unmapped.updates": "updates"}
    *_, judged = ruling("mindspore", "mindspore.Tensor.masked_scatter", pins, "vmap")
    assert isinstance(judged, Judged)
    assert judged.execution.returned
    assert not judged.failures
