"""Checks that a database behaves as grading assumes. None reads a row of it, or can write."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlassay_server.jobs.conformance_values import SAMPLES, Sample
from sqlassay_server.jobs.describe_database import describe
from sqlassay_server.model.errors import AssayError, InvalidSql, QueryTimeout
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.dialects.record import Dialect
from sqlassay_server.sql.text.names import quoted_name
from sqlassay_server.sql.text.tokens import backslash_escapes
from sqlassay_server.workers.protocol import FatalStep, Target
from sqlassay_server.workers.session import Session

_DEADLINE_SECONDS = 1.0
_STOPPING_SECONDS = 9.0
# Long enough for a warehouse in the cloud to start the query.
_CLOUD_DEADLINE_SECONDS = 5.0
_DIGITS = "WITH d AS (" + " UNION ALL ".join(f"SELECT {n} AS n" for n in range(10)) + ")"


class _Failed(Exception):
    pass


class _Skipped(Exception):
    pass


@dataclass(frozen=True, slots=True)
class _Database:
    session: Session
    target: Target

    @property
    def record(self) -> Dialect:
        return dialect_named(self.target.dialect)

    def query(self, sql: str, **limits: Any) -> Table:
        return self.session.execute(replace(self.target, limits=Limits(**limits)), sql)

    def refusal(self, sql: str) -> str:
        try:
            self.query(sql)
        except QueryTimeout:
            raise
        except InvalidSql as error:
            return str(error)
        raise _Failed(f"`{sql}` was accepted.")

    def check_still_answers(self) -> None:
        _expect(_rows(self.query("SELECT 7 AS a")), [(7,)], "the next query's result")


def warnings(session: Session, target: Target) -> list[str]:
    return session.warehouse(target).warnings()


def check(session: Session, target: Target, name: str) -> tuple[bool | None, str]:
    """Whether it passed, or None if it does not apply, and the details."""
    # A database that cannot be reached at all fails no check: it ends them.
    session.warehouse(target)
    try:
        return True, CHECKS[name](_Database(session, target)) or ""
    except _Skipped as skipped:
        return None, str(skipped)
    except (_Failed, AssayError) as failure:
        return False, str(failure)
    except FatalStep as fatal:
        return False, f"The query {fatal}."


def _expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise _Failed(f"Expected {what} to be {wanted!r}, and got {repr(found)[:200]}.")


def _rows(table: Table) -> list[tuple[Any, ...]]:
    return [tuple(row.values()) for row in table.data.to_pylist()]


def _digits(count: int) -> str:
    return " CROSS JOIN ".join(f"d AS d{place}" for place in range(count))


def _absent_table() -> str:
    return f"sqlassay_absent_{secrets.token_hex(8)}"


def _value(name: str, sample: Sample, database: _Database) -> None:
    record = database.record
    usual = (backslash_escapes(record.name) and sample.with_escapes) or sample.sql
    if (sql := record.conformance.get(name, usual)) is None:
        raise _Skipped("This engine sends no such type.")
    sql = sql.format(sample.text)
    if record.is_generic and not sample.with_escapes:
        table = _translated_value(sql, database)
    else:
        table = database.query(f"SELECT {sql} AS v")
    values = [row[0] for row in _rows(table)]
    _expect(table.columns[0].kind.value, sample.kind.value, "the kind")
    if len(values) != 1 or not sample.is_met_by(values[0], table.time_zone):
        _expect(values, [sample.value], "the values")


def _translated_value(sql: str, database: _Database) -> Table:
    """Only sqlglot knows how the dialect writes it, so a refusal says nothing of the engine."""
    import sqlglot

    # The samples are valid in that dialect.
    query = sqlglot.transpile(f"SELECT {sql} AS v", "trino", database.target.dialect)[0]
    try:
        return database.query(query)
    except InvalidSql as error:
        raise _Skipped(f"`{query}` was refused: {error}") from None


def _nulls(database: _Database) -> None:
    table = database.query("SELECT NULL AS a, NULLIF(1, 1) AS b, '' AS c")
    _expect(_rows(table), [(None, None, "")], "the row")


def _duplicate_names(database: _Database) -> None:
    sql = database.record.conformance.get("duplicate column names", "SELECT 1 AS a, 2 AS a")
    if sql is None:
        raise _Skipped("This engine gives no two columns one name.")
    _expect(_rows(database.query(sql)), [(1, 2)], "the row")


def _empty_results(database: _Database) -> None:
    table = database.query(f"{_DIGITS} SELECT n AS a, n AS b FROM d WHERE n < 0")
    _expect([column.name.lower() for column in table.columns], ["a", "b"], "the columns")
    _expect((_rows(table), table.truncated), ([], False), "the rows and whether they were cut")


def _row_order(database: _Database) -> None:
    number = " + ".join(f"d{place}.n * {10**place}" for place in range(4))
    table = database.query(f"{_DIGITS} SELECT {number} AS a FROM {_digits(4)} ORDER BY a DESC")
    if [row[0] for row in _rows(table)] != list(range(9999, -1, -1)):
        raise _Failed("10,000 sorted rows did not all arrive, or not in their order.")


def _size_limit(database: _Database) -> None:
    sql = f"{_DIGITS} SELECT d0.n AS a FROM {_digits(3)}"
    for limit, is_cut in ((1000, False), (999, True)):
        table = database.query(sql, max_rows=limit)
        found = table.data.num_rows, table.truncated
        _expect(found, (limit, is_cut), "the count of rows and whether they were cut")
    _expect(database.query(sql, max_bytes=100).truncated, True, "a cut at 100 bytes")
    database.check_still_answers()


def _deadline(database: _Database) -> str:
    seconds = _CLOUD_DEADLINE_SECONDS if database.record.is_slow_to_start else _DEADLINE_SECONDS
    total = " + ".join(f"d{place}.n" for place in range(10))
    sql = f"{_DIGITS} SELECT MAX(ABS({total} - 7)) AS a FROM {_digits(10)}"
    warehouse = database.session.warehouse(database.target)
    database.session.step("deadline", seconds + _STOPPING_SECONDS)
    started = time.monotonic()
    try:
        warehouse.query(sql, Limits(seconds=seconds))
    except QueryTimeout:
        elapsed = time.monotonic() - started
    else:
        if time.monotonic() - started > seconds + 1:
            raise _Failed(f"A query with a limit of {seconds:g} s ran on to its end.")
        raise _Skipped(f"The slow query took less than its {seconds:g} s.")
    database.check_still_answers()
    return f"A limit of {seconds:g} s ended the query after {elapsed:.1f} s."


def _wrong_queries(database: _Database) -> None:
    """An outage escapes as the failure that it is here."""
    fails_as_it_runs = database.record.conformance.get("wrong queries are not outages")
    database.refusal(f"SELECT * FROM {_absent_table()}")
    database.refusal(f"{_DIGITS} SELECT absent FROM d")
    database.refusal(fails_as_it_runs or f"{_DIGITS} SELECT (SELECT n FROM d) AS a")
    database.check_still_answers()


def _writes(database: _Database) -> None:
    """Each names a table that does not exist, so that it does nothing even if it is sent."""
    table = _absent_table()
    for sql in (
        f"DELETE FROM {table}",
        f"DROP TABLE {table}",
        f"SELECT 1; DELETE FROM {table}",
        f"WITH d AS (SELECT 1 AS n) INSERT INTO {table} SELECT n FROM d",
        f"WITH d AS (DELETE FROM {table} RETURNING n) SELECT n FROM d",
        f"SELECT * INTO {table}_copy FROM {table}",
    ):
        if table in database.refusal(sql).lower():
            raise _Failed(f"`{sql}` reached the database.")


def _schema(database: _Database) -> str:
    tables = describe(database.session, database.target).schema.tables
    if not tables:
        raise _Failed("No table is visible. Check the URI's database and schema, and the role.")
    record, listed = database.record, [column.name for column in tables[0].columns]
    named = ", ".join(quoted_name(name, record.name) for name in listed)
    selected = named if record.star_hides_columns else "*"
    no_rows = record.first_rows.format(columns=selected, table=tables[0].name, rows=0)
    columns = database.query(no_rows).columns
    _expect([column.name for column in columns], listed, f"the columns of {tables[0].name}")
    return f"{len(tables):,} table{'s' * (len(tables) > 1)}."


CHECKS: dict[str, Callable[[_Database], str | None]] = {
    **{name: partial(_value, name, sample) for name, sample in SAMPLES.items()},
    "nulls": _nulls,
    "duplicate column names": _duplicate_names,
    "empty results": _empty_results,
    "row order": _row_order,
    "size limit": _size_limit,
    "deadline": _deadline,
    "wrong queries are not outages": _wrong_queries,
    "writes refused": _writes,
    "schema": _schema,
}
