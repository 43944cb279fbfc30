"""junit.xml, in the Ant form that Jenkins, GitLab and others read: a suite for a target, a case for a check."""

import re
from collections import defaultdict
from datetime import datetime
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from scattercheck.reports.losses import loss_lines, loss_summary
from scattercheck.reports.result import Check, Finding, Result, Verdict
from scattercheck.reports.status import Status, caveats, check_key, count, status_of, subject, violations_by_check
from scattercheck.reports.wording import MARK, clipped, outcome_text

# XML 1.0 cannot hold these, even as character references.
_ILLEGAL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render_junit(result: Result) -> str:
    violations = violations_by_check(result)
    suites = defaultdict(list)
    for check in result.checks:
        suites[check.target].append(_case(check, violations.get(check_key(check), [])))
    counts = count(result)
    # Without a case of its own, an empty or interrupted run would read as a pass.
    only_claims = result.claims and not result.checks
    concluded = counts.judged or counts.lost
    if not (concluded or only_claims) or not result.complete:
        verdict = Verdict.UNRUN if concluded else Verdict.ERROR
        note = " ".join(caveats(result, counts)) if concluded else "Nothing ran."
        whole = Check(target="scattercheck", api="run", mode=result.profile, verdict=verdict, note=note)
        suites[whole.target].append(_case(whole, []))

    root = Element("testsuites")
    root.extend(_suite(number, name, cases, result) for number, (name, cases) in enumerate(suites.items()))
    indent(root)
    body = _ILLEGAL.sub(lambda match: ascii(match[0])[1:-1], tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {MARK} -->\n{body}\n'


def _suite(number: int, name: str, cases: list[Element], result: Result) -> Element:
    outcomes = [child.tag for case in cases for child in case]
    suite = Element(
        "testsuite",
        name=name,
        package="scattercheck",
        id=str(number),
        hostname="localhost",
        timestamp=_timestamp(result.started),
        tests=str(len(cases)),
        failures=str(outcomes.count("failure")),
        errors=str(outcomes.count("error")),
        skipped=str(outcomes.count("skipped")),
        time=f"{sum(float(case.attrib['time']) for case in cases):.3f}",
    )
    properties = SubElement(suite, "properties")
    SubElement(properties, "property", name="seed", value=str(result.seed))
    SubElement(properties, "property", name="profile", value=result.profile)
    suite.extend([*cases, Element("system-out"), Element("system-err")])
    return suite


def _timestamp(started: str) -> str:
    """The schema requires one, and allows neither a zone nor fractions."""
    try:
        return datetime.fromisoformat(started).replace(tzinfo=None).isoformat(timespec="seconds")
    except ValueError:
        return "1970-01-01T00:00:00"


def _case(check: Check, violations: list[Finding]) -> Element:
    name = f"{subject(check)} [{check.mode}]"
    case = Element("testcase", classname=check.target, name=name, time=f"{check.seconds:.3f}")
    text = "\n\n".join(filter(None, [loss_details(check), *map(details, violations)]))
    if check.verdict is Verdict.ERROR:
        error = SubElement(case, "error", type="error", message=clipped(check.note, 300))
        error.text = f"{check.note}\n\n{text}".strip()
    elif violations and status_of(worst := violations[0]) is Status.NEW:
        SubElement(case, "failure", type=worst.kind.value, message=clipped(worst.summary, 300)).text = text
    elif check.lost:
        message = clipped(f"lost support: {loss_summary(check)}", 300)
        SubElement(case, "failure", type="lost-support", message=message).text = text
    elif violations:
        SubElement(case, "skipped", message=clipped(f"{status_of(worst)}: {worst.summary}", 300)).text = text
    elif check.verdict in (Verdict.INCONCLUSIVE, Verdict.UNSUPPORTED, Verdict.UNRUN):
        SubElement(case, "skipped", message=clipped(f"{check.verdict}: {check.note}".removesuffix(": "), 300))
    return case


def loss_details(check: Check) -> str:
    """The support that a check has lost, as a test's failure shows it. Empty if it has lost none."""
    return "\n".join(f"lost support: {clipped(line, 2000)}" for line in loss_lines(check))


def details(finding: Finding) -> str:
    """A finding as a test's failure shows it."""
    facts = {
        f"{status_of(finding)} {finding.kind}": finding.summary,
        "id": finding.id,
        "rule": finding.rule,
        "source": finding.source,
        "call": finding.call,
        "input": finding.smallest,
        "expected": outcome_text(finding.expected),
        "actual": outcome_text(finding.actual),
        "reason": finding.reason,
        "link": finding.link,
        "reproducer": finding.reproducer,
        "reproducer's error": finding.script_error,
    }
    return "\n".join(f"{name}: {clipped(text, 2000)}" for name, text in facts.items() if text)
