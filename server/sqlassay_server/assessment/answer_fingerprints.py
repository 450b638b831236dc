"""What a grade was given on, by which a label finds the same answer again."""

from sqlassay_server.assessment.grade_rules import Evidence
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.result_fingerprint import result_fingerprint
from sqlassay_server.assessment.submission import Submission
from sqlassay_server.matching.rows import have_identical_rows
from sqlassay_server.model.digest import digest
from sqlassay_server.model.grade import Fingerprints
from sqlassay_server.model.table import Failure, Table


def fingerprints_of(submission: Submission, probe: Probe, evidence: Evidence) -> Fingerprints:
    generated, sql = evidence.generated, submission.generated_sql.strip()
    expected = [result_fingerprint(x) if isinstance(x, Table) else "" for x in evidence.expected]
    of_result = ""
    if isinstance(generated, Table) and generated.data.num_rows:
        pairs = zip(evidence.expected, expected, strict=True)
        shared = (
            each for x, each in pairs if isinstance(x, Table) and have_identical_rows(x, generated)
        )
        of_result = next(shared, "") or result_fingerprint(generated)
    words, table = " ".join(submission.reply.split()), submission.table
    if sql:
        of_sql = probe.sql_fingerprint(sql)
    else:
        of_sql = digest([table.columns, table.rows] if table else words)[:24]
    prints = Fingerprints(
        sql=Fingerprints.of_failed(of_sql) if isinstance(generated, Failure) else of_sql,
        result=of_result,
        expected=digest(sorted(expected))[:24] if expected and all(expected) else "",
    )
    if submission.expects and (submission.kind or (words and (sql or table))):
        return prints.with_more([submission.kind, words])
    return prints
