"""Runs queries on made-up rows, in the user's engine, with no write to the user's database."""

import sqlite3
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, starmap

from sqlassay_server.counter_examples.data.domains import NULL, plain
from sqlassay_server.counter_examples.data.table_profiles import TableProfile
from sqlassay_server.counter_examples.live_schema import LiveSchema, Row, rows_of
from sqlassay_server.counter_examples.sandbox_results import SandboxResult
from sqlassay_server.counter_examples.shadowing import with_ctes
from sqlassay_server.counter_examples.stand_ins import Content, collation, cte_body, on_each
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.table import Table
from sqlassay_server.sql.text.names import quoted

_MAX_ROWS = 1000
_MAX_ROWS_OF_ALL = 20_000
_MAX_STEPS = 2_000_000
_MAX_BYTES_IN_A_CELL = 1_000_000
_TOO_MANY_ROWS = f"it returns more than {_MAX_ROWS} rows"


class Sandbox(ABC):
    @abstractmethod
    def load(self, contents: Sequence[Content]) -> None:
        """Rows keep their order."""

    @abstractmethod
    def run(self, sql: str) -> SandboxResult:
        """Raises InvalidSql."""

    @abstractmethod
    def close(self) -> None: ...


def open_sandbox(schema: LiveSchema) -> Sandbox:
    return _MemoryCopy() if schema.search.runs_in_process else Ctes(schema)


class _MemoryCopy(Sandbox):
    """Only a real table has SQLite's affinity. It gets no key, which would fix the rows' order."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect(":memory:", isolation_level=None)
        self._connection.execute("PRAGMA automatic_index = OFF")
        self._connection.execute("BEGIN")
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_BYTES_IN_A_CELL)
        self._loaded: dict[str, Content] = {}

    def load(self, contents: Sequence[Content]) -> None:
        try:
            self._connection.set_progress_handler(None, 0)
            for content in contents:
                if self._loaded.get(content.profile.name) != content:
                    self._fill(content)
        except sqlite3.Error as error:
            raise InvalidSql(str(error)) from error

    def _fill(self, content: Content) -> None:
        profile, columns, rows = content
        if profile.name not in self._loaded:
            self._connection.execute(_create_table(profile))
        self._loaded[profile.name] = Content(profile, (), [])
        self._connection.execute(f"DELETE FROM {profile.stand_in}")
        names, marks = ", ".join(map(quoted, columns)), ", ".join("?" * len(columns))
        self._connection.executemany(
            f"INSERT INTO {profile.stand_in} ({names}) VALUES ({marks})",
            [[_sqlite_value(row[name]) for name in columns] for row in rows],
        )
        self._loaded[profile.name] = content

    def run(self, sql: str) -> SandboxResult:
        # The count of steps carries over between runs of a statement, so one call means nothing.
        calls = iter([False])
        self._connection.set_progress_handler(lambda: next(calls, True), _MAX_STEPS)
        try:
            with closing(self._connection.execute(sql)) as cursor:
                names = [column[0] for column in cursor.description]
                rows = cursor.fetchmany(_MAX_ROWS + 1)
        except sqlite3.Error as error:
            raise InvalidSql(str(error)) from error
        if len(rows) > _MAX_ROWS:
            raise InvalidSql(_TOO_MANY_ROWS)
        return SandboxResult(names, rows, lambda: _sqlite_table(names, rows))

    def close(self) -> None:
        self._connection.close()


class Ctes(Sandbox):
    def __init__(self, schema: LiveSchema) -> None:
        self._schema = schema
        self._ctes: dict[str, str] = {}

    def load(self, contents: Sequence[Content]) -> None:
        self._ctes = {content.profile.stand_in: cte_body(content) for content in contents}

    def run(self, sql: str) -> SandboxResult:
        ctes = [f"{name} AS ({body})" for name, body in self._ctes.items() if name in sql]
        table = self._read(with_ctes(ctes, sql), _MAX_ROWS)
        return SandboxResult(
            [column.name for column in table.columns], rows_of(table), lambda: table
        )

    def run_on_each(self, databases: Sequence[Sequence[Content]], sql: str) -> list[SandboxResult]:
        """In one query, so each result's rows come in any order."""
        table = self._read(on_each(databases, sql), _MAX_ROWS_OF_ALL)
        return _by_trial(table, len(databases))

    def _read(self, sql: str, max_rows: int) -> Table:
        table = self._schema.query(sql, max_rows)
        if table.truncated:
            raise InvalidSql(_TOO_MANY_ROWS)
        return table

    def close(self) -> None:
        self._ctes = {}


def _create_table(profile: TableProfile) -> str:
    definition, columns = profile.definition, []
    for name, column in profile.columns.items():
        has_no_affinity = not column.type or (definition.is_strict and column.type == "ANY")
        declared = "" if has_no_affinity else quoted(column.type)
        formula = f" AS ({definition.formulas[name]})" if name in definition.formulas else ""
        columns.append(f"{quoted(column.name)} {declared}{collation(profile, name)}{formula}")
    return f"CREATE TABLE {profile.stand_in} ({', '.join(columns)})"


@lru_cache(maxsize=65536)
def _sqlite_value(cell: str) -> str | bytes | float | None:
    if cell == NULL:
        return None
    if cell[0] in "'X":
        return plain(cell) if cell[0] == "'" else bytes.fromhex(plain(cell[1:]))
    return int(cell) if cell.lstrip("-").isdigit() else float(cell)


def _sqlite_table(names: Sequence[str], rows: list[Row]) -> Table:
    # Arrow is slow to import, and most searches grade nothing.
    from sqlassay_server.warehouses.values.column import build_table
    from sqlassay_server.warehouses.values.from_sqlite import clean_column

    columns = [clean_column([row[place] for row in rows]) for place in range(len(names))]
    return build_table(names, columns, truncated=False)


def _by_trial(table: Table, size: int) -> list[SandboxResult]:
    """The first column holds the trial, and the rows are sorted by it."""
    trials = [int(trial or 0) for trial in table.data.column(0).to_pylist()]
    rest = Table(table.columns[1:], table.data.remove_column(0), time_zone=table.time_zone)
    names, rows = [column.name for column in rest.columns], rows_of(rest)

    def result(start: int, end: int) -> SandboxResult:
        return SandboxResult(
            names, rows[start:end], lambda: replace(rest, data=rest.data[start:end])
        )

    ends = [bisect_left(trials, trial) for trial in range(size + 1)]
    return list(starmap(result, pairwise(ends)))
