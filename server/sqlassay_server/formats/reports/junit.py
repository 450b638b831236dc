"""JUnit XML. What is not Good fails, as in the gate, but for an outage or a broken case."""

from collections import Counter
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from sqlassay import figures
from sqlassay.documents import Document
from sqlassay_server.formats.reports.report import (
    Report,
    case_name,
    printable,
    ruled,
    standing,
    why,
)


def write(report: Report, out: IO[bytes]) -> None:
    run, outcomes, seconds = report.run, Counter[str](), 0.0
    for result in report.results():
        outcomes[_outcome(result)] += 1
        seconds += _seconds(result)
    # Or a run that was cut short would show as green.
    unfinished = run["status"] != "COMPLETED"
    outcomes["error"] += unfinished
    counts = (
        f'tests="{outcomes.total()}" failures="{outcomes["failure"]}" errors="{outcomes["error"]}"'
        f' time="{seconds:.3f}"'
    )
    name, started = quoteattr(report.title), run["created_at"].removesuffix("Z")
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {counts}>\n'.encode())
    out.write(f'<testsuite name={name} {counts} skipped="0" timestamp="{started}">\n'.encode())
    properties = Element("properties")
    # Scripts read this one, so it keeps the JSON's word.
    facts = dict(report.facts(), Status=f"{run['status']} {run['status_detail']}".rstrip())
    for key, text in (*report.findings(), *report.scores(), *facts.items()):
        SubElement(properties, "property", name=key, value=printable(text))
    out.write(f"{tostring(properties, 'unicode')}\n".encode())
    for result in report.results():
        out.write(f"{tostring(_test_case(report, result), 'unicode')}\n".encode())
    if unfinished:
        case = Element("testcase", classname=run["product"], name="The run completes", time="0")
        message = f"The run is {run['status']}: {figures.tally(run['scores'])}."
        SubElement(case, "error", message=message, type=run["status"]).text = message
        out.write(f"{tostring(case, 'unicode')}\n".encode())
    out.write(b"</testsuite>\n</testsuites>\n")


def _outcome(result: Document) -> str:
    if standing(result) == "good":
        return ""
    says_nothing = result["reason"] == "agent_failed" and not result["label"]
    return "error" if says_nothing or standing(result) == "broken" else "failure"


def _seconds(result: Document) -> float:
    return round(float(result["answer_seconds"] or 0), 3)


def _test_case(report: Report, result: Document) -> Element:
    name = printable(f"{case_name(result)}: {' '.join(result['question'].split())}")
    seconds = f"{_seconds(result):.3f}"
    case = Element("testcase", classname=report.run["product"], name=name, time=seconds)
    if outcome := _outcome(result):
        kind = f"{result['verdict']} {result['reason']}"
        expected = ";\n".join(result["expected_sql"])
        message = "Case to fix: " * result["case_to_fix"] + why(result)
        details = SubElement(case, outcome, message=printable(message), type=kind)
        # GitLab shows this text alone, without the message or `system-out`.
        reason = "\n".join([message, *_findings(report, result)])
        queries = f"Generated:\n{result['generated_sql']}\n\nExpected:\n{expected}"
        details.text = printable(f"{reason}\n\n{queries}")
    SubElement(case, "system-out").text = printable("\n".join(_notes(report, result)))
    return case


def _findings(report: Report, result: Document) -> Iterator[str]:
    yield from (f"Shared cause: {summary}" for summary in report.causes_of(result))
    if ruling := result["ruling"]:
        yield f"Ruling: {ruled(ruling)}"
    if repair := result["repair"]:
        yield f"Repair: {repair['edit']}"
    yield from (f"Doubt: {doubt['detail']}" for doubt in result["doubts"])


def _notes(report: Report, result: Document) -> Iterator[str]:
    yield from _findings(report, result)
    if result["usage"] and (used := figures.usage(result["usage"], report.run["currency"])):
        yield f"Agent used: {used}"
    yield f"Transcript: {report.transcript_of(result)}"
