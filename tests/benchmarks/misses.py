"""Measures rulings, repairs and causes, in one process.

    python -m tests.benchmarks.misses FOLDER... [--list]

A FOLDER holds either labelled pairs, as setup.sql for DuckDB and pairs.yaml, or a copy of Spider as
tests/benchmarks/diagnosis.py takes it. With --list, each miss is printed as a line of JSON.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

import duckdb

from sqlassay_server.assessment.repairs.repair import MOST_QUERIES
from sqlassay_server.model.grade import REPAIRABLE, Verdict
from tests.assessment.assessor import Assessor, load_pairs, names_the_cause, verdict_of
from tests.benchmarks.diagnosis import read, tell

MOST_OPEN, MOST_WRONG, LEAST_NAMED = 0.2, 1, 0.85
LEAST_REPAIRED, MOST_MEDIAN_QUERIES = 0.55, 15


def measure_pairs(folder):
    with tempfile.TemporaryDirectory() as scratch:
        with duckdb.connect(path := f"{scratch}/pairs.duckdb") as connection:
            connection.execute((folder / "setup.sql").read_text())
        with Assessor(f"duckdb:///{path}") as assessor:
            graded = [
                (x, assessor.grade(x["expected"], x["answer"], x["question"], explain=True))
                for x in load_pairs(folder / "pairs.yaml")
            ]
            matches = [
                x for x, grade in graded if x["truth"] == "right" and grade.verdict == "GOOD"
            ]
            subjects = ((x["expected"], x["answer"], x["question"]) for x in matches)
            split = [assessor.grade(*x, counter_examples=True).counter_example for x in subjects]
    for pair, grade in graded:
        show(pair, grade)
    # A wrong answer that matches on this data is no miss.
    misses = [(pair, grade) for pair, grade in graded if grade.verdict is not Verdict.GOOD]
    verdicts = Counter((pair["truth"], verdict_of(grade)) for pair, grade in misses)
    left = verdicts["right", "NEEDS_REVIEW"] + verdicts["wrong", "NEEDS_REVIEW"]
    wrong = verdicts["right", "BAD"] + verdicts["wrong", "GOOD"]
    mistakes = [(pair, grade) for pair, grade in misses if pair["truth"] == "wrong"]
    named = sum(names_the_cause(*each) for each in mistakes)
    repaired = sum(bool(grade.repair) for _, grade in mistakes)
    tell(f"{folder.name}: {left} of {len(graded)} pairs ({left / len(graded):.0%}) are left open")
    tell(f"  wrong verdicts: {wrong}, of which {verdicts['wrong', 'GOOD']} are Good")
    tell(f"  of {len(mistakes)} mistakes, {named} have their cause named and {repaired} a repair")
    tell(f"  of {len(split)} right matches, {sum(map(bool, split))} get a counter-example")
    is_named = named >= LEAST_NAMED * len(mistakes)
    return left <= MOST_OPEN * len(graded) and wrong <= MOST_WRONG and is_named


def measure_spider(folder, answers):
    cases = {row["id"]: row for row in read(folder / "cases.csv")}
    rulings, outcomes, queries = Counter(), Counter(), []
    for answer in sorted(read(answers), key=lambda row: cases[row["id"]]["database"]):
        case = cases[answer["id"]]
        with Assessor(f"sqlite:///{folder}/databases/{case['database']}.sqlite") as assessor:
            subject = case["sql"], answer["sql"], case["question"]
            grade = assessor.grade(*subject)
            rulings[grade.verdict.value, verdict_of(grade)] += 1
            if grade.reason not in REPAIRABLE or grade.expected_finds_nothing:
                continue
            if verdict_of(grade) != "GOOD":
                before, grade = assessor.queries, assessor.grade(*subject, explain=True)
                queries.append(assessor.queries - before)
                outcomes["repaired" if grade.repair else "not repaired"] += 1
            if grade.repair:
                again = assessor.grade(case["sql"], grade.repair.sql, case["question"])
                outcomes["does not replay"] += verdict_of(again) != "GOOD"
        show(case | {"file": answers.stem, "answer": answer["sql"]}, grade)
    repaired, misses = outcomes["repaired"], len(queries)
    changed = {f"{a} to {b}": count for (a, b), count in sorted(rulings.items()) if a != b}
    tell(f"{answers.stem}: {repaired} of {misses} misses ({repaired / misses:.0%}) have a repair")
    tell(f"  {outcomes['does not replay']} do not replay; rulings: {changed}")
    tell(f"  queries for a miss, grading included: median {median(queries)}, most {max(queries)}")
    is_cheap = median(queries) <= MOST_MEDIAN_QUERIES and max(queries) <= MOST_QUERIES + 10
    return repaired >= LEAST_REPAIRED * misses and not outcomes["does not replay"] and is_cheap


def show(pair, grade):
    if "--list" in sys.argv and grade.verdict is not Verdict.GOOD:
        ruling = grade.ruling and f"{grade.ruling.rule}: {grade.ruling.detail}"
        repair = grade.repair.edit if grade.repair else None
        found = {"verdict": verdict_of(grade), "ruling": ruling, "hint": grade.hint}
        print(json.dumps(pair | found | {"repair": repair, "search": grade.repair_search}))


def measure(folder):
    if (folder / "pairs.yaml").exists():
        return [measure_pairs(folder)]
    return [measure_spider(folder, each) for each in sorted((folder / "answers").glob("*.csv"))]


if __name__ == "__main__":
    folders = [Path(each).resolve() for each in sys.argv[1:] if each != "--list"]
    met = [each for folder in folders for each in measure(folder)]
    sys.exit(not all(met))
