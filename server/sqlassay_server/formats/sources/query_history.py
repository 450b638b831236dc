"""A warehouse's list of the queries that it ran, with whichever columns were exported."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from sqlassay_server.agents.sql_or_prose import is_statement
from sqlassay_server.formats.case_columns import QUESTION_HEADERS
from sqlassay_server.formats.columns import plain
from sqlassay_server.formats.sources.json_records import json_object
from sqlassay_server.formats.sources.placeholders import has_placeholders
from sqlassay_server.formats.sources.reader import Reader
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.sighting import Found, LeftOut, Sighting, Why

UNFINISHED = "had not finished when it was logged"
SCRIPT = "a script, whose statements the history lists on their own"
REDACTED = "its text is hidden from whoever exported it"

# By role, the names that Snowflake, BigQuery, Databricks and pg_stat_statements give a column, in
# lower case without punctuation. Where several would do for the SQL or the count, the first does.
_ONLY_IN_A_HISTORY = r"(anyvalue|min|max|sample)?(query|statement)text|configurationqueryquery"
_NAMES = {
    "sql": (_ONLY_IN_A_HISTORY, "sqltext", "(sample)?query", "(sql)?statement", "sql(query)?"),
    "count": (
        "calls|count(1|star)?|cnt|n|times|seen|frequency|freq|occurrences",
        "(n|num|total)?(runs|executions|queries|jobs)|(query|run|execution|exec|job)count",
    ),
    "status": ("(execution|query)?status|(status)?state",),
    "error": ("(status)?error(result)?(code|message|reason)?",),
    "kind": ("(query|statement|job)type|statisticsquerystatementtype|configurationjobtype",),
}
# BigQuery's API nests them.
_JOB_PATHS = (
    "configuration.query.query",
    "configuration.jobType",
    "statistics.query.statementType",
    "status.state",
    "status.errorResult",
)
# What a status or a kind of statement starts with. Any other leaves it to the SQL.
_BY_STATUS = {
    Why.FAILED: "fail|incident|cancel|abort|error|disconnected|timed?out",
    UNFINISHED: "running|queued|pending|blocked|resuming|started|compil",
}
_BY_KIND = {
    SCRIPT: "script|multistatement",
    Why.CATALOGUE: "show|desc|explain|list",
    Why.WRITE: "insert|update|delete|merge|replace|truncate|create|alter|drop|rename|grant|revoke"
    "|copy|load|unload|extract|export|put|getfiles|remove|optimize|refresh|analyze|set|unset|use$"
    "|begin|commit|rollback|call",
}
# How exports spell NULL.
_NOTHING = frozenset(("", "null", "none", "nan", "na", "n", "0", "00", "false"))
_HIDDEN = frozenset(("<redacted>", "<insufficient privilege>"))
_QUESTIONS = {plain(name) for tier in QUESTION_HEADERS for name in tier.split()}
_MAY_HOLD_SQL = re.compile(r"sql|(query|statement|expected|answer)$")
_MOST_TIMES = 10**12
_COUNT = re.compile(
    r"(\d{1,3}(?:[,. '\xa0\u202f]\d{3}){1,4})|(\d{1,15}(?:[.,]\d*)?(?:[eE]\+?0?\d)?)"
)


class _Columns(NamedTuple):
    sql: tuple[str, ...]
    counts: tuple[str, ...]
    status: tuple[str, ...]
    error: tuple[str, ...]
    kind: tuple[str, ...]


class QueryHistory(Reader):
    title = "a query history"

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect

    def knows(self, file: SourceFile) -> bool:
        # A line of a saved query may look like a header.
        if is_statement(file.opening) and not file.is_json_lines:
            return False
        rows = list(map(_unnested, file.first_records))
        return not has_questions(file) and any(map(_is_of_a_history, rows))

    def read(self, file: SourceFile) -> Iterator[Found]:
        name = file.name
        for record in file.records(_is_needed):
            place, row = record
            if row is None:
                yield LeftOut(name, place, record.why)
                continue
            if "configuration" in row:
                row = _unnested(row)
            columns = _columns(tuple(row))
            times = _times(row[columns.counts[0]]) if columns.counts else 1
            sql = row[columns.sql[0]] if columns.sql else None
            sql = sql.strip() if isinstance(sql, str) else ""
            if why := _why_by_columns(row, columns) or self._why_by_text(sql):
                yield LeftOut(name, place, why, times)
            else:
                yield Sighting(name, place, sql, "", times)

    def _why_by_text(self, sql: str) -> str:
        if len(sql) < 30 and sql.lower() in _HIDDEN:
            return REDACTED
        if len(sql) < 6 and plain(sql) in _NOTHING:
            return Why.NO_SQL
        return Why.PLACEHOLDERS if has_placeholders(sql, self._dialect) else ""


def has_questions(file: SourceFile) -> bool:
    """Whether it pairs questions with SQL, as a file of cases does and no history."""

    def is_case(row: dict[str, Any]) -> bool:
        texts = {plain(key): value for key, value in row.items() if isinstance(value, str)}
        if any(re.fullmatch(_ONLY_IN_A_HISTORY, name) for name in texts) and "sql" not in texts:
            return False
        asked = [text for name, text in texts.items() if name in _QUESTIONS and text]
        has_sql = any(is_statement(x) for name, x in texts.items() if _MAY_HOLD_SQL.search(name))
        return has_sql and any("question" in texts or not is_statement(text) for text in asked)

    return any(map(is_case, file.first_records))


def _is_of_a_history(row: dict[str, Any]) -> bool:
    columns = _columns(tuple(row))
    # PostgreSQL's log has a `statement` too.
    if not columns.sql or "error_severity" in row:
        return False
    name = columns.sql[0]
    is_told_by_name = re.fullmatch(_ONLY_IN_A_HISTORY, plain(name)) or "calls" in row
    return bool(is_told_by_name or columns.kind or is_statement(str(row[name])))


def _is_needed(name: str) -> bool:
    return name in ("configuration", "statistics") or any(_columns((name,)))


@lru_cache(maxsize=512)
def _columns(names: tuple[str, ...]) -> _Columns:
    """By row, since JSON leaves out what is NULL."""
    plain_names = {name: plain(name) for name in names}

    def named(tiers: Iterable[str]) -> tuple[str, ...]:
        matchers = [re.compile(tier).fullmatch for tier in tiers]
        return tuple(name for is_it in matchers for name in names if is_it(plain_names[name]))

    return _Columns(*map(named, _NAMES.values()))


def _unnested(row: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(row.get("configuration"), dict):
        return row
    flat = {}
    for path in _JOB_PATHS:
        value: Any = row
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        flat[path] = value
    return flat


def _why_by_columns(row: dict[str, Any], columns: _Columns) -> str:
    for name in columns.error:
        if (value := row[name]) and _says_something(value):
            return Why.FAILED
    for name in columns.status:
        if why := _why_by_word(str(row[name])[:40], True):
            return why
    for name in columns.kind:
        if why := _why_by_word(str(row[name])[:40], False):
            return why
    return ""


@lru_cache(maxsize=256)
def _why_by_word(word: str, is_status: bool) -> str:
    table = _BY_STATUS if is_status else _BY_KIND
    return next((why for why, start in table.items() if re.match(start, plain(word))), "")


def _says_something(value: object, depth: int = 3) -> bool:
    """A record of NULLs does not, be it nested or spelt out in a cell."""
    if isinstance(value, str) and value.startswith("{"):
        value = json_object(value) or value
    if isinstance(value, dict) and depth:
        return any(_says_something(each, depth - 1) for each in value.values())
    return plain(value) not in _NOTHING


def _times(count: object) -> int:
    found = _COUNT.fullmatch(str(count).strip())
    if not found:
        return 1
    number = float(found[2].replace(",", ".") if found[2] else re.sub(r"\D", "", found[1]))
    return min(max(round(number), 1), _MOST_TIMES)
