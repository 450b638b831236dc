"""The filter line: words to find, and terms such as `is:bad` and `tag:revenue`."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from sqlassay.documents import change_name
from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.common_pb2 import VERDICT_GOOD
from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.state.run_feed import RunFeed
from sqlassay_tui.text.result_text import has_ended_label, has_suggestion
from sqlassay_tui.wording import reason_word, result_mark, verdict_mark

Row = TypeVar("Row", Case, Result)
Facets = Mapping[str, Callable[[Row], Iterable[str]]]


def _case_states(case: Case) -> list[str]:
    states = [verdict_mark(last.verdict, last.reason)[1] for last in case.recent_verdicts[-1:]]
    flagged = ["flagged"] * bool(case.findings)
    return (states or ["new"]) + ["manual"] * (not case.expected_sql) + flagged


def _result_states(result: Result) -> list[str]:
    extras = {
        "labelled": result.HasField("label"),
        "carried": bool(result.label.carried_from),
        "ended": has_ended_label(result),
        "suggested": has_suggestion(result),
        "judged": result.HasField("judgement"),
        "ruled": result.HasField("ruling"),
        "repaired": result.HasField("repair"),
        "doubted": bool(result.doubts),
        change_name(result.baseline): result.HasField("baseline"),
        "regressed": result.baseline.worse or result.baseline.undecided,
        "worse": result.baseline.worse,
        "undecided": result.baseline.undecided,
    }
    return [result_mark(result)[1].replace(" ", "_"), *(k for k in extras if extras[k])]


def _cause(result: Result) -> list[str]:
    return [result.counted_cause] if result.counted_cause else []


def _shared_causes(result: Result) -> Iterable[str]:
    return map(_escaped, result.cause_ids) if result.verdict != VERDICT_GOOD else ()


def _escaped(name: str) -> str:
    """An id may hold the two characters that mean something in a term."""
    return name.replace('"', "%22").replace(",", "%2C")


CASE_FACETS: Facets[Case] = {
    "is": _case_states,
    "tag": lambda case: case.tags,
    "group": lambda case: [case.group],
    "reason": lambda case: [reason_word(last.reason) for last in case.recent_verdicts[-1:]],
    "finding": lambda case: [finding.kind for finding in case.findings],
}


def result_facets(feed: RunFeed) -> Facets[Result]:
    return {
        "is": lambda result: _result_states(result) + ["flaky"] * feed.is_flaky(result),
        "tag": lambda result: result.tags,
        "group": lambda result: [result.group],
        "reason": lambda result: [reason_word(result.reason)],
        "cause": _cause,
        "shared": _shared_causes,
        "case": lambda result: [_escaped(result.case_id)],
        "rule": lambda result: [result.ruling.rule],
        "doubt": lambda result: [doubt.kind for doubt in result.doubts],
    }


def term(facet: str, value: str) -> str:
    return f'{facet}:"{value}"' if any(map(str.isspace, value)) else f"{facet}:{value}"


def ids_term(facet: str, ids: Iterable[str]) -> str:
    """The term that finds any of these shared causes or cases, whatever their ids hold."""
    return term(facet, ",".join(map(_escaped, ids)))


class Filter(Generic[Row]):
    """Every term must hold. In a term, commas separate alternatives."""

    def __init__(self, text: str, facets: Facets[Row]) -> None:
        self.text: str = text.strip()
        self._words: list[str] = []
        self._terms: list[tuple[Callable[[Row], Iterable[str]], set[str]]] = []
        for typed in _split(text.casefold()):
            name, colon, values = typed.partition(":")
            if not (colon and name in facets):
                self._words.append(typed)
            elif values:
                self._terms.append((facets[name], _alternatives(values)))

    def matches(self, row: Row) -> bool:
        if self._words:
            text: str = " ".join([row.case_id, row.question, *row.tags]).casefold()
            if not all(word in text for word in self._words):
                return False
        return all(
            any(value.casefold() in wanted for value in facet(row)) for facet, wanted in self._terms
        )


def _alternatives(values: str) -> set[str]:
    # A group's name may hold a comma of its own.
    return {values, *values.split(",")}


def _split(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.commenters, lexer.escape = True, '"', "", ""
    try:
        return list(lexer)
    except ValueError:
        return text.replace('"', "").split()
