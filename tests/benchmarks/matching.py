"""Times the matcher beside the usual ways to compare two results.

    python -m tests.benchmarks.matching [ROWS]

Each starts from the same two Arrow tables. They take turns, since a machine's speed drifts, and
the first round only warms up. Times are by the clock, so run it on an idle machine.
"""

import sys
import time
from functools import partial

import duckdb
import polars as pl
import pyarrow as pa

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.model.table import Column, Table
from tests.benchmarks.commands import print_row
from tests.matching.tables import kind_of

ROUNDS, SLOW_ROUNDS = 9, 3
COLUMNS = {
    "id": "i",
    "customer": "'customer ' || hash(i, 1) % 100000",
    "region": "['north', 'south', 'east', 'west'][i % 4 + 1]",
    "quantity": "(hash(i, 2) % 100)::INTEGER",
    "price": "(hash(i, 3) % 1000000 / 100)::DECIMAL(12, 2)",
    "amount": "hash(i, 4) % 10000000 / 100",
    "share": "IF(i % 10 = 0, NULL, hash(i, 5) % 1000003 / 1000003)",
    "day": "DATE '2020-01-01' + (hash(i, 6) % 2000)::INTEGER",
    "seen": "TIMESTAMP '2020-01-01' + to_seconds((hash(i, 7) % 100000000)::BIGINT)",
    "paid": "i % 3 = 0",
}
# Other names too, so that only the values tell which column is which.
DISGUISED = {
    f"column_{place}": f"({sql}) * (1 + 4e-16)" if name in ("amount", "share") else sql
    for place, (name, sql) in enumerate(
        [("extra", "i * 7"), *reversed(COLUMNS.items()), ("note", "'note ' || i % 1000")]
    )
}


def timed(work):
    started = time.perf_counter()
    assert work(), f"{work} gave the wrong answer"
    return time.perf_counter() - started


def made(columns, rows, order="i"):
    select = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
    query = f"SELECT {select} FROM range({rows}) t(i) ORDER BY {order}"
    return duckdb.sql(query).to_arrow_table().combine_chunks()


def matcher(expected, generated, reason="same_result"):
    def result(data):
        columns = tuple(Column(field.name, kind_of(field.type)) for field in data.schema)
        return Table(columns, data.rename_columns([f"c{n}" for n in range(len(columns))]))

    evidence = Evidence((result(expected),), result(generated))
    return lambda: grade(evidence).reason == reason


def except_all(one, other):
    """One direction is enough, since the row counts are equal."""
    with duckdb.connect() as connection:
        for name, table in (("one", one), ("other", other)):
            # DuckDB gives each batch to one thread.
            connection.register(name, pa.Table.from_batches(table.to_batches(122_880)))
        query = "SELECT count(*) FROM (FROM one EXCEPT ALL FROM other)"
        return len(one) == len(other) and connection.sql(query).fetchall() == [(0,)]


def python_sets(one, other):
    def rows(table):
        return set(pl.from_arrow(table).iter_rows())

    return rows(one) == rows(other)


def pandas_sort(one, other):
    def in_order(table):
        return table.to_pandas().sort_values(table.column_names).reset_index(drop=True)

    return in_order(one).equals(in_order(other))


def hashing(one, other):
    return pl.from_arrow(one).hash_rows().sum() == pl.from_arrow(other).hash_rows().sum()


def look_alikes(width, rows):
    """Every column has a partner, but the last one's values are in other rows."""
    same = pa.array([row % 97 for row in range(rows)])
    names = [f"column_{n}" for n in range(width)]
    one, other = (
        pa.table([*[same] * (width - 2), pa.array(range(rows)), pa.array(last)], names)
        for last in (range(rows), range(rows - 1, -1, -1))
    )
    return matcher(one, other, "different_result")


def main(rows):
    pair = made(COLUMNS, rows), made(COLUMNS, rows, "hash(i)")
    works = {
        "easy": matcher(*pair),
        "hashing": lambda: hashing(*pair),
        "sql": lambda: except_all(*pair),
        "hard": matcher(pair[0], made(DISGUISED, rows, "hash(i)")),
    }
    heights = (100, rows // 10)
    works |= {(w, h): look_alikes(w, h) for h in heights for w in (200, 20)}
    slow = {"sets": lambda: python_sets(*pair), "pandas": lambda: pandas_sort(*pair)}
    rounds = [list(map(timed, works.values())) for _ in range(1 + ROUNDS)][1:]
    times = dict(zip(works, zip(*rounds, strict=True), strict=True))
    times |= {name: [timed(work) for _ in range(SLOW_ROUNDS)] for name, work in slow.items()}

    row, work = partial(print_row, unit="ms"), f"{rows:,} shuffled rows, 10 columns"
    row(work, times["easy"], "Hashing both once", times["hashing"], at_most=1.5)
    row(work, times["easy"], "DuckDB `EXCEPT ALL`", times["sql"], faster=8)
    row(work, times["easy"][-SLOW_ROUNDS:], "Python sets", times["sets"], faster=15)
    row(work, times["easy"][-SLOW_ROUNDS:], "pandas sort and compare", times["pandas"], faster=50)
    disguise = "The same, columns renamed and permuted, two extra, float noise"
    row(disguise, times["hard"], "`EXCEPT ALL` on the easy pair", times["sql"], faster=3)
    for height in heights:
        miss = f"200 columns, most of them equal, {height:,} rows, no match"
        row(miss, times[200, height], "20 such columns", times[20, height], at_most=20)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
