import pytest
from synthetic_results import behaviour, result

from scattercheck.reports.differences import DRAWBACKS, with_differences
from scattercheck.reports.result import Verdict


@pytest.mark.parametrize("drawback", DRAWBACKS)
@pytest.mark.parametrize("better", [(), (behaviour("jax", "c", "fine"),)])
def test_a_drawback_is_reported_however_usual_it_is(drawback, better):
    behaviours = (behaviour("torch", "a", drawback), behaviour("mindspore", "b", drawback), *better)
    found = with_differences(result(behaviours=behaviours)).findings
    assert {(each.api, each.verdict) for each in found} == {("a", Verdict.DIFFERENCE), ("b", Verdict.DIFFERENCE)}
    assert [len(each.comparisons) for each in found] == [len(better)] * 2
