"""Measures the check of replies: how many wrong ones it catches, and how long it takes.

    python -m tests.benchmarks.replies [FOLDER...] [--list]

A FOLDER holds setup.sql for DuckDB and replies.yaml. The model-written replies in
tests/benchmarks/replies are always measured. With --list, each mistake is printed.
"""

import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import duckdb

from sqlassay_server.assessment.claims.checking import Source, stated_value, unsupported_claims
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses.engines import open_warehouse
from tests.assessment.assessor import load_pairs
from tests.benchmarks.diagnosis import tell

HERE = Path(__file__).parent
LEAST_CAUGHT, MOST_DOUBTED = 0.85, 0.05


def measure_replies(title, entries, source_of):
    counts = Counter()
    for entry in entries:
        reply, wrong, source = entry["reply"], entry.get("wrong"), source_of(entry)
        claims = unsupported_claims(reply, source, entry["question"])
        if wrong is None:
            is_right = not claims
        else:
            is_right = any(str(wrong) in each.quote or each.quote in str(wrong) for each in claims)
        counts["true" if wrong is None else "wrong", is_right] += 1
        if not is_right and "--list" in sys.argv:
            rows = [tuple(row.values()) for row in source.table.data.slice(0, 12).to_pylist()]
            print(
                f"{entry['question']}\n  {reply!r}\n  wrong: {wrong}\n  {[x[2:] for x in claims]}\n  {rows}"
            )
        if len(source.table.columns) == source.table.row_count == 1:
            is_stated = stated_value(reply, source, entry["question"]) is not None
            counts["single", wrong is None, is_stated] += 1
            if is_stated != (wrong is None) and "--list" in sys.argv:
                print(f"{'STATED' if is_stated else 'not stated'}: {entry['question']} {reply!r}")
    caught, doubted = counts["wrong", True], counts["true", False]
    wrong, true = caught + counts["wrong", False], doubted + counts["true", True]
    tell(
        f"{title}: {caught} of {wrong} wrong replies are caught, {doubted} of {true} true ones doubted"
    )
    stated, mistaken = counts["single", True, True], counts["single", False, True]
    single = stated + counts["single", True, False]
    tell(
        f"  a single value is found stated in {stated} of {single} true replies, and in {mistaken} wrong ones"
    )
    return caught >= LEAST_CAUGHT * wrong and doubted <= MOST_DOUBTED * true


def sources(scratch):
    @cache
    def warehouse(setup):
        with duckdb.connect(path := f"{tempfile.mkdtemp(dir=scratch)}/data.duckdb") as connection:
            connection.execute(setup.read_text())
        return open_warehouse(f"duckdb:///{path}")

    return cache(lambda setup, sql: Source(warehouse(setup).query(sql, Limits()), sql))


def written_replies(path):
    """Each question has true replies, and wrong ones whose wrong part is in «these marks»."""
    for case in load_pairs(path):
        for reply in case["replies"]:
            wrong = reply.partition("«")[2].partition("»")[0] or None
            yield case | {"reply": reply.replace("«", "").replace("»", ""), "wrong": wrong}


if __name__ == "__main__":
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        source = sources(scratch)
        for path in sorted((HERE / "replies").glob("*.yaml")):
            met.append(
                measure_replies(
                    path.stem,
                    written_replies(path),
                    lambda x: source(HERE / "pairs" / x["schema"] / "setup.sql", x["sql"]),
                )
            )
        for folder in (Path(each) for each in sys.argv[1:] if each != "--list"):
            met.append(
                measure_replies(
                    folder.name,
                    load_pairs(folder / "replies.yaml"),
                    lambda x, folder=folder: source(folder / "setup.sql", x["sql"]),
                )
            )
    sys.exit(not all(met))
