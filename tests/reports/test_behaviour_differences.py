from dataclasses import replace

import pytest
from synthetic_results import behaviour, finding, result

from scattercheck.reports.differences import with_differences
from scattercheck.reports.result import Kind, Verdict


def differences(*behaviours):
    return with_differences(result(behaviours=behaviours)).findings


def split(usual, odd, **fields):
    return (
        behaviour("torch", "torch.scatter", usual, **fields),
        behaviour("mindspore", "ops.scatter", usual, **fields),
        *(behaviour("jax", api, odd, **fields) for api in ("jax.put", "jax.put_along", "jax.put_more")),
    )


@pytest.mark.parametrize(
    ("usual", "odd", "kind"),
    [("raises", "wraps", Kind.ACCEPTS_INVALID), ("wraps", "raises", Kind.REJECTS_VALID), ("a", "b", Kind.WRONG_VALUE)],
)
def test_the_minority_of_frameworks_gets_one_finding(usual, odd, kind):
    [found] = differences(*split(usual, odd))
    assert (found.target, found.api, found.verdict, found.kind) == ("jax", "jax.put", Verdict.DIFFERENCE, kind)
    assert (found.call, found.smallest, found.script) == ("jax.put(x, index)", "index=[-1]", "# jax.put\n")
    assert all(each.api in found.rule for each in split(usual, odd))


def test_agreement_and_documented_disagreement_are_not_findings():
    assert not differences(*split("wraps", "wraps"))
    assert not differences(*split("raises", "wraps", documented=True))
    assert not differences(behaviour("torch", "a", "raises"), behaviour("jax", "b", "wraps", operation="gather"))


def test_one_undocumented_side_is_enough():
    assert differences(behaviour("torch", "a", "raises"), behaviour("jax", "b", "wraps", documented=True))


def test_a_mode_that_parts_from_eager_is_named():
    [found] = differences(behaviour("torch", "a", "raises"), behaviour("torch", "a", "wraps", mode="compiled"))
    assert found.summary == 'negative index: "wraps" in a (compiled); "raises" in a'


def test_ids_do_not_depend_on_order_aliases_or_version():
    behaviours = split("raises", "wraps")
    [found] = differences(*behaviours)
    assert differences(*reversed(behaviours)) == (found,)
    first, second = differences(*behaviours[:2], behaviours[3], replace(behaviours[4], target="jax-old"))
    assert found.id == first.id == second.id
    assert first.reproducer != second.reproducer


def test_idempotent_and_other_findings_are_left():
    own = finding(verdict=Verdict.DIFFERENCE)
    derived = with_differences(result(own, behaviours=split("raises", "wraps")))
    assert with_differences(derived) == derived
    assert with_differences(replace(derived, behaviours=())).findings == (own,)
