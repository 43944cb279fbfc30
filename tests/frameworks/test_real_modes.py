"""Each runner's modes, on its real framework."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from scattercheck.contracts.contract import Contract
from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.execute.hosts import Worker
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.checks import plan
from scattercheck.engine.session import Session
from scattercheck.errors import UsageError
from scattercheck.modes import mode_named
from scattercheck.oracles.rules import Condition, Operation, Rules
from scattercheck.reports.baseline import read_baseline
from scattercheck.runners.registry import runners
from scattercheck.settings import Settings
from scattercheck.strategies.structure import build

RELEASED = Path(__file__).parent.parent / "reports" / "released"
BROADCASTS = Rules().optional(Condition.BROADCAST_MASK, Condition.BROADCAST_INPUT, Condition.BROADCAST_UPDATES)
SELECT = {
    "torch": "torch.where(mask, updates, {x})",
    "tensorflow": "tf.where(mask, updates, {x})",
    "mindspore": "mindspore.ops.select(mask, updates, {x})",
    "jax": "jax.numpy.where(mask, updates, {x})",
}
STOPPED = {
    "torch": "x.detach()",
    "tensorflow": "tf.stop_gradient(x)",
    "mindspore": "mindspore.ops.stop_gradient(x)",
    "jax": "jax.lax.stop_gradient(x)",
}


def run(target, call=None, baseline=None, **options):
    if call is not None:
        contract = Contract("planted", Operation.WHERE, call, BROADCASTS)
        target = replace(target, runner=replace(target.runner, load_contracts=lambda: [contract]))
    settings = Settings(**options)
    keys = plan([target], settings)
    with Session([target], settings, baseline) as session:
        return session.result(keys, keys, session.run(keys))


@pytest.mark.parametrize("framework", SELECT)
def test_every_mode_runs_and_only_derivatives_see_a_stopped_gradient(target, framework):
    modes = tuple(runners()[framework].modes)
    result = run(target(framework), SELECT[framework].format(x=STOPPED[framework]), modes=modes)
    assert {check.mode for check in result.checks if check.cases} == set(modes), [c.note for c in result.checks]
    # The compiled gradient is wrong too, but as the eager one is, which makes it the same cause.
    wrong = {finding.mode for finding in result.findings if finding.kind == "wrong-gradient" and finding.reproduced}
    assert wrong == {"grad", "jvp"}, [(f.mode, f.summary, f.actual.text) for f in result.findings]
    assert not [finding.summary for finding in result.findings if finding.mode == "eager"]


@pytest.mark.parametrize(("framework", "variable"), [("torch", "TORCHDYNAMO_DISABLE"), ("jax", "JAX_DISABLE_JIT")])
def test_a_compiled_mode_that_does_not_compile_is_an_error(target, monkeypatch, framework, variable):
    monkeypatch.setenv(variable, "1")
    (check,) = run(target(framework), SELECT[framework].format(x="x"), modes=("compiled",)).checks
    assert (check.verdict, check.note) == ("error", "the call was not compiled")


def test_torch_compile_without_a_compiler_is_a_broken_environment(target, monkeypatch):
    monkeypatch.setenv("CXX", "/no/such/compiler")
    with pytest.raises(UsageError, match=r"C\+\+ compiler, and /no/such/compiler is not installed.*--mode"):
        run(target("torch"), apis=("torch.gather",), modes=("compiled",))


@pytest.mark.parametrize("framework", SELECT)
def test_cuda_without_a_gpu_is_one_clear_error(target, monkeypatch, framework):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(UsageError, match="leave out --device"):
        run(replace(target(framework), device="cuda"), modes=("eager",))


@pytest.mark.parametrize("api", ["tf.recipe.subscript_read", "tf.recipe.subscript_write"])
def test_a_recipe_takes_an_empty_mask_for_a_mask(target, api):
    settings = Settings(apis=(api,))
    with Session([target("tensorflow")], settings) as session:
        spec = session.spec(plan([target("tensorflow")], settings)[0])
        pins = {"rank": 2, "parts": 2, "key.0": "mask", "mask rank": 2, "empty": "indexed axis"}
        classifier = Classifier(spec, WorkerPool(session.started["tensorflow"], 60))
        execution = classifier.run(Cases(build(spec.space, pins), 0, 1)).execution
    assert execution.returned
    assert not execution.failures


@pytest.mark.parametrize("framework", ["torch", "mindspore"])
def test_the_entries_of_a_released_baseline_still_replay(target, framework):
    baseline = read_baseline(RELEASED / "baseline-1.json")
    entries = [entry for entry in baseline.entries if entry.framework == framework]
    apis, modes = zip(*((entry.api, entry.mode) for entry in entries), strict=True)
    result = run(target(framework), baseline=baseline, apis=apis, modes=modes, replay_only=True)
    assert {finding.id for finding in result.findings if finding.known} == {entry.id for entry in entries}


@pytest.mark.parametrize(
    ("framework", "api", "mode", "refusal"),
    [
        ("torch", "torch.Tensor.__setitem__", "eager", "not implemented for"),
        ("mindspore", "mindspore.ops.ScatterDiv", "sequence", "must not contain 0"),
    ],
)
def test_a_missing_kernel_or_an_error_in_a_thread_is_no_violation(target, framework, api, mode, refusal):
    result = run(target(framework), apis=(api,), modes=(mode,), profile="quick" if mode == "eager" else "ci")
    assert result.checks[0].cases
    assert not [finding.summary for finding in result.findings if refusal in finding.actual.text]


@pytest.mark.parametrize(
    ("framework", "question", "answers"),
    [
        ("torch", "torch.get_num_threads()", [2, 1]),
        ("tensorflow", "tf.config.threading.get_intra_op_parallelism_threads()", [0, 1]),
        ("jax", "jax.device_put(np.ones(1)).dtype.name", ["float64", "float32"]),
    ],
)
def test_each_eager_variant_has_its_setting(target, framework, question, answers):
    with Session([target(framework)], Settings(modes=("eager",))) as session:
        started, seen = session.started[framework], []
        for variant in started.runner.modes["eager"]:
            with closing(Worker(started.plain)) as worker:
                seen.append(worker.ask(120, "define", f"{started.runner.imports}\n{variant.setup}", question))
    assert seen == [(None, answer) for answer in answers]


def test_a_variant_is_held_against_the_one_with_its_setting():
    for runner in runners().values():
        for mode, variants in runner.modes.items():
            references = runner.modes[mode_named(mode).reference or mode]
            for variant in variants:
                other = variant.counterpart(references)
                assert other.lacks == variant.lacks
                assert other.setting == variant.setting or not variant.setting


def test_in_a_mindspore_graph_only_an_assignment_may_leave_the_callers_tensor_alone():
    runner = runners()["mindspore"]
    (graph,) = runner.modes["graph"]
    excused = {api for api, forms in runner.contracts.items() if any(map(graph.rebinds, forms))}
    assert excused == {"mindspore.Tensor.__setitem__"}
