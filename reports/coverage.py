"""How much of their covering arrays the checks met, in words."""

from collections.abc import Iterable

from scattercheck.reports.result import Coverage


def percent(parts: Iterable[Coverage]) -> str:
    """Rounded down, so that 100% means all. Empty where nothing was counted."""
    counted = list(parts)
    total = sum(part.total for part in counted)
    return f"{1000 * sum(part.met for part in counted) // total / 10:g}%" if total > 0 else ""
