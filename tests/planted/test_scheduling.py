"""How checks are dealt out to jobs."""

import multiprocessing
import os
import time
from dataclasses import replace

import numpy_backend as nb
from planted_runner import MODES, contract, run, target, told

from scattercheck.engine.execute.jobs import PROCESSES_PER_JOB, Jobs, asleep
from scattercheck.engine.plan.agenda import Agenda
from scattercheck.engine.plan.checks import plan
from scattercheck.engine.session import Session
from scattercheck.modes.variant import Cost
from scattercheck.settings import Settings


def answers(count, work, tasks):
    jobs, waiting = Jobs(count, work, lambda task: "lost"), iter(tasks)
    try:
        return list(jobs.map(lambda previous: next(waiting, None)))
    finally:
        jobs.close()


def test_a_sleeping_job_lends_its_core():
    woken = multiprocessing.Event()

    def work(task):
        if task == "wake":
            return woken.set()
        with asleep():
            return woken.wait(60)

    assert True in answers(1, work, ["sleep", "wake"])


def test_one_job_is_one_process_while_it_is_awake():
    assert len(set(answers(1, lambda task: os.getpid(), "abcdef"))) == 1


def test_sleeping_jobs_are_limited():
    def work(task):
        with asleep():
            started = time.monotonic()
            time.sleep(0.2)
            return started, time.monotonic()

    spans = answers(1, work, "x" * PROCESSES_PER_JOB * 3)
    assert max(sum(start <= moment < end for start, end in spans) for moment, _ in spans) <= PROCESSES_PER_JOB


def test_a_job_that_dies_asleep_costs_only_its_task():
    def work(task):
        with asleep():
            return task if task != "b" else os._exit(1)

    assert sorted(answers(1, work, "abc")) == ["a", "c", "lost"]


def test_jobs_keep_to_their_families_and_then_help_out():
    kernels = {"a1": nb.take, "a2": nb.take, "a3": nb.take, "b1": nb.gather}
    planted = target([contract(f"numpy_backend.{k.__name__}", k, api) for api, k in kernels.items()])
    settings = Settings(modes=("eager",))
    with Session([planted], settings) as session:
        agenda = Agenda(sorted(plan([planted], settings)), session.spec, settings)
    first, second = agenda.next(None), agenda.next(None)
    taken = [first, second, agenda.next(first), agenda.next(second)]
    assert [task.key.api for task in taken] == ["a1", "b1", "a2", "a3"]
    assert agenda.next(first) is None


def test_a_mode_that_stalls_on_errors_still_gets_a_bad_index():
    planted = target([contract("planted_modes.bounds_check_is_compiled_away", nb.take)])
    stalling = {**MODES, "graph": (replace(MODES["graph"][0], cost=Cost(error=3000)),)}
    findings = run(replace(planted, runner=replace(planted.runner, modes=stalling)), modes=("graph",)).findings
    assert [finding.kind.value for finding in findings] == ["accepts-invalid"], told(findings)


def test_the_search_takes_a_shortcut_and_no_reproducer_does():
    shortcut = "numpy_backend.take = lambda x, axis, index, take=numpy_backend.take: take(x[::-1], axis, index)"
    planted = target([contract("numpy_backend.take", nb.take)], shortcuts={"eager": shortcut})
    findings = run(planted).findings
    assert findings
    assert not any(finding.reproduced or "lambda" in finding.script for finding in findings), told(findings)
