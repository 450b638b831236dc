"""The whole assessment of an answer on a real database, in this process."""

import uuid
from dataclasses import replace

from ruamel.yaml import YAML

from sqlassay_server.assessment.inspector import inspector_of
from sqlassay_server.assessment.pipeline import assess
from sqlassay_server.assessment.submission import Submission
from sqlassay_server.jobs.audit_case import strength
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.product import Product
from sqlassay_server.model.run import Result, Snapshot
from sqlassay_server.model.table import Limits
from sqlassay_server.runs.submitting import submission_of, with_query_to_grade
from sqlassay_server.warehouses import dialect_of
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session


class Assessor:
    def __init__(self, uri):
        self._session = Session(lambda step: None)
        self._target = Target(uri, dialect_of(uri), Limits(), visit=uuid.uuid4().hex)
        # How many the database has been sent.
        self.queries = 0
        self.before_each_query = lambda: None
        warehouse = self._session.warehouse(self._target)
        query = warehouse.query

        def counted(*arguments):
            self.queries += 1
            self.before_each_query()
            return query(*arguments)

        warehouse.query = counted

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._session.disconnect()

    @property
    def probe(self):
        return inspector_of(self._session, self._target).probe

    def grade(self, expected, answer, question="", *, explain=False, **policy):
        queries = (expected,) if isinstance(expected, str) else tuple(expected)
        submission = Submission(
            queries, answer, Policy().overridden(policy), question=question, explain=explain
        )
        return assess(self._session, self._target, submission).grade

    def strength(self, expected, question="", as_of="", **policy):
        queries = (expected,) if isinstance(expected, str) else tuple(expected)
        subject = replace(self._target, as_of=as_of), queries, Policy().overridden(policy)
        return strength(self._session, *subject, [question])[question]

    def grade_whole(self, case, answer, **policy):
        """The answer with the query that a run would pick, and its grade."""
        schemas = {"default": self._session.warehouse(self._target).schema()}
        snapshot = Snapshot(Product("p", {"default": self._target.uri}), schemas, None, policy)
        answer = with_query_to_grade(answer, case, snapshot)
        submission = submission_of(snapshot, Result(0, "", 0, 1, case, answer))
        return answer, assess(self._session, self._target, submission).grade


def verdict_of(grade):
    return (grade.ruling or grade).verdict.value


def load_pairs(path):
    return YAML(typ="safe").load(path)


def names_the_cause(pair, grade):
    """Whether the hint or the repair has one of the words that a true explanation would."""
    said = f"{grade.hint} {grade.repair.edit if grade.repair else ''}".lower()
    return any(str(word).lower() in said for word in pair["words"])
