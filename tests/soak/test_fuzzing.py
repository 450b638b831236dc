"""Damaged files and queries. Input number N is the same in every run with one SOAK_SEED."""

import itertools
import random
import signal
import sqlite3
import time
import traceback
from collections import Counter
from contextlib import closing, contextmanager
from functools import partial

import pytest

from sqlassay.client import SqlassayError
from sqlassay.v1.products_pb2 import PreviewSqlRequest
from sqlassay_server import sql as gate
from sqlassay_server.formats.answer_file import read_answers
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.formats.product_file import read_product
from sqlassay_server.model.errors import InvalidInput
from tests.formats.reading import read_cases
from tests.soak.figures import report, setting
from tests.soak.mutations import a_file, a_query
from tests.team import TeamServer
from tests.workbench import SHOP, Bench

SECONDS, SEED = setting("FUZZ_SECONDS", 600), setting("SEED", 1)
HANG_SECONDS = 5


class Overrun(BaseException):
    """Not an Exception, which the code under test may catch."""


@contextmanager
def at_most(cpu_seconds):
    def overrun(*_):
        raise Overrun

    signal.signal(signal.SIGPROF, overrun)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def fuzz(title, share, make_input, calls_for):
    """Any error but InvalidInput is a fault. The shortest input for each is shown."""
    deadline, outcomes, faults, slowest = time.monotonic() + SECONDS * share, Counter(), {}, 0.0
    for number in itertools.count():
        if time.monotonic() > deadline:
            break
        dice = random.Random(f"{SEED} {number}")
        given = make_input(dice)
        for call in calls_for(given, dice):
            started = time.monotonic()
            try:
                with at_most(HANG_SECONDS):
                    call()
                outcomes["calls_accepted"] += 1
            except InvalidInput as error:
                assert str(error)
                outcomes["calls_refused"] += 1
            except (Exception, Overrun) as error:
                frames = traceback.extract_tb(error.__traceback__)
                ours = [each for each in frames if "sqlassay_server" in each.filename] or frames
                fault = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
                shown = f"input {number}: {given!r}\n  {error}"
                faults[fault] = min(faults.get(fault, shown), shown, key=len)
            slowest = max(slowest, time.monotonic() - started)
    report(
        f"{title}, for {SECONDS * share:.0f} s with seed {SEED}",
        inputs=number,
        **outcomes,
        slowest_call_in_seconds=slowest,
        faults=len(faults),
    )
    assert not faults, "\n".join(f"{fault}, {shown[:1500]}" for fault, shown in faults.items())
    assert len(outcomes) == 2


@pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")
def test_the_file_readers():
    def calls_for(file, _):
        name, content = file
        yield partial(read_cases, content, name)
        yield lambda: read_answers(InputFile(content, name))
        yield partial(read_product, content, name, "/")

    fuzz("The file readers", 0.5, a_file, calls_for)


def test_the_gate():
    stopped = []

    def parse(check, query, dialect):
        # The parser may take exponential time, so a worker is given one second for it.
        try:
            with at_most(1):
                check(query, dialect)
        except Overrun:
            stopped.append(query)

    def calls_for(query, dice):
        dialect = dice.choice(gate.DIALECTS)
        yield partial(gate.split_queries, query, dialect)
        yield partial(gate.single_query, query, dialect)
        yield partial(gate.same_sql, query, query.upper(), dialect)
        yield partial(parse, gate.check_read_only, query, dialect)
        yield partial(parse, gate.check_fully_understood, query, dialect)

    fuzz("The gate, in every dialect", 0.3, a_query, calls_for)
    print(f"  parses stopped after 1 s: {len(stopped)}")


def test_the_gate_and_the_engines_behind_it(tmp_path, make_database):
    databases = [make_database(engine, SHOP) for engine in ("sqlite", "duckdb")]
    with TeamServer(tmp_path) as server:
        products = [Bench(server.owner, each, query_timeout=2).name for each in databases]

        def preview(product, query):
            request = PreviewSqlRequest(product=product, sql=query)
            try:
                server.owner.products.PreviewSql(request, timeout=4 * HANG_SECONDS)
            except SqlassayError as error:
                if error.reason in ("INVALID_SQL", "QUERY_TIMEOUT"):
                    raise InvalidInput(str(error)) from None
                raise

        def calls_for(query, _):
            return (partial(preview, product, query) for product in products)

        fuzz("A server's gate, SQLite and DuckDB", 0.2, a_query, calls_for)
        assert server.process.poll() is None
    with closing(sqlite3.connect(databases[0].removeprefix("sqlite:///"))) as shop:
        assert shop.execute("SELECT sum(amount) FROM orders").fetchall() == [(60,)]
