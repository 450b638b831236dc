"""A query's sorted rows, read on past its LIMIT, with the rank of each."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import pyarrow as pa

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.ranking_sql import RankedKey, RankingSql
from sqlassay_server.assessment.values import Keys
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Column, Table
from sqlassay_server.sql.query.windows import Window, cut_subqueries, window_of
from sqlassay_server.sql.text.brackets import text_of
from sqlassay_server.sql.text.fingerprint.clauses import Query, read_query

MOST_ROWS = 10_000
LOOK_AHEAD = 100
_MOST_SUBQUERIES = 2
_AS_DOUBLES = Policy(significant_digits=12)


@dataclass(frozen=True)
class Ranking:
    query: Query
    window: Window
    keys: list[RankedKey]
    # What the query itself returned, as far as the ranking reaches.
    result: Table
    # From the first sorted row on, whatever the OFFSET.
    rows: Table
    # Whether the query has no rows beyond these.
    is_complete: bool
    is_subquery: bool = False

    @cached_property
    def ranks(self) -> list[int]:
        """Equal for rows that tie."""
        return [int(rank or 0) for rank in self.rows.data.columns[-1].to_pylist()]

    @property
    def kept(self) -> range:
        return range(self.window.offset, self.window.offset + self.result.data.num_rows)

    @property
    def cut_text(self) -> str:
        return text_of(self.query.cut)

    def tie_around(self, place: int) -> range:
        rank = self.ranks[place]
        return range(bisect_left(self.ranks, rank), bisect_right(self.ranks, rank))

    def is_whole(self, tie: range) -> bool:
        return self.is_complete or tie.stop < len(self.ranks)

    def selected(self, start: int, stop: int) -> Table:
        """These rows, with only the query's own columns."""
        width = len(self.result.columns)
        data = self.rows.data.select(range(width)).slice(start, stop - start)
        columns = tuple(map(_named_as, self.rows.columns, self.result.columns))
        return Table(columns, data, time_zone=self.rows.time_zone)

    def contents(self, columns: Sequence[int] = ()) -> list[int]:
        """For each row, a number that is equal for rows that are equal in these columns."""
        return self._row_keys(columns)[1]

    def fits_result(self) -> bool:
        """False if the query's own rows are not where the ranking puts them."""
        if self.kept.stop > len(self.ranks):
            return False
        returned, ranked = self._row_keys(())
        # Of a tie that runs on past the ranking, the query may have kept rows that were not read.
        open_rank = None if self.is_complete else self.ranks[-1]
        placed = zip(self.ranks[self.kept.start :], returned, strict=False)
        wanted = Counter(pair for pair in placed if pair[0] != open_rank)
        return wanted <= Counter(zip(self.ranks, ranked, strict=True))

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self.result, self.rows, _AS_DOUBLES)

    def _row_keys(self, columns: Sequence[int]) -> tuple[list[int], list[int]]:
        types = enumerate(self.result.data.schema.types)
        doubles = frozenset(column for column, each in types if pa.types.is_floating(each))
        return self._keys.of([(c, c) for c in columns or range(len(self.result.columns))], doubles)


def _named_as(column: Column, other: Column) -> Column:
    return replace(column, name=other.name)


def rank(query: Query, table: Table, probe: Probe, look_ahead: int = LOOK_AHEAD) -> Ranking | None:
    """Takes one query. None wherever the ranking cannot be trusted."""
    window = window_of(query)
    if window is None or window.offset > MOST_ROWS or not table.data.num_rows or not table.columns:
        return None
    result = replace(table, data=table.data.slice(0, MOST_ROWS))
    wanted = window.offset + result.data.num_rows + look_ahead
    writer = RankingSql(query, table, probe.dialect)
    attempts = (probe.attempt(sql, wanted) for sql in writer.attempts(wanted))
    if (rows := next(filter(None, attempts), None)) is None:
        return None
    is_complete = rows.data.num_rows < wanted and not rows.truncated
    ranking = Ranking(query, window, writer.keys, result, rows, is_complete)
    return ranking if ranking.fits_result() else None


def may_drop_rows(query: Query, table: Table) -> bool:
    """A LIMIT that was not reached has cut nothing."""
    window = window_of(query)
    if window is None or table.truncated or table.data.num_rows > MOST_ROWS:
        return False
    return window.offset > 0 or window.size == table.data.num_rows


def rank_at_cut(sql: str, table: Table, probe: Probe) -> Ranking | None:
    query = read_query(sql, probe.dialect)
    return rank(query, table, probe) if query and may_drop_rows(query, table) else None


def rank_subqueries(sql: str, probe: Probe) -> Iterator[Ranking]:
    """Each takes two queries. A correlated subquery fails the first."""
    query = read_query(sql, probe.dialect)
    for subquery in islice(cut_subqueries(query), _MOST_SUBQUERIES) if query else ():
        table = probe.attempt(subquery, MOST_ROWS)
        if table and (ranking := rank_at_cut(subquery, table, probe)):
            yield replace(ranking, is_subquery=True)
