"""Excess memory and lost precision are differences, even where no API does better."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy_backend as nb
import planted_runner
import pytest

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.describe.behaviours import observe
from scattercheck.engine.describe.memory import IN_PROPORTION, TOPIC, peak_memory
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.plan.checks import Key
from scattercheck.engine.session import Session
from scattercheck.reports.differences import EXCESS_MEMORY, LOSES_PRECISION, SUMMED_IN_FLOAT16
from scattercheck.reports.result import Verdict
from scattercheck.settings import Settings

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the meter")
MEMORY = {
    "table_on_the_heap": EXCESS_MEMORY,
    "table_in_a_pool": EXCESS_MEMORY,
    "table_of_another_axis_is_given_back": EXCESS_MEMORY,
    "compiles_each_shape": IN_PROPORTION,
    "every_call_takes_a_workspace": IN_PROPORTION,
}
KERNELS = {
    **dict.fromkeys(MEMORY, nb.take),
    "mean_in_float32": nb.segment_mean,
    "mean_counts_in_its_dtype": nb.segment_mean,
    "sum_widens_only_float16": nb.segment_sum,
}


def planted(*names):
    target = planted_runner.target([planted_runner.contract(f"planted_costs.{n}", KERNELS[n], n) for n in names])
    return replace(target, runner=replace(target.runner, imports="import ml_dtypes, numpy_backend, planted_costs"))


@contextmanager
def observer(target):
    """Observes without a search. All APIs share one worker, so each meets the peak and the pools of the others."""
    with Session([target], Settings(modes=("eager",))) as session:
        pool = WorkerPool(session.started[target.id], 60)

        def behaviours(api):
            classifier = Classifier(session.spec(Key(target.id, api, "eager")), pool)
            return {found.topic: found for found in (*observe(classifier), *peak_memory(classifier))}

        yield behaviours
        pool.restart()


@pytest.fixture(scope="module")
def seen():
    with observer(planted(*KERNELS)) as behaviours:
        yield behaviours


@on_linux
@pytest.mark.parametrize("name", MEMORY)
def test_only_memory_that_grows_with_the_call_is_an_excess(seen, name):
    first, again = seen(name)[TOPIC], seen(name)[TOPIC]
    assert first.observed == MEMORY[name]
    assert first == again


@pytest.mark.parametrize(
    ("name", "topic", "observed"),
    [
        ("mean_in_float32", "accumulator precision (bfloat16 mean)", "is kept"),
        ("mean_counts_in_its_dtype", "accumulator precision (bfloat16 mean)", LOSES_PRECISION),
        ("mean_counts_in_its_dtype", "accumulator precision (float16 mean)", LOSES_PRECISION),
        ("sum_widens_only_float16", "accumulator precision (bfloat16 sum)", LOSES_PRECISION),
        ("sum_widens_only_float16", "accumulator precision", "float16 is summed in a wider type"),
    ],
)
def test_each_accumulator_is_observed(seen, name, topic, observed):
    assert seen(name)[topic].observed == observed


@on_linux
def test_a_lone_api_gets_a_difference_whose_script_exits_1_until_it_is_mended(tmp_path):
    [found] = planted_runner.run(planted("table_on_the_heap"), profile="ci").findings
    assert found.verdict is Verdict.DIFFERENCE
    assert found.summary == f'{TOPIC}: "{EXCESS_MEMORY}" in table_on_the_heap'
    mended = found.script.replace("planted_costs.table_on_the_heap", "numpy_backend.take")
    for script, code in ((found.script, 1), (mended, 0)):
        (tmp_path / "repro.py").write_text(script)
        command = [sys.executable, tmp_path / "repro.py"]
        done = subprocess.run(command, env=planted_runner.ENVIRONMENT, capture_output=True, text=True)
        assert (done.returncode, "the call needs" in done.stdout) == (code, True), done.stderr


@on_linux
def test_mindspore_makes_a_square_table_for_a_diagonal(target):
    with observer(target("mindspore")) as behaviours:
        assert behaviours("mindspore.ops.diagonal_scatter")[TOPIC].observed == EXCESS_MEMORY
        assert behaviours("mindspore.ops.gather_elements")[TOPIC].observed == IN_PROPORTION


def test_tensorflow_loses_a_mean_that_its_sparse_form_keeps(target):
    topic = "accumulator precision (bfloat16 mean)"
    with observer(target("tensorflow")) as behaviours:
        assert behaviours("tf.math.segment_mean")[topic].observed == LOSES_PRECISION
        assert behaviours("tf.sparse.segment_mean")[topic].observed == "is kept"
        assert behaviours("tf.math.segment_sum")["accumulator precision"].observed == SUMMED_IN_FLOAT16
