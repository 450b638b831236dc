"""The filter line: words to find, and terms such as `is:bad`, `db:shop` and `-tag:slow`."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Generic, TypeVar

from sqlassay.documents import change_name
from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.common_pb2 import REASON_UNSPECIFIED, VERDICT_GOOD, Reason, Verdict
from sqlassay.v1.results_pb2 import AgainstBaseline, Change, Result
from sqlassay.v1.runs_pb2 import RUN_STATUS_COMPLETED, CaseChange
from sqlassay_tui.state.run_feed import RunFeed
from sqlassay_tui.state.turn_order import TurnOrder
from sqlassay_tui.text.result_text import has_ended_label, has_suggestion
from sqlassay_tui.text.whole_answer import doubts_reply
from sqlassay_tui.wording import few, reason_word, result_mark, verdict_mark

Row = TypeVar("Row", Case, Result, CaseChange)

# A quote that is still open runs to the end of the line.
_TOKEN = re.compile(r'(?:"[^"]*"?|[^\s"])+')
# Not a time, a URL, a cast, or anything that begins with a quote.
_TERM = re.compile(r"([a-z_]+):(?![:/])(.*)", re.DOTALL)
_OTHER_NAMES = {"database": "db"}
# Likeness is slow to measure, and it is sought again with each key.
_MOST_TO_COMPARE = 500
_VERDICTS = ("good", "bad", "review")
_REASONS = tuple(reason_word(reason) for reason in Reason.values() if reason)
_CHANGES = (
    *("worse", "undecided"),
    *(change_name(AgainstBaseline(change=change)) for change in Change.values() if change),
)
_RESULT_STATES: Mapping[str, Callable[[Result], object]] = {
    "labelled": lambda result: result.HasField("label"),
    "carried": lambda result: result.label.carried_from,
    "ended": has_ended_label,
    "suggested": has_suggestion,
    "judged": lambda result: result.HasField("judgement"),
    "ruled": lambda result: result.HasField("ruling"),
    "repaired": lambda result: result.HasField("repair"),
    "doubted": lambda result: result.doubts,
    "misstated": doubts_reply,
    "asked_back": lambda result: result.cause == "clarification",
    "hold_back": lambda result: result.expects,
    "turn": lambda result: result.turn,
}
_DRAFT_STATES: Mapping[str, Callable[[Case], object]] = {
    "ready": lambda case: not case.draft.needs,
    "disliked": lambda case: case.draft.disliked,
    "needs_question": lambda case: case.draft.needs == "question",
    "needs_sql": lambda case: case.draft.needs == "sql",
    "model_written": lambda case: case.draft.model_written,
    "phrasing": lambda case: case.draft.phrasing_of,
    "flagged": lambda case: case.findings,
}


@dataclass(frozen=True)
class Facet(Generic[Row]):
    values: Callable[[Row], Iterable[str]]
    # Every value that it can have. Empty where only the rows can tell.
    choices: Collection[str] = ()


@dataclass(frozen=True)
class Facets(Generic[Row]):
    """What one kind of row can be filtered by."""

    noun: str
    by_name: Mapping[str, Facet[Row]]
    # All the rows, or none while more may come.
    rows: Callable[[], Sequence[Row]]
    # What words are found in, besides the id, the question and the tags.
    more_text: Callable[[Row], str] = lambda row: ""


def case_facets(order: TurnOrder, databases: Collection[str]) -> Facets[Case]:
    states = (*_VERDICTS, "broken", "new", "manual", "flagged", "hold_back", "turn")
    by_name: dict[str, Facet[Case]] = {
        "is": Facet(lambda case: _case_states(case, order), states),
        "tag": Facet(lambda case: case.tags),
        "db": Facet(lambda case: _database(case.database, databases)),
        "group": Facet(lambda case: [case.group]),
        "reason": Facet(
            lambda case: [reason_word(last.reason) for last in case.recent_verdicts[-1:]], _REASONS
        ),
        "finding": Facet(lambda case: [finding.kind for finding in case.findings]),
        "conversation": Facet(lambda case: [_escaped(order.place(case).conversation)]),
    }
    return Facets("case", by_name, lambda: order.cases)


def draft_facets(order: TurnOrder, databases: Collection[str]) -> Facets[Case]:
    def states(case: Case) -> list[str]:
        held = [state for state, holds in _DRAFT_STATES.items() if holds(case)]
        return held + ["turn"] * bool(order.place(case).turn)

    def more_text(case: Case) -> str:
        draft = case.draft
        return " ".join([*case.expected_sql, draft.wrong_sql, draft.source, *draft.wordings])

    of_cases = case_facets(order, databases).by_name
    by_name = {name: of_cases[name] for name in ("tag", "db", "group", "finding", "conversation")}
    by_name = {"is": Facet(states, (*_DRAFT_STATES, "turn")), **by_name}
    return Facets("draft", by_name, lambda: order.cases, more_text)


def result_facets(feed: RunFeed) -> Facets[Result]:
    def every() -> list[Result]:
        is_whole = feed.loaded.is_set() and feed.run.status == RUN_STATUS_COMPLETED
        return [feed.result(name) for name in feed.names] if is_whole else []

    states = (*_VERDICTS, "broken", "to_fix", "pending", "flaky", *_RESULT_STATES, *_CHANGES)
    by_name: dict[str, Facet[Result]] = {
        "is": Facet(
            lambda result: _result_states(result) + ["flaky"] * feed.is_flaky(result), states
        ),
        "tag": Facet(lambda result: result.tags),
        "db": Facet(lambda result: _database(result.database, feed.run.databases)),
        "group": Facet(lambda result: [result.group]),
        "reason": Facet(lambda result: [reason_word(result.reason)], _REASONS),
        "cause": Facet(lambda result: [result.counted_cause]),
        "shared": Facet(_shared_causes),
        "case": Facet(lambda result: [_escaped(result.case_id)]),
        "rule": Facet(lambda result: [result.ruling.rule]),
        "doubt": Facet(lambda result: [doubt.kind for doubt in result.doubts]),
        "conversation": Facet(lambda result: [_escaped(result.conversation)]),
    }
    return Facets("result", by_name, every)


def change_facets(cases: Sequence[CaseChange], databases: Collection[str]) -> Facets[CaseChange]:
    by_name: dict[str, Facet[CaseChange]] = {
        "is": Facet(
            lambda case: [*_verdict(case.new_verdict), *_changes(case)], (*_VERDICTS, *_CHANGES)
        ),
        "was": Facet(lambda case: _verdict(case.base_verdict), _VERDICTS),
        "tag": Facet(lambda case: case.tags),
        "db": Facet(lambda case: _database(case.database, databases)),
        "case": Facet(lambda case: [_escaped(case.case_id)]),
    }
    return Facets("case", by_name, lambda: cases, lambda case: f"{case.cause} {case.cause_summary}")


def term(facet: str, value: str) -> str:
    return f'{facet}:"{value}"' if any(map(str.isspace, value)) else f"{facet}:{value}"


def ids_term(facet: str, ids: Iterable[str]) -> str:
    """The term that finds any of these shared causes or cases, whatever their ids hold."""
    return term(facet, ",".join(map(_escaped, ids)))


class Filter(Generic[Row]):
    """Every term must hold. In a term, commas separate alternatives, and `-` before it negates."""

    def __init__(self, text: str, facets: Facets[Row]) -> None:
        self.text: str = text.strip()
        # Why it cannot be applied, in one line. It then matches nothing.
        self.problem: str = ""
        self._facets: Facets[Row] = facets
        # Each ends with whether it must hold, or must not.
        self._words: list[tuple[str, bool]] = []
        self._terms: list[tuple[str, set[str], bool]] = []
        for token in _TOKEN.findall(text.casefold()):
            self.problem = self.problem or self._add(token)

    def matches(self, row: Row) -> bool:
        if self.problem:
            return False
        if self._words:
            parts = [row.case_id, row.question, *row.tags, self._facets.more_text(row)]
            text: str = " ".join(parts).casefold()
            if not all((word in text) == holds for word, holds in self._words):
                return False
        return all(self._has(row, name, wanted) == holds for name, wanted, holds in self._terms)

    def _has(self, row: Row, name: str, wanted: set[str]) -> bool:
        facet = self._facets.by_name[name]
        return any(value.casefold() in wanted for value in facet.values(row))

    def _add(self, token: str) -> str:
        """Takes in one word or term, and returns what is wrong with it."""
        holds = token == "-" or not token.startswith("-")
        token = token if holds else token[1:]
        typed = _TERM.fullmatch(token)
        name: str = _OTHER_NAMES.get(typed[1], typed[1]) if typed else ""
        values: str = typed[2].replace('"', "") if typed else ""
        if facet := self._facets.by_name.get(name):
            # A group's name may hold a comma of its own.
            self._terms.append((name, {values, *values.split(",")} - {""}, holds))
            return self._wrong_value(name, facet, values)
        if word := token.replace('"', ""):
            self._words.append((word, holds))
        return self._wrong_name(name, word) if values else ""

    def _wrong_name(self, name: str, word: str) -> str:
        if any(word in f"{row.case_id} {row.question}".casefold() for row in self._facets.rows()):
            return ""
        names = [f"{each}:" for each in self._facets.by_name]
        advice = _advice(f"{name}:", names, "Try")
        return f"{name}: is no filter here. {advice} Quote it to search."

    def _wrong_value(self, name: str, facet: Facet[Row], values: str) -> str:
        wanted = [value for value in values.split(",") if value]
        rows = [] if facet.choices else self._facets.rows()
        known = facet.choices or {each.casefold() for row in rows for each in facet.values(row)}
        choices = list(facet.choices) or sorted(filter(None, known))
        if not wanted:
            return f"{name}: needs a value" + (f": {few(choices)}." if choices else ".")
        unknown = [value for value in wanted if value not in known]
        if facet.choices and unknown:
            return f"{name}:{unknown[0]} is not known. {_advice(unknown[0], choices, 'Try')}"
        if rows and unknown == wanted and values not in known:
            advice = _advice(wanted[0], choices, "They have")
            return f"No {self._facets.noun} has {name}:{values}. {advice}".rstrip()
        return ""


def _advice(typed: str, choices: Sequence[str], otherwise: str) -> str:
    """Names the choices that are near to what was typed, or else the first few."""
    near = [each for each in choices if each.startswith(typed.rstrip(":"))]
    if not near and len(choices) <= _MOST_TO_COMPARE:
        near = get_close_matches(typed, choices, n=1, cutoff=0.65)
    if near:
        return f"Did you mean {' or '.join(near[:3])}?"
    return f"{otherwise} {few(choices, 4)}." if choices else ""


def _case_states(case: Case, order: TurnOrder) -> list[str]:
    states = [verdict_mark(last.verdict, last.reason)[1] for last in case.recent_verdicts[-1:]]
    others = {
        "manual": not (case.expected_sql or case.expects),
        "flagged": case.findings,
        "hold_back": case.expects,
        "turn": order.place(case).turn,
    }
    return (states or ["new"]) + [state for state, holds in others.items() if holds]


def _result_states(result: Result) -> list[str]:
    states = [state for state, holds in _RESULT_STATES.items() if holds(result)]
    changes = _changes(result.baseline) if result.HasField("baseline") else []
    return [result_mark(result)[1].replace(" ", "_"), *states, *changes]


def _changes(of: AgainstBaseline | CaseChange) -> list[str]:
    fall = ["worse"] * of.worse + ["undecided"] * of.undecided
    return [change_name(of), *fall, *["regressed"] * bool(fall)]


def _verdict(verdict: Verdict.ValueType) -> list[str]:
    return [verdict_mark(verdict, REASON_UNSPECIFIED)[1]]


def _database(name: str, databases: Collection[str]) -> Collection[str]:
    """A case need not name its product's only database."""
    return databases if not name and len(databases) == 1 else [name]


def _shared_causes(result: Result) -> Iterable[str]:
    return map(_escaped, result.cause_ids) if result.verdict != VERDICT_GOOD else ()


def _escaped(name: str) -> str:
    """An id may hold the two characters that mean something in a term."""
    return name.replace('"', "%22").replace(",", "%2C")
