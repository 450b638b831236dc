"""A query's sorted rows, read on past its LIMIT, with the rank of each."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.ranking_sql import RankedKey, RankingSql
from sqlassay_server.assessment.values import keys_of_rerun
from sqlassay_server.model.table import Column, Table
from sqlassay_server.sql.query.row_limits import (
    LIMIT_WORDS,
    RowLimit,
    limited_subqueries,
    row_limit_of,
)
from sqlassay_server.sql.query.tree import QueryTree, tree_of_query

MOST_ROWS = 10_000
LOOK_AHEAD = 100
_MOST_SUBQUERIES = 2


@dataclass(frozen=True)
class Ranking:
    tree: QueryTree
    limit: RowLimit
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
        return range(self.limit.offset, self.limit.offset + self.result.data.num_rows)

    @property
    def cut_text(self) -> str:
        return self.tree.quote(self.limit.span)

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
        return (keys_of_rerun(self.result, self.rows, columns) if columns else self._row_keys)[1]

    def fits_result(self) -> bool:
        """False if the query's own rows are not where the ranking puts them."""
        if self.kept.stop > len(self.ranks):
            return False
        returned, ranked = self._row_keys
        # Of a tie that runs on past the ranking, the query may have kept rows that were not read.
        open_rank = None if self.is_complete else self.ranks[-1]
        placed = zip(self.ranks[self.kept.start :], returned, strict=False)
        wanted = Counter(pair for pair in placed if pair[0] != open_rank)
        return wanted <= Counter(zip(self.ranks, ranked, strict=True))

    @cached_property
    def _row_keys(self) -> tuple[list[int], list[int]]:
        return keys_of_rerun(self.result, self.rows)


def _named_as(column: Column, other: Column) -> Column:
    return replace(column, name=other.name)


def rank(
    tree: QueryTree, table: Table, probe: Probe, look_ahead: int = LOOK_AHEAD
) -> Ranking | None:
    """Ranks the query whose result `table` is, in one query. None where it cannot be trusted."""
    limit = row_limit_of(tree.root)
    if not (limit.is_plain and limit.offset <= MOST_ROWS and table.data.num_rows and table.columns):
        return None
    result = replace(table, data=table.data.slice(0, MOST_ROWS))
    wanted = limit.offset + result.data.num_rows + look_ahead
    writer = RankingSql(tree, table)
    attempts = (probe.attempt(sql, wanted) for sql in writer.attempts(wanted))
    if (rows := next(filter(None, attempts), None)) is None:
        return None
    is_complete = rows.data.num_rows < wanted and not rows.truncated
    ranking = Ranking(tree, limit, writer.keys, result, rows, is_complete)
    return ranking if ranking.fits_result() else None


def rankings_at_limits(sql: str, table: Table, probe: Probe) -> Iterator[Ranking]:
    """A ranking for each limit that may have dropped rows: the query's own, then its subqueries'.

    It is lazy, since a subquery takes two queries. A correlated one fails the first.
    """
    if not LIMIT_WORDS.search(sql) or not (tree := tree_of_query(sql, probe.dialect)):
        return
    if ranking := _rank_at_limit(tree, table, probe):
        yield ranking
    for subquery in islice(limited_subqueries(tree), _MOST_SUBQUERIES):
        inner, rows = tree_of_query(subquery, probe.dialect), probe.attempt(subquery, MOST_ROWS)
        if inner and rows and (ranking := _rank_at_limit(inner, rows, probe)):
            yield replace(ranking, is_subquery=True)


def _rank_at_limit(tree: QueryTree, table: Table, probe: Probe) -> Ranking | None:
    limit, rows = row_limit_of(tree.root), table.data.num_rows
    # A limit that was not reached has cut nothing.
    may_cut = (limit.offset or limit.size == rows) and not table.truncated and rows <= MOST_ROWS
    return rank(tree, table, probe) if may_cut else None
