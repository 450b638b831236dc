"""The statements in PostgreSQL's log, each once, with its values and whether it failed."""

import re
from collections import OrderedDict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from sqlassay_server.formats.sources.postgres_entries import Entry, entries_in, is_postgres_log
from sqlassay_server.formats.sources.reader import Reader
from sqlassay_server.formats.sources.record import LONGEST_SQL, TOO_LONG_SQL, BrokenFile
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.sighting import Found, LeftOut, Sighting, Why
from sqlassay_server.sql.dialects.lexicon import PLAIN_STRING
from sqlassay_server.sql.text.statements import split_queries
from sqlassay_server.sql.text.tokens import tokenize

OWN = "run by sqlassay itself"
CUT_VALUE = "a value is cut short: see log_parameter_max_length"
NO_STATEMENTS = "PostgreSQL's log, with no statement in it: set log_min_duration_statement"

_DIALECT = "postgres"
# `parse`, `bind` and `execute fetch from` repeat a statement that has an entry of its own.
_RAN = re.compile(r"(duration: [\d.]+ ms +)?(?:statement|execute (?!fetch from )[^\n]*?): ")
_VALUE = re.compile(rf"(\$\d+) = (NULL|{PLAIN_STRING})(?:, |\Z)")
_MARK = re.compile(r"\$\d+")
# As ADBC, psql's \copy and drivers that page through a result send a query.
_WRAPPED = re.compile(
    r"COPY\s*\((.*)\)\s*TO\s+STDOUT\b[^;]{0,200};?"
    r"|DECLARE\s+\S+\s+[A-Z ]{0,40}CURSOR\s[A-Z ]{0,20}?FOR\s(.*)",
    re.IGNORECASE | re.DOTALL,
)
# In characters, of the statements that wait to be known as failed.
_MOST_HELD = 5_000_000
_LONGEST_REMEMBERED = 4000


class PostgresLog(Reader):
    title = "PostgreSQL's log"

    def knows(self, file: SourceFile) -> bool:
        return is_postgres_log(file)

    def read(self, file: SourceFile) -> Iterator[Found]:
        log = _Log(file.name)
        try:
            for entry in entries_in(file):
                if isinstance(entry, Entry):
                    yield from log.take(entry)
                else:
                    yield LeftOut(file.name, entry.place, entry.why)
        except BrokenFile:
            yield from log.release(down_to=0)
            raise
        yield from log.release(down_to=0)
        if not log.has_statements:
            yield LeftOut(file.name, "", NO_STATEMENTS)


class _Log:
    """A statement that is logged as it starts is held until its process has gone on."""

    def __init__(self, source: str) -> None:
        self._source = source
        self.has_statements = False
        # By process or, where the log names none, by their text.
        self._running = OrderedDict[str, Entry]()
        self._held = 0

    def take(self, entry: Entry) -> Iterator[Found]:
        if entry.level in ("ERROR", "FATAL"):
            yield from self._fail(entry)
        elif entry.level == "LOG" and (ran := _RAN.match(entry.message)):
            self.has_statements = True
            entry.statement, entry.message = entry.message[ran.end() :].strip(), ""
            key = entry.process or entry.statement
            if earlier := self._pop(key):
                yield from self._found(earlier)
            # One with its duration is logged only once it has succeeded.
            if ran[1]:
                yield from self._found(entry)
            else:
                self._running[key] = entry
                self._held += _size(entry)
                if self._held > _MOST_HELD:
                    yield from self.release(down_to=_MOST_HELD)
        elif entry.message.startswith("duration: ") and (done := self._pop(entry.process)):
            yield from self._found(done)

    def release(self, down_to: int) -> Iterator[Found]:
        while self._held > down_to:
            _, oldest = self._running.popitem(last=False)
            self._held -= _size(oldest)
            yield from self._found(oldest)

    def _fail(self, error: Entry) -> Iterator[Found]:
        statement = error.statement.strip()
        # An idle session may be ended long after its last statement.
        if not statement and error.level == "FATAL":
            return
        running = self._pop(error.process or statement)
        if running and statement in ("", running.statement):
            yield LeftOut(self._source, running.place, Why.FAILED)
            return
        if running:
            yield from self._found(running)
        if statement:
            yield LeftOut(self._source, error.place, Why.FAILED)

    def _pop(self, key: str) -> Entry | None:
        if entry := self._running.pop(key, None):
            self._held -= _size(entry)
        return entry

    def _found(self, entry: Entry) -> Iterator[Found]:
        sql, why = entry.statement, ""
        if entry.application == "sqlassay":
            why = OWN
        elif not sql:
            why = Why.NO_SQL
        elif "$" in sql and len(sql) < LONGEST_SQL:
            sql, why = _with_values(sql, entry.detail)
        if why:
            yield LeftOut(self._source, entry.place, why)
            return
        is_several = len(sql) < LONGEST_SQL and sql.find(";", 0, -1) >= 0
        for each in split_queries(sql, _DIALECT) if is_several else (sql,):
            if wrapped := _WRAPPED.fullmatch(each):
                each = (wrapped[1] or wrapped[2] or "").strip()
            yield Sighting(self._source, entry.place, each)


def _size(entry: Entry) -> int:
    return 500 + len(entry.statement) + len(entry.detail)


def _with_values(sql: str, detail: str) -> tuple[str, str]:
    """The SQL, and why it is of no use if it is not."""
    if not _MARK.search(sql):
        return sql, ""
    values = dict(_VALUE.findall(detail)) if detail[:11].lower() == "parameters:" else {}
    pieces = list((_remembered if len(sql) < _LONGEST_REMEMBERED else _around_marks)(sql))
    filled = [values.get(mark, "") for mark in pieces[1::2]]
    if not all(filled):
        return sql, Why.PLACEHOLDERS
    if any(value.endswith("...'") for value in filled):
        return sql, CUT_VALUE
    if sum(map(len, filled)) > LONGEST_SQL:
        return sql, TOO_LONG_SQL
    pieces[1::2] = filled
    return "".join(pieces), ""


def _around_marks(sql: str) -> tuple[str, ...]:
    """Text and marks such as `$1` in turn."""
    try:
        marks = [token for token in tokenize(sql, _DIALECT) if _MARK.fullmatch(token.text)]
    except InvalidSql:
        return (sql,)
    edges = [0, *(edge for mark in marks for edge in (mark.start, mark.end)), len(sql)]
    return tuple(sql[start:end] for start, end in pairwise(edges))


# An application sends the same few statements again and again.
_remembered = lru_cache(maxsize=4096)(_around_marks)
