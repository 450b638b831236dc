"""What a logged statement is, by its tokens and the product's schemas. Nothing is executed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sqlassay_server.formats.sources.record import LONGEST_SQL
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.sighting import LoggedQuery, Why
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.brackets import statement_tokens
from sqlassay_server.sql.text.names import names_in
from sqlassay_server.sql.text.purpose import Purpose, purpose_of, tables_named
from sqlassay_server.sql.text.rough_shape import RoughShapes
from sqlassay_server.sql.text.shape import Shapes, has_placeholders
from sqlassay_server.sql.text.statements import split_queries

_MOST_REMEMBERED = 50_000
WHY_OF_PURPOSE = {
    Purpose.WRITE: Why.WRITE,
    Purpose.SETUP: Why.WRITE,
    Purpose.SCHEMA: Why.CATALOGUE,
    Purpose.CONSTANT: Why.NO_TABLE,
    Purpose.UNKNOWN: Why.WRITE,
}


@dataclass(frozen=True, slots=True)
class Screened:
    # Why it can be no draft, or else empty.
    why: str = ""
    purpose: Purpose = Purpose.DATA
    # The key in the product's `databases`.
    database: str = ""
    shape: str = ""
    tables: frozenset[str] = frozenset()
    # Each after its table. They are told by name alone, which is enough for a ranking.
    columns: frozenset[tuple[str, str]] = frozenset()


@dataclass(frozen=True, slots=True)
class Answering:
    """The one of several statements that gave the answer."""

    sql: str
    screened: Screened
    # How many of them read data.
    among: int = 1


class Screen:
    def __init__(self, schemas: Mapping[str, Schema], resolve: Callable[[str], str]) -> None:
        """`resolve` fills in dbt's names, and may raise InvalidSql."""
        self._schemas = schemas
        self._resolve = resolve
        self._indexes = {name: SchemaIndex(schema) for name, schema in schemas.items()}
        self.dialect = next(iter(schemas.values())).dialect
        self.rough_shapes = RoughShapes(list(schemas.values()))
        self._shapes = {name: Shapes(schema) for name, schema in schemas.items()}
        self._known: dict[tuple[int, str], Screened] = {}

    def answering(self, queries: Sequence[LoggedQuery]) -> Answering:
        """The last that reads data, as a run would grade it. An earlier one only looked around."""
        found = [
            (sql, query.failed, self.screened(sql))
            for query in queries
            for sql in self._statements(query.sql)
        ]
        if not found:
            return Answering("", Screened(Why.NO_SQL, Purpose.UNKNOWN))
        writes = [each for each in found if each[2].purpose is Purpose.WRITE]
        reads = [each for each in found if each[2].purpose is Purpose.DATA]
        sql, failed, screened = (writes or reads or found)[-1]
        succeeded = {each[0] for each in reads if not each[1]}
        if failed and not screened.why:
            screened = Screened(Why.FAILED)
        return Answering(sql, screened, len(succeeded))

    def screened(self, sql: str, database: str = "") -> Screened:
        """Without `database`, it is the one with most of its tables, and then of its columns."""
        if len(sql) > LONGEST_SQL:
            return Screened(Why.TOO_LONG)
        try:
            sql = self._resolve(sql)
        except InvalidSql:
            return Screened(Why.PLACEHOLDERS)
        key = self.rough_shapes.of(sql), database
        if key not in self._known:
            if len(self._known) == _MOST_REMEMBERED:
                self._known.clear()
            databases = [database] if database in self._schemas else self._schemas
            each = [self._read(sql, name) for name in databases]
            self._known[key] = max(each, key=lambda it: (len(it.tables), len(it.columns)))
        return self._known[key]

    def exactly(self, sql: str, screened: Screened) -> tuple[str, str]:
        """Equal for queries that differ only in aliases or layout. It must have a shape."""
        try:
            shapes = self._shapes[screened.database]
            return screened.database, shapes.of(self._resolve(sql), with_literals=True)
        # It may have been screened by another text of its rough shape.
        except InvalidSql:
            return screened.database, sql

    def _statements(self, text: str) -> list[str]:
        sql = text.strip()
        is_one = ";" not in sql or len(sql) > LONGEST_SQL
        return [sql] * bool(sql) if is_one else split_queries(sql, self.dialect)

    def _read(self, sql: str, database: str) -> Screened:
        schema, shapes = self._schemas[database], self._shapes[database]
        purpose = purpose_of(sql, schema)
        if purpose is not Purpose.DATA:
            return Screened(WHY_OF_PURPOSE[purpose], purpose)
        try:
            if has_placeholders(sql, schema.dialect):
                return Screened(Why.PLACEHOLDERS)
            paths = tables_named(sql, schema.dialect)
            tables = [table for path in paths for table in shapes.tables_meant(path)]
            names = names_in(statement_tokens(sql, schema.dialect), schema.dialect)
            shape = shapes.of(sql)
        except InvalidSql:
            return Screened(Why.UNREADABLE)
        if not tables:
            return Screened(Why.OTHER_TABLES)
        index = self._indexes[database]
        columns = {(t.name, name) for t in tables for name in names & index.columns(t).keys()}
        read = frozenset(table.name for table in tables)
        return Screened("", purpose, database, shape, read, frozenset(columns))
