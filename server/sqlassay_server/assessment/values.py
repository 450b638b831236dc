"""The values of results. Nothing else in the diagnosis knows how grading keys and spells them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from sqlassay_server.matching.cell_wording import cell
from sqlassay_server.matching.columns import Results, row_keys
from sqlassay_server.matching.small_vectors import python_values
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table

# A column of one result, and its partner in another.
ColumnPair = tuple[int, int]


class RowNumbering:
    """Gives the rows of two results numbers, which are equal for rows that grade as equal."""

    def __init__(self, one: Table, other: Table, policy: Policy) -> None:
        self._results = Results(one, other, policy)
        self._width = len(one.columns)

    def of(
        self, links: Sequence[ColumnPair], rounded: frozenset[int]
    ) -> tuple[list[int], list[int]]:
        """`rounded` holds the columns of the first result whose numbers may be rounded."""
        partners = dict(links)
        pairing = [partners.get(column) for column in range(self._width)]
        one, other = row_keys(self._results.links(pairing, rounded))
        return one.head(len(one)), other.head(len(other))


def keys_of_rerun(
    table: Table, rerun: Table, columns: Sequence[int] = ()
) -> tuple[list[int], list[int]]:
    """Keys for the rows of two runs of one query, in these columns; by default, in all."""
    types = enumerate(table.data.schema.types)
    # A sum of doubles depends on the order of its rows.
    doubles = frozenset(column for column, each in types if pa.types.is_floating(each))
    links = [(column, column) for column in columns or range(len(table.columns))]
    return RowNumbering(table, rerun, Policy(significant_digits=12)).of(links, doubles)


def values_of(table: Table, column: int) -> list[Any]:
    return python_values(table.data.column(column))


def shown(table: Table, column: int, row: int) -> str:
    alone = replace(table, columns=(table.columns[column],), data=table.data.select([column]))
    alone = replace(alone, data=alone.data.slice(row, 1))
    return cell(Results(alone, alone, Policy()).expected[0], 0)
