"""Gathers one answer from a stream's events, and never a part of one that broke off."""

import re
from itertools import pairwise
from typing import Any

from sqlassay_server.agents.agent import Reply
from sqlassay_server.agents.documents import (
    REPORTED,
    blames_a_query,
    error_in,
    has_failed,
    holds_sql,
    is_unfinished,
    search,
    stated_error,
    texts_in,
    to_json,
)
from sqlassay_server.agents.outage import Outage, refuse_if_too_long
from sqlassay_server.agents.replies import Found, read_found, sql_text
from sqlassay_server.agents.settings import OwnAgentSettings
from sqlassay_server.agents.streams import CUT_SHORT, Stream, names_of
from sqlassay_server.agents.usage import usage_in
from sqlassay_server.model.answer import Usage
from sqlassay_server.model.answer_parts import kind_in

# Not `message`, which in a stream mostly tells of progress.
_PROSE_KEYS = ("reply", "answer", "text", "delta", "response", "content")
_NOT_PROSE = re.compile(r"status|progress|think|thought|reason|error|sql|query|tool|step|log")


def read_stream(stream: Stream, settings: OwnAgentSettings) -> Reply:
    events = stream.events
    _refuse_failure(stream, settings)
    found = _found_in(events, settings)
    refuse_if_too_long(len(found.prose))
    # One token of the prose may well look like SQL.
    pieces = set(_pieces(events, settings))
    others = [text for text in dict.fromkeys(texts_in(events)) if text not in pieces]
    # A stream that says it is complete, and in which a path of the user's finds no SQL, has none.
    has_none = stream.is_done and events and search(settings.sql_path, events) == []
    if has_none and not holds_sql([*pieces, *others, *stream.texts]) and not found.is_answer:
        return Reply("", "")
    if found.is_answer or found.sql is not None or found.columns:
        return read_found(found, [*others, *stream.texts], settings)
    if all(not line or line.startswith(":") for line in stream.text.splitlines()):
        raise Outage(CUT_SHORT, "it has no events")
    raise Outage(
        "unexpected reply",
        f"no JSON event has anything at `{settings.sql_path}`. Set `sql_path` and `reply_path`, "
        f"such as `[?type == 'sql'].text` and `[].delta`. It sent {stream.text}",
        retry=False,
    )


def usage_of(stream: Stream) -> Usage:
    """The last that was reported, since streams tell their totals."""
    reported = map(usage_in, reversed(stream.events))
    return next((usage for usage in reported if usage != Usage()), Usage())


def _refuse_failure(stream: Stream, settings: OwnAgentSettings) -> None:
    events = stream.events
    if events and not stream.is_done and is_unfinished(events[-1]):
        raise Outage(CUT_SHORT, f"it ends with {to_json(events[-1])}")
    errors = [
        (place, event)
        for place, event in enumerate(events)
        if stated_error(event) or has_failed(event) or "error" in names_of(event)
    ]
    for place, event in errors:
        is_fatal = "error" in names_of(event) and not blames_a_query(event)
        if is_fatal or (place == errors[-1][0] and not _went_on(events[place:], settings)):
            raise Outage(REPORTED, error_in(event) or to_json(event))


def _went_on(events: list[Any], settings: OwnAgentSettings) -> bool:
    """Whether the first, an error, was only that of a step. Words alone may be an apology."""
    error, after = events[0], _found_in(events[1:], settings)
    if after.sql or after.queries or after.rows or (after.is_answer and blames_a_query(error)):
        return True
    # An error in the same event as an answer is read as in a reply that is not streamed.
    own = _found_in([error], settings)
    is_whole = own.sql or own.kind or (own.queries and (own.prose or blames_a_query(error)))
    return bool(is_whole) and not ("error" in names_of(error) or has_failed(error))


def _found_in(events: list[Any], settings: OwnAgentSettings) -> Found:
    given = [
        sql
        for each in _each(settings.sql_path, events)
        for sql in (each if isinstance(each, list) else [each])
    ]
    # Events of one shape carry an empty text where they have no SQL.
    sql = (
        sql_text([each for each in given if each != ""] or "", settings.sql_path) if given else None
    )
    has_chosen = given and settings.sql_path != "sql" and not settings.queries_path
    if not given and any(isinstance(each, dict) and settings.sql_path in each for each in events):
        sql = ""
    return Found(
        sql,
        _joined(_pieces(events, settings)),
        None if has_chosen else _statements(_each(settings.queries_path or "queries", events)),
        _last_list(settings.columns_path or "columns", events),
        _rows(settings, events),
        next(filter(kind_in, reversed(_each(settings.kind_path or "kind", events))), ""),
    )


def _each(path: str, events: list[Any]) -> list[Any]:
    """What a path gives on the list of events or, if that is nothing, on each of them."""
    if path.isidentifier():
        # The usual path, for which JMESPath would take seconds on a long stream.
        found = [event.get(path) for event in events if isinstance(event, dict)]
    elif (found := search(path, events)) is None:
        found = [search(path, event) for event in events]
    return [each for each in (found if isinstance(found, list) else [found]) if each is not None]


def _pieces(events: list[Any], settings: OwnAgentSettings) -> list[str]:
    if settings.reply_path:
        return [each for each in _each(settings.reply_path, events) if isinstance(each, str)]
    told = [each for each in events if isinstance(each, dict)]
    told = [each for each in told if not any(map(_NOT_PROSE.search, names_of(each)))]
    for key in _PROSE_KEYS:
        having = [event for event in told if event.get(key) and isinstance(event[key], str)]
        # Events of several sorts may hold SQL, steps and prose under one key, not to be joined.
        if having and (key == "reply" or len(set(map(names_of, having))) == 1):
            return [event[key] for event in having]
    return []


def _joined(pieces: list[str]) -> str:
    """Deltas, unless the last piece says all of them again. "1" and "1" are still 11."""
    *before, last = pieces or [""]
    said = "".join(before)
    is_repeat = (len(before) > 1 or len(last) > 2) and said.strip() == last.strip()
    is_growing = len(before) > 1 and all(
        later.startswith(earlier) and later != earlier for earlier, later in pairwise(pieces)
    )
    return last if is_repeat or is_growing else said + last


def _statements(given: list[Any]) -> list[Any] | None:
    """An event may tell one statement, the new ones, or all so far."""
    statements: list[Any] = []
    for each in given:
        if isinstance(each, list) and each[: len(statements)] == statements:
            statements = list(each)
        else:
            statements += each if isinstance(each, list) else [each]
    return statements if given else None


def _last_list(path: str, events: list[Any]) -> Any:
    given = _each(path, events)
    return given[-1] if given and isinstance(given[-1], list) else given or None


def _rows(settings: OwnAgentSettings, events: list[Any]) -> Any:
    """A path may give rows, or lists of them. Those before the last `columns` are another table."""
    rows, columns = settings.rows_path or "rows", settings.columns_path or "columns"
    if not (given := _each(rows, events)):
        return None
    starts = [place for place, event in enumerate(events) if _each(columns, [event])]
    if len(starts) > 1:
        given = _each(rows, events[starts[-1] :])
    are_batches = all(
        isinstance(each, list) and all(isinstance(row, list | dict) for row in each)
        for each in given
    )
    return [row for batch in given for row in batch] if given and are_batches else given or None
