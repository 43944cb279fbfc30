"""What a result adds to a baseline, and what it takes out."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace

from scattercheck.reports.baseline_model import Baseline, Entry, entry_order
from scattercheck.reports.baseline_support import SupportBlock, pack, platform_of, unpack, usages_of, worked_by
from scattercheck.reports.result import Finding, Result, TargetInfo, Verdict
from scattercheck.reports.versions import Release, release, version_order
from scattercheck.reports.witness import Witness


def update_baseline(old: Baseline | None, result: Result) -> Baseline:
    """Record what the result saw in its own versions. What the baseline says of other versions stays."""
    old = old or Baseline()
    entries = {entry.id: entry for entry in old.entries}
    targets = {target.id: target for target in result.targets}

    shown = set()
    for finding in sorted(filter(_belongs, result.findings), key=_best_example_first):
        entry = _entry_for(finding, targets[finding.target], entries)
        entries[entry.id] = entry
        shown.add((entry.id, release(targets[finding.target].version)))

    for check in result.checks:
        version = targets[check.target].version
        for entry_id in (entries.keys() & check.fixed) - check.unreplayed.keys():
            entry = entries[entry_id]
            # Another build of the release may still show it.
            if entry.is_race or (entry_id, release(version)) in shown:
                continue
            if versions := _without(entry.versions, release(version)):
                entries[entry_id] = replace(entry, versions=versions, absent=_with(entry.absent, version))
            else:
                del entries[entry_id]

    return Baseline(entries=tuple(sorted(entries.values(), key=entry_order)), works=_works(old.works, result))


def _belongs(finding: Finding) -> bool:
    """A fault that needs earlier calls or luck may not show in a fresh process, and yet fail the next run."""
    stateful = finding.witness is not None and finding.witness.is_stateful
    return finding.verdict is Verdict.VIOLATION and (finding.reproduced > 0 or stateful)


def _best_example_first(finding: Finding) -> tuple[bool, int, str]:
    return not finding.reproduced, finding.elements, finding.target


def _with(versions: Iterable[str], version: str) -> tuple[str, ...]:
    return tuple(sorted({*versions, version}, key=version_order))


def _without(versions: Iterable[str], dropped: Release) -> tuple[str, ...]:
    return tuple(version for version in versions if release(version) != dropped)


def _entry_for(finding: Finding, target: TargetInfo, entries: dict[str, Entry]) -> Entry:
    """The entry that records the finding: a new one, or an old one brought up to date."""
    separate_id = f"{finding.id}-{_digest(finding.witness)}" if finding.witness else finding.id
    old = entries.get(separate_id) or entries.get(finding.id)
    if old is None:
        return _new_entry(finding, target)
    if (entry := _absorbing(old, finding, release(target.version))) is None:
        # Widening the old entry would excuse the wider fault in its other versions too.
        return replace(_new_entry(finding, target), id=separate_id, reason=old.reason, link=old.link)
    return replace(
        entry,
        framework=target.framework,
        device=target.device,
        api=finding.api,
        mode=finding.mode,
        kind=finding.kind,
        versions=_with(entry.versions, target.version),
        absent=_without(entry.absent, release(target.version)),
    )


def _new_entry(finding: Finding, target: TargetInfo) -> Entry:
    return Entry(
        id=finding.id,
        framework=target.framework,
        device=target.device,
        api=finding.api,
        mode=finding.mode,
        kind=finding.kind,
        summary=finding.summary,
        smallest=finding.smallest,
        versions=(target.version,),
        reason=finding.reason,
        link=finding.link,
        witness=finding.witness,
    )


def _absorbing(entry: Entry, finding: Finding, own: Release) -> Entry | None:
    """The entry with a witness that stands for the finding too, or None if the finding needs an entry of its own."""
    stored, found = entry.witness, finding.witness
    if found is None or (stored and found.is_format_1 and not stored.is_format_1):
        return entry
    if stored is None or (stored.is_format_1 and not found.is_format_1):
        if stored and stored.is_race and found.is_stateful and not found.is_race:
            # It showed at once this time, and is a race all the same.
            found = replace(found, rounds=stored.rounds)
        return replace(entry, witness=found, summary=finding.summary, smallest=finding.smallest)
    if stored.covers(found):
        # A known finding has the stored steps, unless they could not be built or no longer show the fault.
        if finding.known and found.steps != stored.steps and not (stored.is_race or found.is_race):
            return replace(entry, witness=replace(stored, steps=found.steps), smallest=finding.smallest)
        return entry
    alike = (stored.symptom, stored.is_stateful) == (found.symptom, found.is_stateful)
    if alike and all(release(version) == own for version in entry.versions):
        triggers = (found.trigger, *found.other_triggers)
        wider = [each for each in triggers if not stored.covers(replace(found, trigger=each, other_triggers=()))]
        widened = replace(stored, other_triggers=(*stored.other_triggers, *wider))
        return _absorbing(replace(entry, witness=widened), finding, own)
    return None


def _digest(witness: Witness) -> str:
    """Of what `covers` compares, so that the same fault gets the same id whichever input showed it."""
    triggers = (
        json.dumps({name: each if isinstance(each, int) else sorted(each) for name, each in sorted(trigger.items())})
        for trigger in witness.triggers
    )
    return hashlib.sha256(json.dumps([witness.symptom, witness.is_stateful, sorted(triggers)]).encode()).hexdigest()[:6]


def _works(blocks: tuple[SupportBlock, ...], result: Result) -> tuple[SupportBlock, ...]:
    history = unpack(blocks)
    builds = {
        target.id: (platform_of(target.framework, target.device), release(target.version)) for target in result.targets
    }
    # Oldest first, as a new release starts from the one before it.
    for platform, own in sorted(set(builds.values())):
        checks = [c for c in result.checks if builds[c.target] == (platform, own) and (c.works or c.refuses)]
        if not checks:
            continue
        usages = dict(worked_by(history, platform, own))
        for check in checks:
            usages[check.api, check.mode] = usages.get((check.api, check.mode), frozenset()) | usages_of(check.works)
        # Last, so that a release is credited only with what works in all of its builds.
        for check in checks:
            usages[check.api, check.mode] -= usages_of(check.refuses)
        history.setdefault(platform, {})[own] = usages
    return pack(history)
