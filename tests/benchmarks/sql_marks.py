"""Counts what review marks in the SQL, against a diff of the text, and times it, in one process.

    python -m tests.benchmarks.sql_marks FOLDER...

A FOLDER is as tests/benchmarks/misses.py takes it. Of Spider, it reads the answers that are left
open: those whose grade needs review, and that no ruling decides.
"""

import re
import sys
import tempfile
import time
from collections import Counter
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from statistics import median, quantiles

import duckdb

from sqlassay_server.jobs.align_sql import align_sql, named_part
from sqlassay_server.sql.query.tree import tree_of_query
from sqlassay_server.warehouses import open_warehouse
from sqlassay_server.workers.session import Session
from tests.assessment.assessor import Assessor, load_pairs, verdict_of
from tests.benchmarks.diagnosis import read, tell

MOST_SHARE, HELD_TO_IT = 0.5, "dail_sql_gpt4"
SIDES = ("generated", "expected")
WORD = re.compile(r"\w+|\S")
QUOTED = re.compile(r"""('[^']*'?|"[^"]*"|`[^`]*`)""")


def words(line):
    """In upper case, but between quotes."""
    pieces = (x if n % 2 else x.upper() for n, x in enumerate(QUOTED.split(line or "")))
    return tuple(WORD.findall("".join(pieces)))


def runs(left, right, key):
    matcher = SequenceMatcher(None, [*map(key, left)], [*map(key, right)], autojunk=False)
    return [(change, left[a:b], right[c:d]) for change, a, b, c, d in matcher.get_opcodes()]


def by_text(lines):
    """The words and lines that a diff marks which pairs the same lines by their text alone."""

    def key(line):
        return words((line or "").removesuffix(","))

    def indent(row):
        return len(text := row[0] or row[1]) - len(text.lstrip())

    left, right = ([x for line in lines if (x := getattr(line, side))] for side in SIDES)
    rows = [
        row
        for _, a, b in runs(left, right, key)
        for _, c, d in runs(a, b, lambda line: key(line)[:1])
        for row in zip_longest(c, d)
    ]
    differing, groups = [row for row in rows if key(row[0]) != key(row[1])], []
    for row in differing:
        # A line that only continues a pair is compared with that pair.
        if not all(row) and groups and all(groups[-1][0]) and indent(row) > indent(groups[-1][0]):
            groups[-1].append(row)
        else:
            groups.append([row])
    sides = ([[w for row in group for w in words(row[n])] for n in (0, 1)] for group in groups)
    changes = (run for both in sides for run in runs(*both, str) if run[0] != "equal")
    return sum(len(a) + len(b) for _, a, b in changes), len(differing)


def by_meaning(lines):
    marked = (
        getattr(line, side)[span.start : span.end]
        for line in lines
        for side in SIDES
        for span in getattr(line, f"{side}_marks")
    )
    return sum(len(WORD.findall(text)) for text in marked), sum(line.differs for line in lines)


def measure(name, pairs):
    session, counts, times = Session(lambda step: None), Counter(), []
    for answer, expected, schema in pairs:
        tree_of_query.cache_clear()
        started = time.process_time()
        lines = align_sql(session, answer, expected, named_part(schema, answer, expected))
        times.append((time.process_time() - started) * 1000)
        found = (*by_text(lines), *by_meaning(lines))
        counts.update(dict(enumerate(found)))
    text_words, text_lines, marked_words, marked_lines = (counts[n] for n in range(4))
    share = marked_words / text_words
    tell(f"{name}: in {len(times)} pairs, {marked_words:,} words on {marked_lines:,} lines")
    tell(f"  by text: {text_words:,} words on {text_lines:,} lines, so {share:.0%} as many words")
    tell(f"  a pair takes: median {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms")
    return name != HELD_TO_IT or share <= MOST_SHARE


def schema_at(uri):
    with open_warehouse(uri, "") as warehouse:
        return warehouse.schema()


def labelled_pairs(folder):
    with tempfile.TemporaryDirectory() as scratch:
        with duckdb.connect(path := f"{scratch}/pairs.duckdb") as connection:
            connection.execute((folder / "setup.sql").read_text())
        schema = schema_at(f"duckdb:///{path}")
    return [(x["answer"], x["expected"], schema) for x in load_pairs(folder / "pairs.yaml")]


def open_answers(folder, answers):
    cases = {row["id"]: row for row in read(folder / "cases.csv")}
    grades = {row["id"]: row["grade"] for row in read(folder / "grades" / answers.name)}
    for answer in (row for row in read(answers) if grades[row["id"]] == "NEEDS_REVIEW"):
        case = cases[answer["id"]]
        uri = f"sqlite:///{folder}/databases/{case['database']}.sqlite"
        with Assessor(uri) as assessor:
            grade = assessor.grade(case["sql"], answer["sql"], case["question"])
        if verdict_of(grade) == "NEEDS_REVIEW":
            yield answer["sql"], case["sql"], schema_at(uri)


def measure_folder(folder):
    if (folder / "pairs.yaml").exists():
        return [measure(folder.name, labelled_pairs(folder))]
    files = sorted((folder / "answers").glob("*.csv"))
    return [measure(each.stem, list(open_answers(folder, each))) for each in files]


if __name__ == "__main__":
    met = [each for folder in sys.argv[1:] for each in measure_folder(Path(folder).resolve())]
    sys.exit(not all(met))
