"""A searcher on a real database, as a worker sets one up."""

from pathlib import Path

from ruamel.yaml import YAML

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.counter_examples import Searcher
from sqlassay_server.model.grade import Reason
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse

PAIRS = YAML(typ="safe").load(Path(__file__).with_name("pairs.yaml"))


class Subject:
    def __init__(self, uri):
        self.warehouse = open_warehouse(uri)
        self.schema = self.warehouse.schema()
        self._searchers = {}

    def query(self, sql, max_rows=1000):
        return self.warehouse.query(sql, Limits(5, max_rows))

    def searcher(self, **budget):
        key = tuple(budget.items())
        if key not in self._searchers:
            self._searchers[key] = Searcher(self.schema, self.query, **budget)
        return self._searchers[key]

    def search(self, expected, generated, policy=None, **budget):
        """Checks that the pair matches on the real rows, and that a find replays."""
        policy, searcher = policy or Policy(), self.searcher(**budget)
        graded = grade(Evidence((self.query(expected),), self.query(generated), policy=policy))
        assert graded.reason in (Reason.SAME_RESULT, Reason.BOTH_EMPTY), (expected, generated)
        search = searcher.search([expected], generated, policy, graded.pairing)
        if search.found:
            again = searcher.replay(search.found, expected, generated, policy)
            assert sorted(again.expected.rows) == sorted(search.found.expected.rows)
            assert sorted(again.generated.rows) == sorted(search.found.generated.rows)
        return search
