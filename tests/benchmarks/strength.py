"""Measures the strength check, and replays each of its findings, in one process.

    python -m tests.benchmarks.strength FOLDER... [--sample N]

A FOLDER holds either setup.sql for DuckDB and pairs.yaml, of which the expected queries are taken,
or product.yaml and cases.csv. With --sample, so many findings are drawn from all, with a fixed
seed, and printed as lines of JSON to be read.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median

import duckdb

from sqlassay_server.warehouses import resolve_uri
from tests.assessment.assessor import Assessor, load_pairs
from tests.benchmarks.diagnosis import read, tell

SEED = 0


def cases_of(folder, scratch):
    """For each database's URI, each distinct expected query with its first question."""
    cases = defaultdict(dict)
    if (folder / "pairs.yaml").exists():
        with duckdb.connect(path := f"{scratch}/pairs.duckdb") as connection:
            connection.execute((folder / "setup.sql").read_text())
        for pair in load_pairs(folder / "pairs.yaml"):
            cases[f"duckdb:///{path}"].setdefault(pair["expected"], pair["question"])
        return cases
    product = load_pairs(folder / "product.yaml")
    for row in read(folder / "cases.csv"):
        uri = product.get("database") or product["databases"][row["database"]]
        cases[resolve_uri(uri, str(folder))].setdefault(row["sql"], row["question"])
    return cases


def measure(folder):
    """Its findings, each with whether it replays."""
    findings, tried, untried, queries, seconds = [], 0, 0, [], []
    with tempfile.TemporaryDirectory() as scratch:
        for uri, cases in cases_of(folder, scratch).items():
            with Assessor(uri) as assessor:
                for sql, question in cases.items():
                    before, started = assessor.queries, time.monotonic()
                    strength = assessor.strength(sql, question)
                    queries.append(assessor.queries - before)
                    seconds.append(time.monotonic() - started)
                    tried, untried = tried + strength.tried, untried + (not strength.tried)
                    for each in strength.findings:
                        replays = assessor.grade(sql, each.sql, question).passes
                        found = {"folder": folder.name, "expected": sql, "finding": each.detail}
                        findings.append(found | {"sql": each.sql, "replays": replays})
    caught, replayed = tried - len(findings), sum(each["replays"] for each in findings)
    tell(f"{folder.name}: {caught} of {tried} mistakes ({caught / max(tried, 1):.0%}) are caught")
    tell(f"  {len(queries)} expected queries, of which {untried} had no mistake tried")
    tell(f"  {replayed} of {len(findings)} findings replay")
    tell(f"  queries for one: median {median(queries)}, most {max(queries)}")
    tell(f"  seconds for one: median {median(seconds):.2f}, most {max(seconds):.1f}")
    return findings


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    options = parser.parse_args()
    found = [each for folder in options.folders for each in measure(folder.resolve())]
    for each in Random(SEED).sample(found, min(options.sample, len(found))):
        print(json.dumps(each))
    sys.exit(not all(each["replays"] for each in found))
