"""Measures the check of replies: how many wrong ones it catches, and how long it takes.

    python -m tests.benchmarks.replies [FOLDER...] [--list]

A FOLDER holds setup.sql for DuckDB, replies.yaml, and perhaps several.yaml, whose replies follow
several queries. The model-written replies in tuning_replies.yaml, on which the check was tuned, are
always measured. With --list, each mistake is printed as JSON.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from statistics import median

import duckdb
import pyarrow as pa

from sqlassay_server.assessment.claims.checking import (
    Source,
    rests_on,
    stated_value,
    unsupported_claims,
)
from sqlassay_server.model.table import Column, Kind, Limits, Table
from sqlassay_server.warehouses.engines import open_warehouse
from tests.assessment.assessor import load_pairs
from tests.benchmarks.diagnosis import tell

HERE = Path(__file__).parent
LEAST_CAUGHT, MOST_DOUBTED = 0.85, 0.05
MOST_SECONDS, MOST_SECONDS_AT_WORST = 0.01, 0.5
HOSTILE = (
    *("1", "1,", "7 ", " ", "\n", "`", "|", "|-\n", "a", "one ", "SELECT ", "May ", "(", "$3.3k. "),
    *("Town3 has 77% more than Town4 in total, ", "Town3 is the highest. ", "- Town5: 123,456\n"),
)


def measure_replies(title, entries, source_of):
    counts = Counter()
    for entry in entries:
        reply, asked, source = entry["reply"], entry["question"], source_of(entry)
        claims = unsupported_claims(reply, source, asked)
        wrong = str(entry.get("wrong") or "")
        quotes = [each.quote for each in claims]
        is_right = any(wrong in x or x in wrong for x in quotes) if wrong else not claims
        counts["wrong" if wrong else "true", is_right] += 1
        is_stated = stated_value(reply, source, asked) is not None
        # Without a query, nothing tells a wrong side remark from a true one.
        is_in_a_remark = wrong in entry.get("side_remarks", ())
        if len(source.table.columns) == source.table.row_count == 1 and not is_in_a_remark:
            counts["single wrong" if wrong else "single true", is_stated] += 1
            if "--list" in sys.argv and is_stated == bool(wrong):
                print(json.dumps({"question": asked, "reply": reply, "stated": is_stated}))
        if "--list" in sys.argv and not is_right:
            print(json.dumps({"question": asked, "reply": reply, "wrong": wrong, "claims": claims}))

    def share(kind, outcome):
        return counts[kind, outcome], counts[kind, True] + counts[kind, False]

    (caught, wrong), (doubted, true) = share("wrong", True), share("true", False)
    tell(f"{title}: {caught} of {wrong} wrong replies are caught, {doubted} of {true} true doubted")
    for kind in ("true", "wrong"):
        stated, single = share(f"single {kind}", True)
        tell(f"  of {single} {kind} replies about a single value, {stated} are found to state it")
    is_safe = doubted <= MOST_DOUBTED * true and not counts["single wrong", True]
    return caught >= LEAST_CAUGHT * wrong and is_safe


def measure_several(folder, source):
    """An entry's `truth` is `rests` if its reply gives the result of the query at `right`."""
    counts = Counter()
    for entry in load_pairs(folder / "several.yaml"):
        rivals = [source(folder / "setup.sql", sql) for sql in entry["queries"]]
        right, is_due = rivals.pop(entry["right"]), entry["truth"] == "rests"
        rests = rests_on(entry["reply"], right, rivals, entry["question"])
        counts[is_due, rests] += 1
        if "--list" in sys.argv and rests != is_due:
            print(json.dumps({x: entry[x] for x in ("question", "reply")} | {"rests": rests}))
    due, others = (counts[each, True] + counts[each, False] for each in (True, False))
    tell(f"  of {due} replies that rest on an earlier query, {counts[True, True]} are found to")
    tell(f"  of {others} that do not, {counts[False, True]} are found to")
    return counts[True, True] >= LEAST_CAUGHT * due and not counts[False, True]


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


def table_of(rows, width=0):
    """Customers with a city, a date and three figures, and then more columns of figures."""
    columns = {
        ("customer", Kind.TEXT): [f"Customer {row:x} Ltd" for row in range(rows)],
        ("city", Kind.TEXT): [f"Town{row % 40}" for row in range(rows)],
        ("first_order", Kind.INSTANT): [date(2022, 1, 1) + timedelta(x % 900) for x in range(rows)],
        ("revenue", Kind.NUMBER): [round(9e6 / (row + 7), 2) for row in range(rows)],
        ("orders", Kind.NUMBER): [row * 7919 % 997 for row in range(rows)],
        ("margin", Kind.NUMBER): [row * 31 % 89 / 100 for row in range(rows)],
    }
    for extra in range(width):
        columns[f"sales_{extra}", Kind.NUMBER] = [row * 13.5 + extra for row in range(rows)]
    data = pa.table({f"c{index}": cells for index, cells in enumerate(columns.values())})
    return Table(tuple(Column(*each) for each in columns), data)


def listing(table, rows):
    lines = [
        "| {} | {} | {:%b %d, %Y} | ${:,.2f} | {} | {:.0%} |".format(*row.values())
        for row in table.data.slice(0, rows).to_pylist()
    ]
    heading = "| Customer | City | First order | Revenue | Orders | Margin |\n" + "|---" * 6
    return "\n".join([f"The top {rows} of 1,000 customers:\n", f"{heading}|", *lines])


def seconds_to_check(reply, table, repeats):
    source, times = Source(table, "SELECT * FROM customers"), []
    for _ in range(repeats):
        start = time.process_time()
        claims = unsupported_claims(reply, source, "Revenue by customer?")
        times.append(time.process_time() - start)
    return median(times), len(claims)


def measure_speed():
    usual = table_of(1000)
    words = "Customer 0 Ltd leads with $1.29M, about 14% more than Customer 1 Ltd."
    quick = {
        "a sentence": words,
        "a wrong figure": f"{words} Together they bring in $7.7M.",
        "a table of 20 rows": f"{listing(usual, 20)}\n\n{words}",
    }
    bounded = {
        "a true table of 100,000 characters": (listing(table_of(2000), 2000)[:100_000], usual),
        "a million rows": (words, table_of(1_000_000)),
        "500 columns": (words, table_of(1000, 494)),
    }
    for piece in HOSTILE:
        bounded[f"100,000 characters of {piece!r}"] = piece * (100_000 // len(piece)), usual
    met = []
    for title, reply in quick.items():
        seconds, claims = seconds_to_check(reply, usual, 21)
        tell(f"1,000 rows and {title}: {seconds * 1000:.1f} ms, {claims} claims")
        met.append(seconds < MOST_SECONDS)
    for title, (reply, table) in bounded.items():
        seconds, claims = seconds_to_check(reply, table, 1)
        tell(f"{title}: {seconds * 1000:.0f} ms, {claims} claims")
        met.append(seconds < MOST_SECONDS_AT_WORST)
    return all(met)


if __name__ == "__main__":
    met = [measure_speed()]
    with tempfile.TemporaryDirectory() as scratch:
        source = sources(scratch)
        met.append(
            measure_replies(
                "tuned on",
                written_replies(HERE / "tuning_replies.yaml"),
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
            if (folder / "several.yaml").exists():
                met.append(measure_several(folder, source))
    sys.exit(not all(met))
