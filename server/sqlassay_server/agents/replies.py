"""Reads what a team's own agent sent back, and tells an answer from a malfunction."""

import json
import re
from typing import Any

import jmespath

from sqlassay_server.agents.agent import Reply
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
from sqlassay_server.model.answer import Usage
from sqlassay_server.model.errors import AgentMisconfigured

_REPORTED = "the agent reported an error"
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
_ERROR_KEYS = ("error", "errors", "error_message", "errorMessage", "exception")
_STATUS_KEYS = ("status", "state", "code", "status_code", "statusCode")
_NOT_DONE = re.compile(
    r"error|fail(?:ed|ure)|timeout|timed.out|cancell?ed|pending|queued|running|408|429|5\d\d"
)
_MOST_TOKENS = 10**12
_MOST_LOG_LINES = 1000


def parse_json(text: str) -> Any:
    if _HTML.match(text):
        raise Outage("got a web page, not a reply", text)
    try:
        return json.loads(text.lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        raise Outage("malformed JSON", text.strip() or "the reply is empty") from None


def read_output(text: str, settings: OwnAgentSettings, exchange: Exchange) -> Reply:
    """Reads output that may be JSON, SQL or prose, with log lines around it."""
    text = _without_log_lines(text.lstrip("\ufeff").strip(), settings.sql_path)
    if _JSON.match(text) or _HTML.match(text) or re.fullmatch(r'".*"', text):
        return read_document(parse_json(text), settings, exchange)
    return read_document(text, settings, exchange)


def read_document(document: Any, settings: OwnAgentSettings, exchange: Exchange) -> Reply:
    if isinstance(document, str):
        _refuse_caught_outage(document)
        return Reply(extract_sql(document), document)
    exchange.usage += usage_in(document)
    field = _sql_field(document, settings.sql_path)
    prose = _search(settings.reply_path or _PROSE_PATH, document)
    prose = prose if isinstance(prose, str) else ""
    _refuse_caught_outage(field or "")
    if field and (sql := declared_sql(field)):
        return Reply(sql, prose or field)
    if error := _error_in(document) or _error_in(_search(_parent(settings.sql_path), document)):
        raise Outage(_REPORTED, error)
    _refuse_caught_outage(prose)
    if field is not None:
        return Reply("", prose or field)
    # SQL under another key means that the path is wrong, not that the agent had no answer.
    if prose and ((sql := extract_sql(prose)) or not _holds_sql(document)):
        return Reply(sql, prose)
    raise Outage(
        "unexpected reply",
        f"it has nothing at `{settings.sql_path}`. Set `sql_path` to where the SQL is, or have "
        f"the agent send null when it has none. It sent {to_json(document)}",
        retry=False,
    )


def usage_in(document: Any) -> Usage:
    usage = document.get("usage") if isinstance(document, dict) else None
    if not isinstance(usage, dict):
        return Usage()
    given = _amount(usage.get("input_tokens", usage.get("prompt_tokens")))
    written = _amount(usage.get("output_tokens", usage.get("completion_tokens")))
    return Usage(
        None if given is None else int(given),
        None if written is None else int(written),
        _amount(usage.get("cost")),
    )


def to_json(document: Any) -> str:
    return json.dumps(document, ensure_ascii=False)


def _refuse_caught_outage(text: str) -> None:
    if _CAUGHT_OUTAGE.match(text) and not shows_query(text):
        raise Outage(_REPORTED, text)


def _without_log_lines(text: str, sql_path: str) -> str:
    """The last answer among lines of JSON, if there are any and the text is not SQL or Markdown."""
    starts = [found.start() for found in OBJECT_AT_MARGIN.finditer(text)][-_MOST_LOG_LINES:]
    if not starts or is_statement(text) or "```" in text[: starts[-1]]:
        return text
    objects: list[str] = []
    for start in reversed(starts):
        try:
            document, end = json.JSONDecoder(strict=False).raw_decode(text, start)
        except (ValueError, RecursionError):
            return text[start:]
        if not objects and shows_query(text[end:]):
            return text[end:].strip()
        if _sql_field(document, sql_path) is not None:
            return text[start:end]
        if _error_in(document) or not objects:
            objects.append(text[start:end])
    return objects[-1]


def _parent(path: str) -> str:
    """Of a path such as `result.sql`, beside which an error would stand."""
    return nested[1] if (nested := re.match(r"([A-Za-z_]\w*)\.", path)) else "@"


def _amount(value: Any) -> float | None:
    is_number = type(value) in (int, float) and 0 <= value < _MOST_TOKENS
    return float(value) if is_number else None


def _sql_field(document: Any, path: str) -> str | None:
    """None if nothing is at the path, and "" if the agent put null there."""
    found = _search(path, document)
    if found is None:
        return "" if _search(path, _nulls_as_text(document)) == "" else None
    if isinstance(found, list) and all(isinstance(item, str) for item in found):
        # A wrong key after `[]` gives an empty list too.
        return str(found[-1]) if found else None if _holds_sql(document) else ""
    if not isinstance(found, str):
        raise Outage("unexpected reply", f"`{path}` is not text: {to_json(found)}", retry=False)
    return found


def _search(path: str, document: Any) -> Any:
    try:
        return jmespath.search(path, document)
    except jmespath.exceptions.JMESPathTypeError:
        return None
    except jmespath.exceptions.JMESPathError as error:
        raise AgentMisconfigured(f"The path `{path}` cannot be used: {error}") from None


def _nulls_as_text(value: Any, depth: int = 50) -> Any:
    if depth and isinstance(value, dict):
        return {key: _nulls_as_text(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list):
        return [_nulls_as_text(item, depth - 1) for item in value]
    return "" if value is None else value


def _holds_sql(value: Any, depth: int = 50) -> bool:
    if depth and isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return any(_holds_sql(item, depth - 1) for item in items)
    return isinstance(value, str) and bool(extract_sql(value))


def _error_in(document: Any) -> str:
    if not isinstance(document, dict):
        return ""
    error = next(filter(None, map(document.get, _ERROR_KEYS)), None)
    if isinstance(error, str):
        return error
    failed = any(_NOT_DONE.fullmatch(str(document.get(key)).lower()) for key in _STATUS_KEYS)
    return to_json(document) if error or failed else ""
