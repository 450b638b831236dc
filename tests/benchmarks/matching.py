"""Times the matcher beside the usual ways to compare two results.

    python -m tests.benchmarks.matching [ROWS]

Each starts from the same two Arrow tables. A time is the least of a few tries, by the clock and
in CPU time. Targets are judged by the clock, so run it on an idle machine.
"""

import sys
import time
from typing import NamedTuple

import duckdb
import polars as pl
import pyarrow as pa

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.model.table import Column, Table
from tests.matching.tables import kind_of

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


class Time(NamedTuple):
    clock: float
    cpu: float

    def __str__(self):
        return f"{self.clock * 1000:,.0f} ms"


def timed(work, tries=5):
    times = []
    for _ in range(tries):
        clock, cpu = time.perf_counter(), time.process_time()
        assert work(), f"{work} gave the wrong answer"
        times.append((time.perf_counter() - clock, time.process_time() - cpu))
    return Time(*map(min, zip(*times, strict=True)))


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


def report(work, ours, baseline, theirs, *, faster=None, at_most=None):
    over, under = (theirs, ours) if faster else (ours, theirs)
    ratio, by_cpu = over.clock / under.clock, over.cpu / under.cpu
    target = f"{faster} times faster" if faster else f"at most {at_most} times"
    outcome = "met" if (ratio >= faster if faster else ratio <= at_most) else "missed"
    cells = work, ours, baseline, theirs, f"{ratio:.2f}", f"{by_cpu:.2f}", target, outcome
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main(rows):
    print("| Work | Time | Baseline | Time | Ratio | In CPU time | Target | |\n" + "|---" * 8 + "|")
    pair = made(COLUMNS, rows), made(COLUMNS, rows, "hash(i)")
    easy, work = timed(matcher(*pair), 9), f"{rows:,} shuffled rows, 10 columns"
    by_sql = timed(lambda: except_all(*pair), 3)
    report(work, easy, "Hashing both once", timed(lambda: hashing(*pair), 9), at_most=1.5)
    report(work, easy, "DuckDB `EXCEPT ALL`", by_sql, faster=8)
    hard = timed(matcher(pair[0], made(DISGUISED, rows, "hash(i)")))
    disguise = "The same, columns renamed and permuted, two extra, float noise"
    report(disguise, hard, "`EXCEPT ALL` on the easy pair", by_sql, faster=3)
    for height in (100, rows // 10):
        wide, narrow = (timed(look_alikes(width, height), 3) for width in (200, 20))
        miss = f"200 columns, most of them equal, {height:,} rows, no match"
        report(miss, wide, "20 such columns", narrow, at_most=20)
    report(work, easy, "Python sets", timed(lambda: python_sets(*pair), 1), faster=15)
    report(work, easy, "pandas sort and compare", timed(lambda: pandas_sort(*pair), 1), faster=50)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
