"""What `update_baseline` does with each finding, and what it never does."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic_results import check, finding, result, stored, support, target, witness

from scattercheck.reports.baseline import Baseline, update_baseline
from scattercheck.reports.result import Kind


def run(version, *witnesses, known=False, reproduced=1, **fields):
    found = (finding(witness=each, known=known, reproduced=reproduced) for each in witnesses)
    return result(*found, checks=(check(**fields),), targets=(target(version=version),))


def annotated(baseline):
    return replace(baseline, entries=tuple(replace(each, reason="why", link="where") for each in baseline.entries))


def after(first, *others):
    baseline = annotated(update_baseline(None, first))
    for each in others:
        baseline = update_baseline(baseline, each)
        assert update_baseline(baseline, each) == baseline
    assert all((entry.reason, entry.link) == ("why", "where") for entry in baseline.entries)
    return baseline.entries


def test_a_fix_and_a_return_are_recorded():
    runs = [run("2.9", stored()), run("2.10+cpu", fixed=("a",)), run("2.10.dev1", stored())]
    [fixed], [back] = after(*runs[:2]), after(*runs)
    assert (fixed.versions, fixed.absent) == (("2.9",), ("2.10+cpu",))
    assert (back.versions, back.absent) == (("2.9", "2.10.dev1"), ())


def test_a_race_and_an_entry_that_could_not_be_replayed_stay():
    race, plain = run("2.9", stored(rounds=9)), run("2.9", stored())
    assert after(race, run("2.9", fixed=("a",))) == after(race)
    assert after(plain, run("2.9", unreplayed={"a": "Timed out."})) == after(plain)


@pytest.mark.parametrize(("found", "added"), [(stored(), 0), (None, 0), (stored(calls=2), 1), (stored(rounds=9), 1)])
def test_an_unconfirmed_finding_goes_in_only_if_it_is_stateful(found, added):
    assert len(after(run("2.9", found, reproduced=0))) == added


def test_a_bad_edit_is_repaired():
    [entry] = after(run("2.9", stored()))
    edited = replace(entry, framework="Torch", device="gpu", api="gone", mode="lazy", kind=Kind.HANG)
    assert update_baseline(Baseline(entries=(edited,)), run("2.9", stored())).entries == (entry,)


BOTH = ("int8", "bool")


@pytest.mark.parametrize(
    ("old", "new", "known", "kept"),
    [
        pytest.param(None, stored(), False, stored(), id="missing"),
        pytest.param(witness(), stored(), True, stored(), id="upgraded"),
        pytest.param(replace(witness(), rounds=9), stored(calls=2), True, stored(calls=2, rounds=9), id="still a race"),
        pytest.param(stored("bool"), witness(), True, stored("bool"), id="not downgraded"),
        pytest.param(stored(*BOTH), stored("int8", values="2"), False, stored(*BOTH), id="covered"),
        pytest.param(stored(*BOTH), stored("int8", values="2"), True, stored(*BOTH, values="2"), id="stale input"),
        pytest.param(stored(rounds=9), stored(rounds=9, values="2"), True, stored(rounds=9), id="race"),
        pytest.param(
            stored("int8"), stored(*BOTH), False, stored("int8", other_triggers=({"dtype": BOTH},)), id="wider"
        ),
    ],
)
def test_which_witness_is_kept(old, new, known, kept):
    [entry] = after(run("2.9", old), run("2.9+cpu", new, known=known))
    assert (entry.witness, entry.versions) == (kept, ("2.9", "2.9+cpu"))


@pytest.mark.parametrize(
    ("version", "new"), [("2.10", stored(*BOTH)), ("2.9", stored("int8", symptom="other")), ("2.9", stored(calls=2))]
)
def test_another_fault_under_one_id_gets_an_entry_of_its_own(version, new):
    old = run("2.9", stored("int8"))
    first, second = after(old, run(version, new))
    assert (first,) == after(old)
    assert second.id.startswith("a-")
    assert (second.witness, second.versions) == (new, (version,))


VERSIONS = ("2.8", "2.9", "2.10")
dtypes = st.lists(st.sampled_from(("int8", "bool", "complex64", "complex128")), unique=True)
witnesses = st.just(witness()) | st.builds(
    lambda names, **fields: stored(*names, **fields),
    dtypes,
    symptom=st.sampled_from("xy"),
    values=st.sampled_from("12"),
    rounds=st.sampled_from((1, 1, 9)),
)


@st.composite
def results(draw):
    targets = [target(f"torch-{v}", v) for v in draw(st.lists(st.sampled_from(VERSIONS), min_size=1, unique=True))]
    findings, checks = [], []
    for each in targets:
        shown = draw(st.dictionaries(st.sampled_from("ab"), witnesses))
        findings += [finding(name, target=each.id, witness=w, known=draw(st.booleans())) for name, w in shown.items()]
        fixed = tuple(name for name in "ab" if name not in shown and draw(st.booleans()))
        works = draw(dtypes)
        refuses = [name for name in draw(dtypes) if name not in works]
        checks.append(check(target=each.id, fixed=fixed, works=(support(*works),), refuses=(support(*refuses),)))
    return result(*findings, checks=tuple(checks), targets=tuple(targets))


@st.composite
def baselines(draw):
    baseline = Baseline()
    for each in draw(st.lists(results(), max_size=3)):
        baseline = update_baseline(baseline, each)
    return annotated(baseline)


def expected(baseline, version):
    return baseline.for_check(target(version=version), "torch.scatter", "eager")


@settings(deadline=None, derandomize=True)
@given(baselines(), results())
def test_updating_twice_changes_nothing(old, new):
    once = update_baseline(old, new)
    assert update_baseline(once, new) == once


@settings(deadline=None, derandomize=True)
@given(baselines(), results())
def test_an_update_makes_its_own_result_known(old, new):
    updated = update_baseline(old, new)
    for each, own in zip(new.targets, new.checks, strict=True):
        now = expected(updated, each.version)
        for found in (f for f in new.findings if f.target == each.id and not f.witness.is_format_1):
            assert any(entry.witness.covers(found.witness) for entry in now.entries)
        assert all(entry.is_race for entry in now.entries if entry.id in own.fixed)
        worked = {dtype for _, _, dtype in now.works}
        assert worked.issuperset(own.works[0].dtypes)
        assert worked.isdisjoint(own.refuses[0].dtypes)


@settings(deadline=None, derandomize=True)
@given(baselines(), results())
def test_an_update_leaves_other_versions_alone(old, new):
    updated = update_baseline(old, new)
    entries, others = {entry.id: entry for entry in updated.entries}, set(VERSIONS) - {t.version for t in new.targets}
    for entry in old.entries:
        if theirs := others.intersection(entry.versions):
            kept = entries[entry.id]
            assert (kept.reason, kept.link, others.intersection(kept.versions)) == ("why", "where", theirs)
            assert entry.witness.is_format_1 or kept.witness.triggers == entry.witness.triggers
    for version in others.intersection(each for block in old.works for each in block.releases):
        assert expected(updated, version).works == expected(old, version).works
