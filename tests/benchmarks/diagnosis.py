"""Measures hints, doubts and the audit on a copy of Spider, in one process.

    python -m tests.benchmarks.diagnosis FOLDER [--list]

FOLDER holds cases.csv, databases/NAME.sqlite and answers/NAME.csv. With --list, every hint,
doubt and finding is printed as a line of JSON, beside its queries.
"""

import csv
import json
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from random import Random

from sqlglot.errors import SqlglotError

from sqlassay_server.assessment.audit.query_checks import audit_query
from sqlassay_server.assessment.checks import CHECKS
from sqlassay_server.assessment.hints.precedence import hint_for
from sqlassay_server.assessment.result_fingerprint import result_fingerprint
from sqlassay_server.model.grade import Reason, Verdict
from sqlassay_server.model.policy import Policy
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint
from tests.assessment.rewrites import rewritten
from tests.assessment.subject import Subject

# Causes that say no more than how many rows differ.
VAGUE = {"", "missing_rows", "extra_rows", "other_result", "error", "both_empty"}
LEAST_SPECIFIC, EMPTY, LEAST_TIES = 0.7, 49, 40
LEAST_KEPT, REWRITES = 0.95, 3


class Spider:
    def __init__(self, folder, listing):
        self.cases = {row["id"]: row for row in read(folder / "cases.csv")}
        self.subject = cache(lambda name: Subject(f"sqlite:///{folder}/databases/{name}.sqlite"))
        self.listing = listing
        self.seconds, self.queries = Counter(), Counter()

    @contextmanager
    def measured(self, part, subject):
        started, asked = time.process_time(), len(subject.probes)
        yield
        self.seconds[part] += time.process_time() - started
        self.queries[part] += len(subject.probes) - asked

    def show(self, case, **more):
        if self.listing:
            print(json.dumps(case | more))

    def costs(self):
        parts = (
            f"{p} {s:.2f} s and {self.queries[p]} queries" for p, s in sorted(self.seconds.items())
        )
        text = f"  CPU {self.seconds.total():.2f} s: {', '.join(parts)}"
        self.seconds, self.queries = Counter(), Counter()
        return text

    def diagnose(self, answers):
        causes, doubts, kept = Counter(), Counter(), Counter()
        for answer in read(answers):
            case, sql = self.cases[answer["id"]], answer["sql"].strip()
            subject = self.subject(case["database"])
            pair = subject.pair(case["sql"], sql)
            with self.measured("fingerprints", subject):
                sql_fingerprint(sql, "sqlite")
                for table in filter(lambda x: hasattr(x, "data"), (pair.expected, pair.generated)):
                    result_fingerprint(table)
            if pair.grade.reason is Reason.SAME_RESULT:
                with self.measured("doubts", subject):
                    found = list(filter(None, (check(pair, subject.probe) for check in CHECKS)))
                for doubt in found:
                    doubts[doubt.kind] += 1
                    self.show(case, file=answers.stem, answer=sql, doubt=doubt.detail)
            elif pair.grade.verdict is not Verdict.GOOD:
                with self.measured("hints", subject):
                    hint = hint_for(pair, subject.probe)
                text, cause = (hint.text, hint.cause.value) if hint else ("", "")
                causes[cause] += 1
                why = pair.grade.explanation
                self.show(case, file=answers.stem, answer=sql, why=why, hint=text, cause=cause)
                kept.update(self.keeps_cause(case, pair, cause))
        specific = sum(count for cause, count in causes.items() if cause not in VAGUE)
        share = specific / causes.total()
        tell(f"{answers.stem}: {specific} of {causes.total()} misses ({share:.0%}) are explained")
        tell(f"  {dict(causes.most_common())}\n  doubts: {dict(doubts)}\n{self.costs()}")
        tried = kept[True] + kept[False]
        tell(
            f"  {kept[True]} of {tried} rewrites keep their cause; {kept[None]} changed the result"
        )
        return share >= LEAST_SPECIFIC and kept[True] >= LEAST_KEPT * tried

    def keeps_cause(self, case, pair, cause):
        """For each rewrite of a miss that ran, whether it does. None if its rows are others."""
        subject, random = self.subject(case["database"]), Random(case["id"])
        for _ in range(REWRITES if hasattr(pair.generated, "data") else 0):
            with suppress(SqlglotError):
                sql = rewritten(pair.generated_sql, subject.schema(), random)
                again = subject.pair(case["sql"], sql)
                if not subject.has_same_rows(pair.generated, again.generated):
                    yield None
                    continue
                hint = hint_for(again, subject.probe)
                yield hint.cause == cause
                if hint.cause != cause:
                    self.show(
                        case, answer=pair.generated_sql, rewritten=sql, lost=cause, now=hint.text
                    )

    def audit(self):
        kinds = Counter()
        for case in self.cases.values():
            subject, question, sql = self.subject(case["database"]), case["question"], case["sql"]
            table = subject.outcome(sql)
            with self.measured("audit", subject):
                findings = audit_query(question, sql, table, Policy(), subject.probe)
            for finding in findings:
                kinds[finding.kind] += 1
                self.show(case, kind=finding.kind, finding=finding.detail)
        tell(f"audit: {dict(kinds.most_common())}\n{self.costs()}")
        return kinds["empty"] == EMPTY and kinds["tie_at_limit"] >= LEAST_TIES


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tell(text):
    print(text, file=sys.stderr)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    spider = Spider(folder, "--list" in sys.argv)
    met = [*map(spider.diagnose, sorted((folder / "answers").glob("*.csv"))), spider.audit()]
    sys.exit(not all(met))
