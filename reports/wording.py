"""Phrases that several renderings share."""

from collections.abc import Iterable

from scattercheck.reports.result import Description, Result, TargetInfo

# Every rendering opens with this in a comment, which tells it from a user's file of the same name.
MARK = "Written by scattercheck, and replaced by its next run."


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listing(names: Iterable[str], limit: int = 3) -> str:
    """The first few distinct names: "a, b, c and 4 more"."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) <= limit + 1:
        return ", ".join(distinct)
    return f"{', '.join(distinct[:limit])} and {len(distinct) - limit:,} more"


def target_name(target: TargetInfo) -> str:
    return f"{target.framework} {target.version} ({target.device})"


def outcome_text(outcome: Description | None) -> str:
    """Its elements if it is a small tensor, else its sentence."""
    if outcome and (grid := outcome.grid) and grid.window == grid.shape:
        return f"{grid.dtype} [{', '.join(grid.cells)}] of shape {grid.shape}"
    return outcome.text if outcome else ""


def settings(result: Result) -> str:
    """What it takes to repeat a run."""
    return f"scattercheck {result.version}".strip() + f", profile {result.profile}, seed {result.seed}"


def clipped(text: str, limit: int) -> str:
    """The text on one line of at most `limit` characters, with nothing that a terminal would act on."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text[: 4 * limit].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"
