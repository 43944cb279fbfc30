"""Phrases that several renderings share."""

from collections.abc import Iterable

from scattercheck.reports.result import Target


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Iterable[str], limit: int = 3) -> str:
    """The first few distinct names: "a, b, c and 4 more"."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) <= limit + 1:
        return ", ".join(distinct)
    return f"{', '.join(distinct[:limit])} and {len(distinct) - limit:,} more"


def target_name(target: Target) -> str:
    return f"{target.framework} {target.version} ({target.device})"
