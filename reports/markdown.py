"""Pieces of GitHub Markdown in which a framework's text stays text."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from scattercheck.reports.status import Cause
from scattercheck.reports.wording import clipped, listing


def text(raw: str, limit: int = 300) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", clipped(raw, limit))


def code(raw: str, limit: int = 300) -> str:
    """A code span for a table cell."""
    body = clipped(raw, limit).replace("|", r"\|")
    if "`" not in body:
        return f"`{body}`" if body else ""
    fence = "`" * (1 + max(map(len, re.findall("`+", body))))
    return f"{fence} {body} {fence}"


def link(label: str, url: str) -> str:
    """A link if `url` is a web address, else nothing."""
    if not re.fullmatch(r"https?://\S{1,500}", url):
        return ""
    return f"[{label}]({quote(url, safe=':/?#&=%+@,;', errors='replace')})"


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(*titles: str) -> list[str]:
    return [row(titles), row("---" for _ in titles)]


def apis(cause: Cause) -> str:
    names = listing((code(finding.api) for finding in cause.findings), 2)
    return f"{names} (scattercheck's recipe)" if cause.lead.recipe else names
