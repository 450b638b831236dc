"""Grades two large results through a real backend, beside two that are a tenth as large.

    python -m tests.benchmarks.large_results [ROWS] [ENGINE ...]

An ENGINE is duckdb, sqlite or a PostgreSQL URI on whose server it may create a database. By
default they are duckdb, and SQLASSAY_TEST_POSTGRES if that is set. Time runs from the request to
the grade, so it includes both queries and the diff. Memory is the peak resident size of the backend
and its workers together, sampled every 20 ms, in a backend that is new for each measurement.
"""

import os
import sqlite3
import sys
import tempfile
import threading
import time
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import duckdb
import psutil

from sqlassay.client import Client
from sqlassay.documents import result_document
from sqlassay.v1.results_pb2 import CheckSqlRequest
from tests.benchmarks.commands import print_row
from tests.conftest import run_on_postgres

ROUNDS, MOST_TIMES, MOST_MEGABYTES = 3, 12, 1000
FILL = """CREATE TABLE sales AS SELECT i AS id, 'customer ' || (i * 7919 % 100003) AS customer,
    i * 31 % 100 AS quantity, CAST(i * 104729 % 10000019 AS DOUBLE PRECISION) / 100 AS amount
    FROM {numbers}"""
EXPECTED = "SELECT id, customer, quantity, amount FROM sales"
# Columns and rows in another order, without a sort, whose memory would be the engine's own.
ANSWER = " UNION ALL ".join(
    f"SELECT {{amount}}, customer, id, quantity FROM sales WHERE id % 2 = {n}" for n in (1, 0)
)
ANSWERS = {
    "match": (ANSWER.format(amount="amount"), "same_result"),
    "miss": (
        ANSWER.format(amount="CASE WHEN id % 1000 = 7 THEN -1 ELSE amount END AS amount"),
        "different_result",
    ),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@contextmanager
def database(engine, rows, folder):
    path = folder / f"{rows}.{engine}"
    if engine == "duckdb":
        with duckdb.connect(path) as connection:
            connection.execute(FILL.format(numbers=f"range({rows}) t(i)"))
        yield f"duckdb:///{path}"
    elif engine == "sqlite":
        count = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {rows})"
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(FILL.format(numbers=f"({count} SELECT i FROM n)"))
        yield f"sqlite:///{path}"
    else:
        name = f"sqlassay_{uuid.uuid4().hex}"
        run_on_postgres(engine, f"CREATE DATABASE {name}")
        try:
            uri = urlsplit(engine)._replace(path=f"/{name}").geturl()
            fill = FILL.format(numbers=f"(SELECT generate_series(1, {rows}::int8) i) t")
            run_on_postgres(uri, fill.replace("TABLE", "UNLOGGED TABLE"))
            yield uri
        finally:
            run_on_postgres(engine, f"DROP DATABASE {name} WITH (FORCE)")


def check(client, uri, expected, answer):
    # A generous time limit, so that a slow machine gives a figure too.
    request = CheckSqlRequest(
        database_uri=uri, expected_sql=[expected], generated_sql=answer, query_timeout=600
    )
    return result_document(client.results.CheckSql(request, timeout=3600))


def megabytes_of(backend):
    resident = 0
    for process in (backend, *backend.children(recursive=True)):
        with suppress(psutil.Error):
            resident += process.memory_info().rss
    return resident / 1e6


def cost_of(work, client):
    """What `work` gives, and what it cost the backend and its workers."""
    backend = psutil.Process(client.backend.status().pid)
    peak = megabytes_of(backend)
    done = threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.02):
            peak = max(peak, megabytes_of(backend))

    threading.Thread(target=watch, daemon=True).start()
    started = time.perf_counter()
    outcome = work()
    seconds = time.perf_counter() - started
    done.set()
    return outcome, Cost(seconds, peak)


def measured(uri, answer, reason):
    with tempfile.TemporaryDirectory() as home, Client(Path(home)) as client:
        try:
            # This starts the backend, and has its worker load Polars and the driver.
            check(client, uri, f"{EXPECTED} LIMIT 1000", "SELECT * FROM sales LIMIT 1000")
            result, cost = cost_of(lambda: check(client, uri, EXPECTED, answer), client)
            assert result["reason"] == reason, result
            return cost
        finally:
            client.backend.stop()


def main(rows, engines):
    for engine in engines:
        costs = {outcome: [] for outcome in ANSWERS}
        for size in (rows, rows // 10):
            with tempfile.TemporaryDirectory() as home, database(engine, size, Path(home)) as uri:
                for outcome, answer in ANSWERS.items():
                    costs[outcome].append([measured(uri, *answer) for _ in range(ROUNDS)])
        for outcome, (large, small) in costs.items():
            work = f"{engine.partition(':')[0]}, a {outcome} of {rows:,} rows"
            print_costs(work, large, small, MOST_TIMES, MOST_MEGABYTES)


def print_costs(work, large, small, most_times, most_megabytes):
    """Each of `large` and `small` has a cost for each round."""
    seconds, peaks = zip(*large, strict=True)
    print_row(work, seconds, "A tenth", [cost.seconds for cost in small], at_most=most_times)
    print_row("Its peak memory", peaks, "Limit", [most_megabytes] * len(peaks), "MB", at_most=1)


if __name__ == "__main__":
    usual = filter(None, ["duckdb", os.environ.get("SQLASSAY_TEST_POSTGRES")])
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000_000, sys.argv[2:] or list(usual))
