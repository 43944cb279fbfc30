from argparse import ArgumentParser
from dataclasses import replace

import pytest
from synthetic_results import behaviour, check, finding, result, showcase, target

from scattercheck.cli import merge as command
from scattercheck.reports.differences import with_differences
from scattercheck.reports.files import ReportError
from scattercheck.reports.merge import merge
from scattercheck.reports.result import Shard, Standing, Verdict
from scattercheck.reports.store import encode_result


def shard(index, count=2, **fields):
    run = result(finding(f"f{index}", api=f"api{index}"), shard=Shard(index=index, count=count), selection="all")
    return with_differences(replace(run, **fields))


def test_shards_merge_in_any_order():
    shards = [shard(1, seconds=3.0), shard(2, complete=False, targets=(target(platform="another machine"),))]
    merged = merge(shards)
    assert merged == merge(reversed(shards)) == merge([merged])
    assert [each.api for each in merged.checks] == [each.api for each in merged.findings] == ["api1", "api2"]
    assert (merged.shard, merged.complete, merged.seconds) == (None, False, 3.0)


def test_differences_are_derived_from_all_shards():
    first = shard(1, behaviours=(behaviour("torch", "a", "raises"), behaviour("torch", "b", "wraps")))
    second = shard(2, behaviours=(behaviour("torch", "c", "wraps"),))
    assert [each.api for each in first.findings] == ["api1", "b"]
    assert [each.api for each in merge([first, second]).findings] == ["api1", "api2", "a"]


def test_ports_and_claims_appear_once_and_a_counterexample_wins():
    ports, (holds, _) = showcase().ports, showcase().claims
    contradicted = replace(holds, standing=Standing.CONTRADICTED, cases=1)
    merged = merge([shard(1, ports=ports, claims=(holds,)), shard(2, ports=ports, claims=(contradicted,))])
    assert (merged.ports, merged.claims) == (ports, (contradicted,))


def test_notes_are_joined():
    assert merge([shard(1, notes=("a", "b")), shard(2, notes=("a", "c"))]).notes == ("a", "b", "c")


@pytest.mark.parametrize(
    ("checks", "code"),
    [
        pytest.param([check(cut_short="budget")], 0, id="cut short"),
        pytest.param([check(cut_short="budget"), check("other", Verdict.UNRUN)], 2, id="unrun"),
        pytest.param([check()], 2, id="interrupted"),
    ],
)
def test_the_exit_code_with_an_incomplete_shard(checks, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The first shard's budget must not hide that the second was interrupted.
    for index, own in enumerate([[check("first", cut_short="budget")], checks], 1):
        run = shard(index, findings=(), checks=tuple(own), complete=False)
        (tmp_path / f"{index}.json").write_bytes(encode_result(run))
    command.add_arguments(parser := ArgumentParser())
    assert command.main(parser.parse_args(["1.json", "2.json"])) == code


REFUSED = {
    "no results": [],
    "missing: 2, 4": [shard(1, 4), shard(3, 4)],
    r"missing: 2, .* 11, \.\.\.": [shard(1, 10**12)],
    "given 2 times": [shard(1), shard(1), shard(2)],
    "no shard 3 of 2": [shard(1), shard(3)],
    "without --shard": [shard(1), result()],
    "number of shards": [shard(1), shard(2, 3)],
    r"seed \(0 and 1\)": [shard(1), shard(2, seed=1)],
    "profile": [shard(1), shard(2, profile="ci")],
    "scattercheck version": [shard(1), shard(2, version="9")],
    "selection": [shard(1), shard(2, selection="some")],
    "targets": [shard(1), shard(2, targets=(target(version="2.4.1"),))],
    "baseline": [shard(1), shard(2, baseline=True)],
    "overlap: api1": [shard(1), shard(2, checks=(check("api1"),))],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_shards_that_are_not_one_whole_run(cause):
    with pytest.raises(ReportError, match=cause):
        merge(REFUSED[cause])
