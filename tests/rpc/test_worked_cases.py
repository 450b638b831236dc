"""Every worked grading case, through the channel, the workers and a real database."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay.documents import result_document
from sqlassay.v1.common_pb2 import Policy
from sqlassay.v1.results_pb2 import CheckSqlRequest
from tests.conftest import ENGINES

FOLDER = Path(__file__).parents[1] / "matching"
CASES = YAML(typ="safe").load(FOLDER / "cases.yaml")


@pytest.fixture(scope="session")
def orders(make_database, engine):
    return make_database(engine, (FOLDER / "setup.sql").read_text(encoding="utf-8"))


def test_each_case_gets_its_grade_and_reason(client, engine, orders):
    wanted, got = {}, {}
    for case in CASES:
        if engine in case.get("engines", ENGINES):
            request = CheckSqlRequest(
                database_uri=orders,
                expected_sql=case["expected"],
                generated_sql=case["generated"],
                policy=Policy(**case.get("policy", {})),
            )
            result = result_document(client.results.CheckSql(request))
            wanted[case["name"]] = case["want"]
            got[case["name"]] = f"{result['grade']} {result['reason']}"
    assert len(got) > 60
    assert got == wanted
