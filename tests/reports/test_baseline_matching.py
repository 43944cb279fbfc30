"""What a baseline expects of a check."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from synthetic_results import check, result, stored, support, target

from scattercheck.reports.baseline import Baseline, Entry, Expected, update_baseline
from scattercheck.reports.result import Kind


def entry(name="a", **fields):
    defaults = {"framework": "torch", "device": "cpu", "api": "f", "mode": "eager", "kind": Kind.CRASH}
    return Entry(id=name, **defaults | fields)


def applies(known, version):
    expected = Baseline(entries=(known,)).for_check(target(version=version), "f", "eager")
    assert expected.entries + expected.gone == (known,)
    return bool(expected.entries)


@pytest.mark.parametrize(
    ("versions", "absent", "version", "expected"),
    [
        ("", "", "2.9", True),
        ("2.9", "", "2.10", True),
        ("2.9", "", "2.8", True),
        ("2.9", "2.10", "2.9+cpu", True),
        ("2.9", "2.10+cpu", "2.10.dev1", False),
        ("2.9", "2.10", "2.11", False),
        ("2.9", "2.8", "2.7", False),
        ("2.9 2.11", "2.10", "2.12", True),
        ("2.9+cpu", "2.9+cu132", "2.9", True),
    ],
)
def test_the_nearest_observation_decides(versions, absent, version, expected):
    assert applies(entry(versions=tuple(versions.split()), absent=tuple(absent.split())), version) is expected


@given(st.dictionaries(st.integers(0, 12), st.booleans(), min_size=1))
def test_an_entry_changes_its_standing_only_where_it_was_observed(shown):
    versions, absent = (tuple(f"2.{n}" for n in shown if shown[n] is wanted) for wanted in (True, False))
    standing = shown[min(shown)]
    for minor in range(14):
        standing = shown.get(minor, standing)
        assert applies(entry(versions=versions, absent=absent), f"2.{minor}") is standing


def test_only_races_are_shared_between_modes():
    own, race = entry(framework="Torch", device="CPU"), entry("race", mode="sequence", witness=stored(rounds=9))
    others = (
        entry("stateful", mode="sequence", witness=stored(calls=2)),
        entry("api", api="g", mode="sequence", witness=stored(rounds=9)),
        entry("device", device="cuda"),
        entry("framework", framework="jax"),
    )
    baseline = Baseline(entries=(own, race, *others))
    assert baseline.for_check(target(), "f", "eager") == Expected(entries=(own,), races=(race,))
    assert not baseline.for_check(target(), "f", "sequence").races
    assert msgspec.convert(msgspec.to_builtins(baseline), Baseline) == baseline


def test_what_worked_comes_from_the_latest_release_that_is_not_later():
    baseline = None
    for version, works, refuses in (("2.9", "ab", ""), ("2.11", "c", "a")):
        checks = (check("f", works=(support(*works),), refuses=(support(*refuses),)),)
        baseline = update_baseline(baseline, result(checks=checks, targets=(target(version=version),)))
    for version, dtypes in {"2.8": "", "2.9+cpu": "ab", "2.10": "ab", "2.11": "bc", "3.0": "bc"}.items():
        expected = baseline.for_check(target(version=version, framework="Torch"), "f", "eager")
        assert expected.works == {("default", "eager", dtype) for dtype in dtypes}
    assert not baseline.for_check(target(), "f", "grad").works
