"""What counts, and what does not, when a mode refuses or accepts a call that its rules give no result."""

from dataclasses import replace

import numpy_backend as nb
import pytest
from planted_runner import BASE, MODES, contract, run, target, told

from scattercheck.contracts.contract import Contract
from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.classify.ruling import Excused, Judged, Skipped
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.plan.checks import Key
from scattercheck.engine.session import Session
from scattercheck.modes.variant import NOT_IMPLEMENTED
from scattercheck.oracles.rules import Condition, Index, Operation
from scattercheck.settings import Settings
from scattercheck.strategies.structure import build

OUT_OF_RANGE = {"outlier.index": "just past the end"}
TAKE = contract("numpy_backend.take", nb.take, "take")
UNCHECKED = "np.take(x, index, axis, mode='clip')"
LATER = "(_ for _ in ()).throw(NotImplementedError('later'))"
CONTRACTS = [
    TAKE,
    Contract("clips", Operation.GATHER_SLICES, UNCHECKED, BASE.but(out_of_range=Index.NOT_STATED)),
    # Its eager call may refuse a negative axis and does. The backward pass is not documented for one.
    Contract(
        "forward_only",
        Operation.GATHER_SLICES,
        "numpy_backend.need(axis >= 0 or RECORDING, 'no')\nnumpy_backend.take(x, axis, index)",
        BASE.optional(Condition.NEGATIVE_AXIS),
        overrides={"grad": BASE.undefined(Condition.NEGATIVE_AXIS)},
    ),
    replace(TAKE, api="lacks_an_option"),
    replace(TAKE, api="lacks_an_option", form="option", call=f"numpy_backend.take(x, axis, index), {LATER}"),
    replace(TAKE, api="absent", call=f"numpy_backend.take(x, axis, index), {LATER}"),
    contract("numpy_backend.scatter", nb.scatter, "scatter"),
]


def _gradient(name, backward, mode="grad"):
    program = "def run($params$and_weights):\n    global RECORDING\n    RECORDING = True\n    result = call($params)\n"
    return replace(MODES[mode][0], name=name, program=f"{program}    {backward}\n    return result, $wrt")


@pytest.fixture(scope="module")
def rule():
    eager = replace(MODES["eager"][0], setup="RECORDING = False")
    modes = {
        "eager": (eager, replace(eager.under("narrow", ""), lacks=("int64",))),
        "grad": (
            _gradient("stumbles", "raise IndexError('in the backward pass')"),
            _gradient("no derivative", "raise NotImplementedError"),
            _gradient("works", "assert all(tensor.dtype.kind == 'f' for tensor in ($wrt))"),
        ),
        "compiled-grad": (_gradient("works", "pass", "compiled-grad"),),
    }
    with Session([target(CONTRACTS, modes)], Settings(modes=("eager",))) as session:
        pool = WorkerPool(session.started["planted"], 60)

        def ruling(api, mode, pins):
            spec = session.spec(Key("planted", api, mode))
            return Classifier(spec, pool).run(Cases(build(spec.space, pins), 0, 1))

        yield ruling
        pool.restart()


@pytest.mark.parametrize(
    ("api", "mode", "pins"),
    [
        ("clips", "compiled-grad", OUT_OF_RANGE),
        ("forward_only", "grad", {"variant": "works", "negative axis.axis": "yes"}),
    ],
    ids=["only the reference's backward pass refuses", "only the backward pass is left open"],
)
def test_a_mode_may_accept(rule, api, mode, pins):
    ruling = rule(api, mode, pins)
    assert [failure.kind for failure in ruling.execution.failures] == ["accepts-invalid"]
    assert ruling == Judged(ruling.execution)


def test_a_missing_derivative_is_no_proof_of_a_check(rule):
    assert isinstance(rule("take", "grad", {"variant": "no derivative", **OUT_OF_RANGE}), Judged)
    ruling = rule("clips", "grad", {"variant": "no derivative", **OUT_OF_RANGE})
    assert ruling == Excused(NOT_IMPLEMENTED.reason, ruling.execution)


def test_integer_data_is_not_differentiated(rule):
    ruling = rule("scatter", "grad", {"variant": "works", "flaw": "mixed dtypes", "dtype of updates": "int32"})
    assert ruling.execution.trial.source.endswith("return result, x,\n")


def test_not_implemented_excuses_an_api_but_no_option_of_one(rule):
    assert isinstance(rule("absent", "eager", {}), Excused)
    assert [failure.kind for failure in rule("lacks_an_option", "eager", {"form": "option"}).failures] == [
        "rejects-valid"
    ]


def test_a_published_example_is_skipped_where_its_dtype_does_not_exist(rule):
    pins = {"variant": "eager, narrow", "example": "scatter, dim 0"}
    assert rule("scatter", "eager", pins) == Skipped(Skip.LACKS_DTYPE, 1)


@pytest.mark.parametrize(
    ("changes", "verdicts"), [("(index < 0).any()", ["difference"]), ("index.size", ["difference", "violation"])]
)
def test_an_argument_that_only_undefined_calls_change_is_a_difference(changes, verdicts):
    call = f"result = numpy_backend.take(x, axis, index)\nif {changes} and index.flags.writeable: index += 1\nresult"
    rules = BASE.but(negative=Index.UNDEFINED)
    result = run(target([Contract("changes", Operation.GATHER_SLICES, call, rules)]))
    assert sorted({finding.verdict for finding in result.findings}) == verdicts, told(result.findings)
    assert {finding.kind for finding in result.findings} == {"mutates-input"}
