"""`Witness.covers`, against the sets of calls that triggers stand for."""

from dataclasses import replace
from itertools import product

from hypothesis import given
from hypothesis import strategies as st
from synthetic_results import stored

VALUES = {"dtype": ("int8", "bool", "float32"), "form": ("a", "b", "c")}
# One value more than any trigger names, as a feature that is left out allows more than can be listed.
CALLS = list(product((*VALUES["dtype"], "other"), (*VALUES["form"], "other"), range(4)))

subsets = {name: st.lists(st.sampled_from(each), min_size=1, unique=True).map(tuple) for name, each in VALUES.items()}
triggers = st.fixed_dictionaries({}, optional=subsets | {"rank": st.integers(1, 3)})
simple = st.builds(stored, trigger=triggers)
witnesses = st.builds(stored, trigger=triggers, other_triggers=st.lists(triggers, max_size=2).map(tuple))


def failing(witness):
    return {
        (dtype, form, rank)
        for dtype, form, rank in CALLS
        for each in witness.triggers
        if dtype in each.get("dtype", [dtype]) and form in each.get("form", [form]) and rank >= each.get("rank", 0)
    }


@given(witnesses, witnesses)
def test_it_never_covers_a_call_outside_its_triggers(one, two):
    assert not one.covers(two) or failing(two) <= failing(one)


@given(simple, witnesses)
def test_one_trigger_covers_all_that_is_inside_it(one, two):
    assert one.covers(two) == (failing(two) <= failing(one))


@given(witnesses)
def test_the_symptom_and_the_need_for_earlier_calls_must_agree(one):
    assert one.covers(one)
    for other in (replace(one, symptom="other"), replace(one, rounds=9), replace(one, steps=one.steps * 2)):
        assert not one.covers(other)
        assert not other.covers(one)
