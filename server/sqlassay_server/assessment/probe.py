"""What a check, a hint or the audit is given: a graded pair, and the database to ask."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.grade import Grade
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Outcome, Table
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.create_statements import statements_query, view_query
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint

_REMEMBERED_QUERIES = 16


class Probe:
    """The user's database, for one run or call. Every query may cost them money."""

    def __init__(
        self,
        dialect: str,
        schema: Callable[[], Schema],
        query: Callable[[str, int], Table],
        pinned: Callable[[str], str] = str,
    ) -> None:
        """`query` takes SQL and the most rows to read. `pinned` gives SQL as `as_of` has it run."""
        self.dialect, self.pinned = dialect, pinned
        self._schema, self._query = schema, query
        # How many more queries it may send.
        self.left = math.inf
        # A case's attempts and phrasings come one after another, and need the same queries.
        self.attempt = lru_cache(_REMEMBERED_QUERIES)(self._attempt)
        self.sql_fingerprint = lru_cache(_REMEMBERED_QUERIES)(self._sql_fingerprint)
        self.view_query = cache(self._view_query)

    def within(self, most_queries: int) -> "Probe":
        """The same database, for work that may send only so many queries. Later ones fail."""

        def query(sql: str, max_rows: int) -> Table:
            if limited.left <= 0:
                raise InvalidSql("The budget of queries is spent.")
            limited.left -= 1
            return self._query(sql, max_rows)

        limited = Probe(self.dialect, self._schema, query, self.pinned)
        limited.left, limited.schema_index = most_queries, self.schema_index
        return limited

    @cached_property
    def schema_index(self) -> SchemaIndex:
        return SchemaIndex(self._schema())

    def _attempt(self, sql: str, max_rows: int) -> Table | None:
        """None if the query fails or times out, which only means that nothing was learnt."""
        try:
            return self._query(sql, max_rows)
        except InvalidSql:
            return None

    def _sql_fingerprint(self, sql: str) -> str:
        return sql_fingerprint(sql, self.dialect, lambda: self.schema_index)

    def _view_query(self, table: str) -> str | None:
        """None for a table, and where the engine doesn't tell."""
        if not dialect_named(self.dialect).create_statements:
            return None
        found = self.attempt(statements_query(table, self.dialect), 1)
        statements = found.data.column(0).to_pylist() if found else []
        return view_query(statements[0], self.dialect) if statements and statements[0] else None


@dataclass(frozen=True, slots=True)
class Pair:
    """A graded answer, with the expected query at `grade.expected_index`."""

    expected_sql: str
    generated_sql: str
    expected: Table
    generated: Outcome | None
    policy: Policy
    grade: Grade
    question: Question = field(default_factory=Question)
