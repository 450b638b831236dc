"""Made-up rows as the CTEs that take the tables' place."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from sqlassay_server.counter_examples.data.database_plan import Record
from sqlassay_server.counter_examples.data.domains import NULL, plain, text_cell
from sqlassay_server.counter_examples.data.table_profiles import TableProfile
from sqlassay_server.counter_examples.shadowing import with_ctes
from sqlassay_server.sql.text.names import quoted


class Content(NamedTuple):
    profile: TableProfile
    columns: Sequence[str]
    rows: list[Record]


def collation(profile: TableProfile, name: str) -> str:
    collation = profile.definition.collations.get(name)
    return f" COLLATE {collation}" if collation else ""


def on_each(databases: Sequence[Sequence[Content]], sql: str) -> str:
    """The query's rows on every database, each after that database's number, and sorted by it.

    On so few rows planning is most of the cost, and a LATERAL subquery is planned once.
    """
    outer, inner = [], []
    for contents in zip(*databases, strict=True):
        profile, columns, _ = contents[0]
        if (name := profile.stand_in) in sql:
            outer.append(f"{name}_all AS MATERIALIZED ({_numbered_cells(contents)})")
            own = f"{name}_all WHERE CAST(trial AS INTEGER) = sqlassay_trial"
            inner.append(f"{name} AS ({_typed(profile, columns, own)})")
    trials = f"generate_series(0, {len(databases) - 1}) AS sqlassay_trials(sqlassay_trial)"
    each = with_ctes(inner, sql)
    whole = f"SELECT * FROM {trials}, LATERAL ({each}) AS sqlassay_result ORDER BY 1"
    return with_ctes(outer, whole)


def cte_body(content: Content) -> str:
    profile, columns, rows = content
    values = ", ".join(
        f"({', '.join(_as_text(row[name]) for name in columns)})"
        for row in rows or [dict.fromkeys(columns, NULL)]
    )
    cells = f"(VALUES {values}) AS cells({', '.join(_places(columns))})"
    return _typed(profile, columns, cells if rows else f"{cells} WHERE FALSE")


def _typed(profile: TableProfile, columns: Sequence[str], cells: str) -> str:
    """Every cell comes as text, which the engine can cast to any type."""

    def typed(name: str, value: str) -> str:
        column = profile.columns[name]
        return f"CAST({value} AS {column.type}){collation(profile, name)} AS {quoted(column.name)}"

    body = f"SELECT {', '.join(map(typed, columns, _places(columns)))} FROM {cells}"
    if not (formulas := profile.definition.formulas):
        return body
    outputs = [
        typed(name, f"({formulas[name]})") if name in formulas else quoted(column.name)
        for name, column in profile.columns.items()
        if name in formulas or name in columns
    ]
    return f"SELECT {', '.join(outputs)} FROM ({body}) AS stored"


def _numbered_cells(contents: Sequence[Content]) -> str:
    """One table's rows in every trial. A column is one literal, which is quick to parse."""
    rows = [(trial, row) for trial, content in enumerate(contents) for row in content.rows]

    columns = {"trial": [str(trial) for trial, _ in rows]}
    for name, place in zip(names := contents[0].columns, _places(names), strict=True):
        columns[place] = [row[name] for _, row in rows]
    marked = ", ".join(f"{_unnested(cells)} AS {place}" for place, cells in columns.items())
    texts = (f"substr(nullif({place}, '-'), 2) AS {place}" for place in columns)
    return f"SELECT {', '.join(texts)} FROM (SELECT {marked}) AS marked WHERE trial <> ''"


def _unnested(cells: list[str]) -> str:
    """Each cell's first character says whether it is NULL."""
    texts = ["-" if cell == NULL else f"+{plain(cell)}" for cell in cells]
    joined = "".join(texts)
    separator = next(mark for number in count() if (mark := f"<{number}>") not in joined)
    return f"unnest(string_to_array({text_cell(separator.join(texts))}, '{separator}'))"


def _places(columns: Sequence[str]) -> list[str]:
    return [f"c{place}" for place in range(len(columns))]


def _as_text(cell: str) -> str:
    return cell if cell == NULL else text_cell(plain(cell))
