"""Support that a check has lost, in words."""

from collections import defaultdict

from scattercheck.reports.dtype_families import abbreviate
from scattercheck.reports.result import Check, Support
from scattercheck.reports.wording import clipped, listing

MOST_GROUPS = 2


def loss_lines(check: Check) -> list[str]:
    """One line for each set of dtypes, with its error."""
    return [_with_error(what, error) for what, error in _groups(check)]


def loss_summary(check: Check) -> str:
    """Such as "floats, int8 (forms tensor, scalar): RuntimeError: no kernel"."""
    groups = _groups(check)
    what = "; ".join(what for what, _ in groups[:MOST_GROUPS])
    if len(groups) > MOST_GROUPS:
        what += f"; and {len(groups) - MOST_GROUPS:,} more"
    return _with_error(clipped(what, 200), next((error for _, error in groups if error), ""))


def _with_error(what: str, error: str) -> str:
    return f"{what}: {error}" if error else what


def _groups(check: Check) -> list[tuple[str, str]]:
    by_variant = defaultdict(list)
    for support in check.lost:
        by_variant[abbreviate(support.dtypes), support.variant].append(support)
    by_forms: dict[tuple[tuple[str, ...], frozenset[str]], list[Support]] = defaultdict(list)
    for (dtypes, _), supports in by_variant.items():
        by_forms[dtypes, frozenset(each.form for each in supports)] += supports
    return [
        (_what(dtypes, supports, check.mode), next((each.error for each in supports if each.error), ""))
        for (dtypes, _), supports in by_forms.items()
    ]


def _what(dtypes: tuple[str, ...], supports: list[Support], mode: str) -> str:
    forms = list(dict.fromkeys(each.form for each in supports if each.form))
    variants = list(dict.fromkeys(each.variant for each in supports if each.variant))
    names = {"form": forms, "variant": [] if variants == [mode] else variants}
    where = "; ".join(f"{noun}{'s' * (len(each) > 1)} {listing(each)}" for noun, each in names.items() if each)
    what = "all dtypes" if dtypes in ((), ("all",)) else ", ".join(dtypes)
    return f"{what} ({where})" if where else what
