"""A real database to diagnose queries on, without a backend."""

from functools import cache
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.assessment.picked_rows import holds
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Failure, Limits, Table
from sqlassay_server.sql import same_sql
from sqlassay_server.warehouses import open_warehouse
from tests.conftest import ENGINES


class Subject:
    def __init__(self, uri):
        self.warehouse = open_warehouse(uri)
        self.dialect = self.warehouse.dialect
        # Every query that a diagnosis has sent.
        self.probes = []
        self.schema = cache(self.warehouse.schema)
        self.probe = Probe(self.dialect, self.schema, self.query)

    def outcome(self, sql, **limits):
        try:
            return self.warehouse.query(sql, Limits(**limits))
        except InvalidSql as error:
            return Failure(str(error))

    def pair(self, expected_sql, sql, max_rows=1_000_000, **policy):
        expected = self.outcome(expected_sql, max_rows=max_rows)
        assert isinstance(expected, Table), expected
        generated = self.outcome(sql, max_rows=max_rows) if sql else None
        same = (0,) if same_sql(expected_sql, sql, self.dialect) else ()
        graded = grade(Evidence((expected,), generated, None, same, Policy(**policy)))
        return Pair(expected_sql, sql, expected, generated, Policy(**policy), graded)

    def has_same_rows(self, table, other):
        is_as_wide = isinstance(other, Table) and len(table.columns) == len(other.columns)
        return is_as_wide and holds(table, other)

    def query(self, sql, max_rows):
        self.probes.append(sql)
        return self.warehouse.query(sql, Limits(max_rows=max_rows))


@cache
def _load(name):
    return YAML(typ="safe").load(Path(__file__).with_name(name))


def entries_of(name, engine, usual_engines=ENGINES):
    """Those of a YAML file beside this one that are for this engine."""
    return {
        title: e for title, e in _load(name).items() if engine in e.get("engines", usual_engines)
    }


def examples(name, usual_engines=ENGINES):
    """Each entry once for every engine that it names."""
    return pytest.mark.parametrize(
        ("engine", "example"),
        [
            pytest.param(engine, entry, id=f"{engine}: {title}")
            for engine in ENGINES
            for title, entry in entries_of(name, engine, usual_engines).items()
        ],
        indirect=["engine"],
        scope="session",
    )
