"""The shards of one run, joined into one result."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from scattercheck.reports.differences import with_differences
from scattercheck.reports.files import ReportError
from scattercheck.reports.result import Claim, Result, Shard, Standing, Verdict
from scattercheck.reports.status import check_key
from scattercheck.reports.wording import listing, target_name

# What the shards of one run have in common. Their machines may differ.
_SHARED: dict[str, Callable[[Result], object]] = {
    "number of shards": lambda result: _shard(result).count,
    "scattercheck version": lambda result: result.version,
    "format": lambda result: result.schema,
    "seed": lambda result: result.seed,
    "profile": lambda result: result.profile,
    "targets": lambda result: sorted(f"{target.id}: {target_name(target)}" for target in result.targets),
    "selection of checks": lambda result: result.selection,
    "use of a baseline": lambda result: result.baseline,
}


def merge(results: Iterable[Result]) -> Result:
    """Join all shards of a run, given in any order. A missing, repeated or foreign one is a ReportError."""
    shards = sorted(results, key=lambda result: _shard(result).index)
    _check_one_run(shards)
    _check_each_once(shards)
    merged = replace(
        shards[0],
        complete=all(shard.complete for shard in shards),
        checks=tuple(sorted((check for shard in shards for check in shard.checks), key=check_key)),
        findings=tuple(sorted((finding for shard in shards for finding in shard.findings), key=check_key)),
        behaviours=tuple(sorted((behaviour for shard in shards for behaviour in shard.behaviours), key=check_key)),
        ports=tuple(sorted(dict.fromkeys(port for shard in shards for port in shard.ports), key=lambda port: port.api)),
        claims=_strongest(claim for shard in shards for claim in shard.claims),
        notes=tuple(dict.fromkeys(note for shard in shards for note in shard.notes)),
        started=min((shard.started for shard in shards if shard.started), default=""),
        seconds=max(shard.seconds for shard in shards),
        shard=None,
    )
    return with_differences(merged)


def was_stopped(shard: Result) -> bool:
    """Whether it is incomplete for more than a budget that let every check start and cut some short."""
    unrun = any(check.verdict is Verdict.UNRUN for check in shard.checks)
    return not shard.complete and (unrun or not any(check.cut_short for check in shard.checks))


def _shard(result: Result) -> Shard:
    return result.shard or Shard(index=1, count=1)


def _check_one_run(shards: Sequence[Result]) -> None:
    if not shards:
        raise ReportError("There are no results to merge.")
    first, *others = shards
    if others and any(shard.shard is None for shard in shards):
        raise ReportError("Only the shards of one run can be merged, and a result was made without --shard.")
    for other in others:
        for name, value in _SHARED.items():
            if value(first) != value(other):
                raise ReportError(
                    f"Shards {_shard(first).index} and {_shard(other).index} are not of one run: "
                    f"they differ in {name} ({value(first)} and {value(other)})."
                )


def _check_each_once(shards: Sequence[Result]) -> None:
    total = _shard(shards[0]).count
    given = Counter(_shard(shard).index for shard in shards)
    for index, times in given.items():
        if not 1 <= index <= total:
            raise ReportError(f"There is no shard {index} of {total}.")
        if times > 1:
            raise ReportError(f"Shard {index} of {total} was given {times} times.")
    if len(given) < total:
        # The count comes from a file, so only the first few are looked for.
        missing = [str(index) for index in range(1, min(total, len(given) + 10) + 1) if index not in given]
        more = ", ..." if len(given) + len(missing) < total else ""
        raise ReportError(f"Of {total} shards, these are missing: {listing(missing, 10)}{more}.")
    for (target, api, mode), times in Counter(check_key(check) for shard in shards for check in shard.checks).items():
        if times > 1:
            raise ReportError(f"The shards overlap: {api} ({mode}) on {target} was checked {times} times.")


def _strongest(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """Each claim once. A counterexample outweighs any number of cases that hold."""
    versions: dict[str, list[Claim]] = {}
    for claim in claims:
        versions.setdefault(claim.id, []).append(claim)
    return tuple(
        max(same, key=lambda claim: (claim.standing is Standing.CONTRADICTED, claim.cases))
        for same in versions.values()
    )
