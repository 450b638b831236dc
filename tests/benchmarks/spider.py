"""Runs a copy of Spider through the installed command: checks every grade, and times the runs.

    python -m tests.benchmarks.spider FOLDER

FOLDER holds product.yaml, cases.csv, answers/NAME.csv, and grades/NAME.csv with the columns
id, grade and reason.
"""

import csv
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.benchmarks.commands import COMMAND, fresh_home, print_row, seconds_of, sqlassay

ROUNDS = 5


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def plain_loop(folder, databases, answers):
    """Connects for each case, as the benchmarks' own evaluators do."""
    started, passed = time.perf_counter(), 0
    generated = rows_of(answers)
    for case in rows_of(folder / "cases.csv").values():
        path = folder / databases[case["database"]].removeprefix("sqlite:///")
        with (
            closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db,
            suppress(sqlite3.Error),
        ):
            db.text_factory = bytes
            passed += set(db.execute(case["sql"])) == set(db.execute(generated[case["id"]]["sql"]))
    return time.perf_counter() - started


def count_wrong_grades(folder):
    product = sqlassay("products", "apply", folder / "product.yaml")
    sqlassay("cases", "import", product["name"], folder / "cases.csv")
    wrong = 0
    for answers in sorted((folder / "answers").glob("*.csv")):
        command = ("run", product["name"], "--answers", answers)
        got = {r["case_id"]: (r["grade"], r["reason"]) for r in sqlassay(*command)["results"]}
        wanted = rows_of(folder / "grades" / answers.name)
        differing = [id for id, row in wanted.items() if got[id] != (row["grade"], row["reason"])]
        times = [
            (seconds_of(COMMAND, *command), plain_loop(folder, product["databases"], answers))
            for _ in range(ROUNDS)
        ]
        ours, plain = zip(*times, strict=True)
        work = f"Spider, {answers.stem}: {len(wanted) - len(differing)} of {len(wanted)} agree"
        print_row(work, ours, "A plain loop", plain, at_most=7)
        for id in differing:
            print(f"  {id}: wanted {wanted[id]}, got {got[id]}")
        wrong += len(differing)
    return wrong


if __name__ == "__main__":
    spider = Path(sys.argv[1]).resolve()
    with fresh_home():
        sys.exit(bool(count_wrong_grades(spider)))
