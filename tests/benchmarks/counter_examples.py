"""Searches for a counter-example to each of Spider's passes, and replays every find.

    python -m tests.benchmarks.counter_examples FOLDER [--show]

FOLDER holds cases.csv, databases/NAME.sqlite and answers/NAME.csv. Each find is replayed twice:
by the searcher, and by the queries' own text on plain tables of the stored rows.
"""

import csv
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from sqlassay_server.assessment.forms.made_up_rows import differ_only_in_form
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.counter_examples import Searcher
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.grade import Reason
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Limits
from sqlassay_server.sql import same_sql
from sqlassay_server.warehouses import open_warehouse


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def replays_as_written(example, schema, expected, generated):
    with closing(sqlite3.connect(":memory:")) as copy:
        for table in schema.tables:
            columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
            copy.execute(f"CREATE TABLE {table.name} ({columns})")
        for table in example.tables:
            names = ", ".join(f'"{name}"' for name in table.columns)
            for row in table.rows:
                copy.execute(f"INSERT INTO {table.name} ({names}) VALUES ({', '.join(row)})")

        def gives(sql, stored):
            rows = [copy.execute(f"SELECT {', '.join(row)}").fetchone() for row in stored.rows]
            return Counter(copy.execute(sql)) == Counter(rows)

        return gives(expected, example.expected) and gives(generated, example.generated)


def show(case, sql, search):
    print(f"\n{case['id']}: {case['question']}\n  E: {case['sql']}\n  G: {' '.join(sql.split())}")
    print(f"  {search.summary}")
    for table in search.found.tables:
        print(f"  {table.name}({', '.join(table.columns)}):", *map(",".join, table.rows), sep=" | ")


def measure(folder, answers, shows):
    @cache
    def database(name):
        warehouse = open_warehouse(f"sqlite:///{folder.absolute()}/databases/{name}.sqlite")
        schema = warehouse.schema()

        def query(sql, rows):
            return warehouse.query(sql, Limits(5, rows))

        return warehouse, schema, Searcher(schema, query), Probe("sqlite", lambda: schema, query)

    cases = {case["id"]: case for case in read(folder / "cases.csv")}
    searched, found, refused, sizes = Counter(), Counter(), Counter(), []
    seconds = unreplayed = with_new_nulls = 0
    for answer in read(answers):
        case, sql = cases[answer["id"]], answer["sql"]
        warehouse, schema, searcher, probe = database(case["database"])
        if same_sql(case["sql"], sql, "sqlite"):
            continue
        try:
            wanted, got = (warehouse.query(each, Limits(5)) for each in (case["sql"], sql))
        except InvalidSql:
            continue
        graded = grade(Evidence((wanted,), got))
        if graded.reason not in (Reason.SAME_RESULT, Reason.BOTH_EMPTY):
            continue
        started = time.process_time()
        pair = Pair(case["sql"], sql, wanted, got, Policy(), graded, Question(case["question"]))
        excuse = partial(differ_only_in_form, [pair], probe)
        search = searcher.search([case["sql"]], sql, Policy(), graded.pairing, excuse)
        seconds += time.process_time() - started
        searched[graded.reason] += 1
        if search.summary.startswith("no search"):
            refused[search.summary] += 1
        if example := search.found:
            found[graded.reason] += 1
            with_new_nulls += "has no NULL in" in search.summary
            sizes.append(sum(len(table.rows) for table in example.tables))
            unreplayed += not (
                searcher.replay(example, case["sql"], sql, Policy()) == example
                and replays_as_written(example, schema, case["sql"], sql)
            )
            if shows:
                show(case, sql, search)
    counts = ", ".join(f"{found[reason]} of {searched[reason]} {reason}" for reason in searched)
    print(
        f"{answers.stem}: split {counts}; {1000 * seconds / searched.total():.1f} ms of CPU a "
        f"search; {sum(sizes) / len(sizes):.1f} rows on average, {max(sizes)} at most; "
        f"{with_new_nulls} have a NULL that the data lacks; "
        f"{unreplayed} do not replay; not searched: {dict(refused) or 'none'}"
    )
    return unreplayed


if __name__ == "__main__":
    spider = Path(sys.argv[1])
    files = sorted((spider / "answers").glob("*.csv"))
    sys.exit(bool(sum(measure(spider, file, "--show" in sys.argv) for file in files)))
