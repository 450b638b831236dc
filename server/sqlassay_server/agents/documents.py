"""Looks into JSON of a shape that only its author knows: by path, for SQL, and for a failure."""

import json
import re
from collections.abc import Iterator
from typing import Any

import jmespath

from sqlassay_server.agents.extraction import extract_sql
from sqlassay_server.model.errors import AgentMisconfigured

REPORTED = "the agent reported an error"
_ERROR_KEYS = ("error", "errors", "error_message", "errorMessage", "exception")
_STATUS_KEYS = ("status", "state", "code", "status_code", "statusCode")
_FAILED = re.compile(r"error|fail(?:ed|ure)|timeout|timed.out|cancell?ed|408|429|5\d\d")
_UNFINISHED = re.compile(r"pending|queued|running")
_OF_A_DATABASE = re.compile(
    r"no such (?:table|function)|syntax|\bcolumn\b|(?:binder|parser|catalog|compilation) error"
    r"|\b(?:table|relation|function)\b.{0,200}(?:not exist|not found)",
    re.IGNORECASE,
)


def to_json(document: Any) -> str:
    return json.dumps(document, ensure_ascii=False)


def search(path: str, document: Any) -> Any:
    try:
        return jmespath.search(path, document)
    except jmespath.exceptions.JMESPathTypeError:
        return None
    except jmespath.exceptions.JMESPathError as error:
        raise AgentMisconfigured(f"The path `{path}` cannot be used: {error}") from None


def is_null_at(path: str, document: Any) -> bool:
    """JMESPath does not tell a null from a key that is not there."""
    return bool(search(path, _nulls_as_text(document)) == "")


def texts_in(value: Any, depth: int = 50) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif depth and isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item, depth - 1)


def holds_sql(value: Any) -> bool:
    return any(map(extract_sql, texts_in(value)))


def error_in(document: Any) -> str:
    """What it says of why it is no finished answer, or ""."""
    error = stated_error(document)
    if isinstance(error, str):
        return error
    return to_json(document) if error or has_failed(document) or is_unfinished(document) else ""


def stated_error(document: Any) -> Any:
    stated = map(document.get, _ERROR_KEYS) if isinstance(document, dict) else ()
    return next(filter(None, stated), None)


def has_failed(document: Any) -> bool:
    return _has_status(document, _FAILED)


def is_unfinished(document: Any) -> bool:
    return _has_status(document, _UNFINISHED)


def blames_a_query(error: Any) -> bool:
    """Whether it is a database's word on the agent's SQL, which is no outage."""
    return _OF_A_DATABASE.search(str(error)) is not None


def _has_status(document: Any, status: re.Pattern[str]) -> bool:
    return isinstance(document, dict) and any(
        status.fullmatch(str(document[key]).lower()) for key in _STATUS_KEYS if key in document
    )


def _nulls_as_text(value: Any, depth: int = 50) -> Any:
    if depth and isinstance(value, dict):
        return {key: _nulls_as_text(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list):
        return [_nulls_as_text(item, depth - 1) for item in value]
    return "" if value is None else value
