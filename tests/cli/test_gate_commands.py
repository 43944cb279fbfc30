"""The gate through the command line and pytest, and under the mistakes that people make in a baseline."""

import json

import pytest

RUN = "run --api toy.scatter_add --baseline known.json"
FAULTY = {"TOY_FAULTS": "duplicates"}


@pytest.fixture
def edit(shell, faulty):
    """Writes the baseline of the faulty toy framework, with a change to its one entry."""

    def write(change=lambda entry: None):
        baseline = json.loads(faulty.baseline.read_text())
        (entry,) = baseline["entries"]
        entry["reason"] = "why"
        change(entry)
        (shell.folder / "known.json").write_text(json.dumps(baseline))
        return entry["id"]

    return write


def entries(shell):
    return json.loads((shell.folder / "known.json").read_text())["entries"]


def test_lost_support_fails_run_pytest_and_diff(shell, faulty, edit, call):
    edit()
    broken = {"TOY_FAULTS": "duplicates only-float32"}
    assert "lost support: toy.gather" in shell("run --api toy.gather --baseline known.json", 1, **broken)
    assert "<failure" in (shell.folder / "scattercheck-report" / "junit.xml").read_text()
    assert "toy.gather" in call(f"diff {faulty.report} scattercheck-report", 1)
    options = {"SCATTERCHECK_OPTIONS": "--target toy --api toy.gather --baseline known.json"}
    assert "1 failed" in shell.pytest("--pyargs scattercheck", 1, **broken, **options)
    assert "1 passed" in shell.pytest("--pyargs scattercheck", **FAULTY, **options)


def test_a_timeout_does_not_make_an_entry_fixed(shell, faulty, edit, call, tmp_path):
    name, hangs = edit(), {"TOY_FAULTS": "hang", "TOY_HANGING": tmp_path / "hanging"}
    output = shell(f"{RUN} --timeout 0.05", 1, **hangs)
    assert "could not be replayed" in output.lower()
    assert name in output
    assert "fixed" not in output
    call("baseline update scattercheck-report --baseline known.json")
    assert [entry["reason"] for entry in entries(shell) if entry["id"] == name] == ["why"]
    assert "1 not replayed" in shell(f"replay {faulty.report} --timeout 0.05", 2, **hangs)


def test_a_budget_that_cuts_a_check_short_is_said_and_does_not_fail_the_run(shell):
    output = shell("run --api toy.gather --budget 0.003")
    assert "cut short" in output
    assert shell.result()["complete"] is False
    assert [check["verdict"] for check in shell.result()["checks"]] == ["inconclusive"]


def test_a_target_or_mode_with_no_check_is_named(shell, target):
    output = shell(f"run --target toy --target jax@{target('jax').python} --api toy.gather --mode eager --mode vmap")
    assert "No selected check is on jax@" in output
    assert "No selected check has the mode vmap" in output
    assert "on 1 target," in output


def test_the_case_of_a_framework_does_not_matter(shell, edit):
    edit(lambda entry: entry.update(framework="Toy"))
    assert "1 known" in shell(RUN, **FAULTY)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("framework", "toys", "'toys' is no framework. The nearest is 'toy'"),
        ("api", "toy.scatter_sum", "'toy.scatter_sum' is no API of toy"),
        ("mode", "lazy", "'lazy' is no mode of toy.scatter_add"),
        ("device", "gpu", "'gpu' is no device of toy"),
    ],
)
def test_an_entry_that_fits_no_check_is_named_and_an_update_mends_it(shell, edit, call, field, value, cause):
    name = edit(lambda entry: entry.update({field: value}))
    assert f"{name} has no effect: {cause}" in shell(RUN, 1, **FAULTY)
    call("baseline update scattercheck-report --baseline known.json")
    assert "no effect" not in shell(RUN, **FAULTY)
    assert [entry["reason"] for entry in entries(shell)] == ["why"]


def _inputs(entry):
    return entry["witness"]["steps"][0]["inputs"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: _inputs(entry)["arrays"]["x"].update(dtype="float99"),
        lambda entry: _inputs(entry)["arrays"]["x"].update(shape=[1, 10**12]),
        lambda entry: _inputs(entry)["arrays"].pop("index"),
        lambda entry: _inputs(entry)["constants"].update(axis="open('trace', 'w')"),
        lambda entry: entry["witness"]["steps"][0]["choices"].update(form="gone"),
    ],
    ids=["dtype", "shape", "argument", "constant", "form"],
)
def test_a_witness_that_cannot_be_built_is_named_and_never_fixed(shell, edit, damage):
    name = edit(damage)
    output = shell(RUN)
    assert name in output
    assert "cannot be built" in output
    assert "fixed" not in output


def test_a_fault_whose_witness_cannot_be_built_is_known_by_its_trigger_and_an_update_mends_it(shell, edit, call):
    edit(lambda entry: _inputs(entry)["arrays"].pop("index"))
    assert "1 known" in shell(RUN, **FAULTY)
    call("baseline update scattercheck-report --baseline known.json")
    assert "1 fixed" in shell(RUN)


def test_deep_takes_a_new_seed_each_time_and_prints_it(shell):
    seeds = set()
    for _ in range(2):
        output = shell("run --api toy.gather --profile deep --budget 0.1")
        seeds.add(seed := shell.result()["seed"])
        assert f"seed {seed}" in output
    assert len(seeds) == 2
