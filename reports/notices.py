"""What stands in for a report that could not be made. It uses none of the renderers, which may be what failed."""

from html import escape

from scattercheck.reports.files import ReportError
from scattercheck.reports.wording import MARK

# The Makefile looks for it in the page's title.
TITLE = "scattercheck failed"


def cause_of(error: BaseException) -> str:
    return str(error) if isinstance(error, ReportError) else f"{type(error).__name__}: {error}"


def render_notices(cause: str) -> dict[str, str]:
    """The text of each file of a report. They are small, so that they fit where a report did not."""
    text = escape("".join(character if character.isprintable() else " " for character in cause[:1000]))
    return {
        "report.html": (
            f'<!doctype html>\n<!-- {MARK} -->\n<meta charset="utf-8">\n'
            f"<title>{TITLE}</title>\n<h1>{TITLE}</h1>\n<p>{text}</p>\n"
        ),
        "junit.xml": (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {MARK} -->\n<testsuites>\n'
            '<testsuite name="scattercheck" package="scattercheck" id="0" hostname="localhost" '
            'timestamp="1970-01-01T00:00:00" tests="1" failures="0" errors="1" skipped="0" time="0">\n<properties/>\n'
            '<testcase classname="scattercheck" name="run" time="0">'
            f'<error type="error" message="{TITLE}">{text}</error></testcase>\n'
            "<system-out/><system-err/>\n</testsuite>\n</testsuites>\n"
        ),
        "summary.md": f"<!-- {MARK} -->\n\n## {TITLE}\n\n<pre>{text}</pre>\n",
    }
