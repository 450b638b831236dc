"""Reads what a team's own agent sent back, and tells an answer from a malfunction."""

import json
import re
from dataclasses import dataclass
from typing import Any

from sqlassay_server.agents.agent import Reply
from sqlassay_server.agents.documents import (
    REPORTED,
    blames_a_query,
    error_in,
    has_failed,
    holds_sql,
    is_null_at,
    is_unfinished,
    search,
    stated_error,
    to_json,
)
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.extraction import (
    OBJECT_AT_MARGIN,
    declared_sql,
    extract_sql,
    shows_query,
)
from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.settings import OwnAgentSettings
from sqlassay_server.agents.sql_or_prose import is_statement
from sqlassay_server.agents.usage import usage_in
from sqlassay_server.model.answer import ShownTable
from sqlassay_server.model.answer_parts import kind_in, queries_in, table_in
from sqlassay_server.model.errors import InvalidInput

_PROSE_PATH = "reply || answer || text || message || response || content"
_HTML = re.compile(r"\s*(?:<!doctype\s+html|<html|<head|<body|<\?xml)", re.IGNORECASE)
# Not any bracket: "[INFO] ready" opens a log line.
_JSON = re.compile(r"""\s*(?:\{|\[\s*(?:[{"\]]|\Z))""")
# What a program says when it caught an outage and went on. A mere "Error:" may as well be its way
# to decline, or the database's word on its SQL, and asking again would give it a second chance.
_CAUGHT_OUTAGE = re.compile(
    r"""\s*(?: Traceback\ \(most\ recent\ call\ last\)
      | (?=[^\n]{0,60}:) [\w.]{0,60}(?:error|exception) [^\n]{0,200}?
        (?:rate.?limit|quota|overloaded|timed\ out|connection\ (?:error|refused|reset)
          |code:\ (?:429|5\d\d)) )""",
    re.IGNORECASE | re.VERBOSE,
)
_MOST_LOG_LINES = 1000


@dataclass(frozen=True, slots=True)
class Found:
    """What stands at each of an agent's paths, not yet checked."""

    # None if nothing is at the path, and "" if the agent put null there.
    sql: str | None
    prose: str
    queries: Any
    columns: Any
    rows: Any
    kind: Any

    @property
    def is_answer(self) -> bool:
        return bool(self.sql or self.prose or self.queries or self.rows or kind_in(self.kind))


def parse_json(text: str) -> Any:
    if _HTML.match(text):
        raise Outage("got a web page, not a reply", text)
    try:
        return json.loads(text.lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        raise Outage("malformed JSON", text.strip() or "the reply is empty") from None


def read_output(text: str, settings: OwnAgentSettings, exchange: Exchange) -> Reply:
    """Reads output that may be JSON, SQL or prose, with log lines around it."""
    text = _without_log_lines(text.lstrip("\ufeff").strip(), settings)
    if _JSON.match(text) or _HTML.match(text) or re.fullmatch(r'".*"', text):
        return read_document(parse_json(text), settings, exchange)
    return read_document(text, settings, exchange)


def read_document(document: Any, settings: OwnAgentSettings, exchange: Exchange) -> Reply:
    if isinstance(document, str):
        _refuse_caught_outage(document)
        return Reply(extract_sql(document), document)
    exchange.usage += usage_in(document)
    reports = [document, search(_parent(settings.sql_path), document)]
    report = next(filter(error_in, reports), None)
    return read_found(_found_in(document, settings), document, settings, report)


def read_found(found: Found, rest: Any, settings: OwnAgentSettings, report: Any = None) -> Reply:
    """`rest` is where SQL may be that the paths missed, and `report` what tells of an error."""
    field, prose, kind = found.sql, found.prose, kind_in(found.kind)
    _refuse_caught_outage(field or "")
    sql = declared_sql(field) if field else ""
    queries, table, complaint = _checked_parts(found, wants_table=not sql)
    if sql:
        return Reply(sql, prose or field or "", queries, kind=kind)
    error = error_in(report)
    if error and not (kind or (table and found.rows) or (queries and _recovered(report, prose))):
        raise Outage(REPORTED, error)
    _refuse_caught_outage(prose)
    if queries or table or kind:
        return Reply("", prose or field or (error if kind else ""), queries, table, kind)
    if field is None and (sql := extract_sql(prose)):
        return Reply(sql, prose)
    # A count under `rows` says nothing, but a list was meant as the answer.
    was_meant = any(each and isinstance(each, list) for each in (found.queries, found.rows))
    said = [field is not None, bool(prose)]
    if complaint and not (all(said) if was_meant else any(said)):
        raise Outage("unexpected reply", f"{complaint} It sent {to_json(rest)}", retry=False)
    # SQL under another key means that the path is wrong, not that the agent had no answer.
    if field is not None or ((prose or [] in (found.queries, found.rows)) and not holds_sql(rest)):
        return Reply("", prose or field or "")
    raise Outage(
        "unexpected reply",
        f"it has nothing at `{settings.sql_path}`. Set `sql_path` to where the SQL is, or have "
        f"the agent send null when it has none. It sent {to_json(rest)}",
        retry=False,
    )


def sql_text(found: Any, path: str) -> str:
    """What `sql_path` gave, as text. Of a list, that is the last entry."""
    if found and isinstance(found, list) and all(isinstance(item, str) for item in found):
        return str(found[-1])
    if not isinstance(found, str):
        raise Outage("unexpected reply", f"`{path}` is not text: {to_json(found)}", retry=False)
    return found


def _found_in(document: Any, settings: OwnAgentSettings) -> Found:
    at_path = search(settings.sql_path, document)
    if at_path is None:
        sql = "" if is_null_at(settings.sql_path, document) else None
    elif at_path == []:
        # A wrong key after `[]` gives an empty list too.
        sql = None if holds_sql(document) else ""
    else:
        sql = sql_text(at_path, settings.sql_path)
    prose = search(settings.reply_path or _PROSE_PATH, document)
    # A `sql_path` that gives a list has already chosen among the agent's statements.
    has_chosen = at_path and isinstance(at_path, list) and not settings.queries_path
    return Found(
        sql,
        prose if isinstance(prose, str) else "",
        None if has_chosen else search(settings.queries_path or "queries", document),
        search(settings.columns_path or "columns", document),
        search(settings.rows_path or "rows", document),
        search(settings.kind_path or "kind", document),
    )


def _checked_parts(
    found: Found, *, wants_table: bool
) -> tuple[tuple[str, ...], ShownTable | None, str]:
    """The queries and the table, and what is wrong with one that was left out."""
    queries: tuple[str, ...] = ()
    table, complaint = None, ""
    try:
        queries = queries_in(found.queries)
    except InvalidInput as error:
        complaint = f"{error} Change the reply, or set `queries_path`."
    try:
        table = table_in(found.columns, found.rows) if wants_table else None
    except InvalidInput as error:
        complaint = f"{error} Change the reply, or set `columns_path` and `rows_path`."
    return queries, table, complaint


def _recovered(report: Any, prose: str) -> bool:
    """Whether an error beside the agent's queries is that of a step, not of the agent."""
    went_on = bool(prose) and not (has_failed(report) or is_unfinished(report))
    return went_on or blames_a_query(stated_error(report))


def _refuse_caught_outage(text: str) -> None:
    if _CAUGHT_OUTAGE.match(text) and not shows_query(text):
        raise Outage(REPORTED, text)


def _without_log_lines(text: str, settings: OwnAgentSettings) -> str:
    """The last answer among lines of JSON, if there are any and the text is not SQL or Markdown."""
    starts = [found.start() for found in OBJECT_AT_MARGIN.finditer(text)][-_MOST_LOG_LINES:]
    if not starts or is_statement(text) or "```" in text[: starts[-1]]:
        return text
    objects: list[str] = []
    # The last answer without `sql`. It counts if no line has that, and no error follows it.
    whole, has_erred = "", False
    for start in reversed(starts):
        try:
            document, end = json.JSONDecoder(strict=False).raw_decode(text, start)
        except (ValueError, RecursionError):
            return whole or text[start:]
        if not objects and shows_query(text[end:]):
            return text[end:].strip()
        found = _found_in(document, settings)
        if found.sql is not None:
            return text[start:end]
        queries, table, _ = _checked_parts(found, wants_table=True)
        is_whole = queries or table or kind_in(found.kind) or document.get("reply")
        if is_whole and not (whole or has_erred):
            whole = text[start:end]
        is_error = bool(error_in(document))
        has_erred = has_erred or is_error
        if is_error or not objects:
            objects.append(text[start:end])
    return whole or objects[-1]


def _parent(path: str) -> str:
    """Of a path such as `result.sql`, beside which an error would stand."""
    return nested[1] if (nested := re.match(r"([A-Za-z_]\w*)\.", path)) else "@"
