import pytest

from tests.cli.conftest import sqlassay
from tests.workbench import SHOP, Bench

__all__ = ["sqlassay"]

TOTAL = "SELECT sum(amount) FROM orders WHERE customer <> 'test'"
LOOSE = "SELECT count(*) FROM orders WHERE amount > 1 AND id < 9 AND customer <> 'test'"
WITHOUT_FILTER = "without `customer <> 'test'` the result is the same on this data"
CASES = [
    {"id": "total", "question": "What is the total?", "sql": TOTAL},
    {"id": "total-2", "question": "How much was sold?", "sql": TOTAL},
    {"id": "loose", "question": "How many small ones?", "sql": LOOSE},
    {"id": "void", "question": "Which are free?", "sql": "SELECT id FROM orders WHERE amount = 0"},
]


@pytest.fixture
def bench(client, make_database):
    return Bench(client, make_database("sqlite", SHOP), CASES)


def test_phrasings_count_once_and_a_plain_audit_clears_the_findings(bench):
    found = bench.client.audit_cases(bench.id, strength=True)
    by_case = {
        x.case_id: (x.strength.caught, x.strength.tried, x.note) for x in found.case_strengths
    }
    assert by_case == {
        "total": (1, 2, ""),
        "total-2": (1, 2, ""),
        "loose": (0, 5, ""),
        "void": (0, 0, "it returns no rows"),
    }
    assert (found.strength.caught, found.strength.tried) == (1, 7)
    [stored] = bench.cases()["total-2"].findings
    assert (stored.kind, stored.detail) == ("weak", WITHOUT_FILTER)
    assert not bench.client.audit_cases(bench.id).HasField("strength")
    assert not bench.cases()["total-2"].findings


def test_the_command_tells_the_share_and_each_finding_replays(bench, sqlassay):
    text = sqlassay("cases", "audit", bench.id, "--strength").stdout
    assert f"total  weak: catches 1 of 2 mistakes\n  {WITHOUT_FILTER}\n" in text
    assert "  and 2 more: name the case to see them\n" in text
    assert "The suite catches 1 of 7 mistakes (14.3%).\nNot tried, since it returns no rows" in text
    whole = sqlassay("cases", "audit", bench.id, "--strength", "--json", "--coverage")
    findings = {each["case_id"]: each["findings"] for each in whole["cases"]}
    assert list(findings["void"][0]) == ["kind", "detail"]
    assert whole["strength"]["cases"][0] == {
        "case_id": "total",
        "tried": 2,
        "caught": 1,
        "note": None,
    }
    replayed = sqlassay(
        "check", "--db", bench.settings["database"], TOTAL, findings["total"][0]["sql"]
    )
    assert "good" in replayed.stdout.lower()
