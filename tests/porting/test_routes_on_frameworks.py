"""What the porting table recommends, and what it has written down about the frameworks, on the real ones."""

import pytest

from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.plan.checks import Key
from scattercheck.porting.claims import FRAMEWORKS
from scattercheck.porting.observed import MISDOCUMENTED, REFUSED, WITHOUT_CPU_KERNEL
from scattercheck.porting.ports import routes
from scattercheck.porting.sides import Caller, framework_of, lacks_kernel
from scattercheck.reports.result import Verdict
from scattercheck.runners.registry import runners
from scattercheck.strategies.structure import build

ROOMY = {"rank": 2, "size.0": 2, "count.0": 2, "indexed size.0": 3}


@pytest.fixture
def attempt(session):
    """Runs a plain call of a contract, with any further choices."""
    workers = {started.info.framework: WorkerPool(started, 60) for started in session.started.values()}

    def run(contract, pins=ROOMY):
        caller = Caller(workers[framework_of(contract.api)], contract)
        structure = build(caller.space(), pins)
        seen = caller.run(structure, structure.fill(0, 1))
        return seen, lacks_kernel(seen)

    yield run
    for pool in workers.values():
        pool.restart()


def forms_of(api):
    return runners()[framework_of(api)].contracts[api]


@pytest.mark.parametrize("to", FRAMEWORKS)
def test_every_route_runs_on_cpu(attempt, to):
    origins = [
        form for name, runner in runners().items() if name != to for f in runner.contracts.values() for form in f
    ]
    wanted = dict.fromkeys(route.contract for form in origins for route in routes(form, to))
    outcomes = {(contract.api, contract.form): attempt(contract, {})[0] for contract in wanted}
    assert {name: seen.error for name, seen in outcomes.items() if not seen.returned or seen.failures} == {}


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_recipes_conform(session, name):
    (started,) = (started for started in session.started.values() if started.info.framework == name)
    keys = [Key(started.info.id, api, "eager") for api, forms in started.runner.contracts.items() if forms[0].recipe]
    done = list(session.run(keys))
    assert [finding.summary for item in done for finding in item.findings if finding.verdict is Verdict.VIOLATION] == []
    assert {(item.check.verdict, item.check.recipe) for item in done} == {(Verdict.CONFORMS, True)}


def test_the_apis_that_routes_avoid_have_no_kernel(attempt):
    assert {api for api in WITHOUT_CPU_KERNEL if any(attempt(form)[1] for form in forms_of(api))} == WITHOUT_CPU_KERNEL


@pytest.mark.parametrize(("api", "condition"), REFUSED.items())
def test_what_is_written_down_as_refused_is_refused(attempt, api, condition):
    seen, _ = attempt(forms_of(api)[0], {**ROOMY, condition.value: "yes", "flaw": "none"})
    assert seen.trial.batch.arrays["updates"].shape != seen.trial.batch.arrays["index"].shape
    assert seen.error is not None


@pytest.mark.parametrize(("api", "name"), sorted(MISDOCUMENTED))
def test_what_is_written_down_as_misdocumented_fails(attempt, api, name):
    (form,) = (form for form in forms_of(api) if form.form == name)
    assert attempt(form)[0].failures
