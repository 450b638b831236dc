import pytest

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql import check_fully_understood
from sqlassay_server.sql.text.semantic_views import refused_view


@pytest.mark.parametrize(
    "inside",
    [
        "shop.public.sales DIMENSIONS c.segment METRICS o.total",
        "sales METRICS o.total t, SUM(o.n) AS n DIMENSIONS YEAR(o.day) y WHERE o.kind = 'paid'",
        '"Shop"."S v" FACTS o.* DIMENSIONS(c.id)',
        "metrics METRICS facts.total AS dimensions DIMENSIONS o.facts, metrics",
    ],
)
def test_the_gate_passes_a_semantic_view(inside):
    view = f"SEMANTIC_VIEW ({inside})"
    for sql in (
        f"SELECT * FROM {view} ORDER BY 1\n -- Generated\n;",
        f"SELECT v.a FROM t, {view} v",
    ):
        assert check_fully_understood(sql, "snowflake") is None


@pytest.mark.parametrize(
    "inside",
    [
        "sales METRICS SYSTEM$ABORT_SESSION(1)",
        "sales METRICS a WHERE b IN (SELECT c FROM TABLE(my_procedure()))",
        "sales METRICS a INTO t",
        "sales METRICS ids.NEXTVAL",
    ],
)
def test_the_gate_looks_inside_it(inside):
    with pytest.raises(InvalidSql):
        check_fully_understood(f"SELECT * FROM SEMANTIC_VIEW({inside})", "snowflake")


CLAUSE = "SELECT * FROM SEMANTIC_VIEW(shop.public.sales METRICS total) JOIN other"
UNSEEN = "'{}' does not exist or not authorized."


@pytest.mark.parametrize(
    ("sql", "error", "is_grant"),
    [
        (CLAUSE, f"Semantic View {UNSEEN.format('SHOP.PUBLIC.SALES')}", True),
        (CLAUSE, f"Schema {UNSEEN.format('SHOP.PUBLIC')}", True),
        (CLAUSE, "Insufficient privileges to operate on semantic view 'SALES'", True),
        ("SELECT AGG(total) FROM sales", f"Object {UNSEEN.format('SALES')}", True),
        ("SELECT SUM(total) FROM sales", f"Object {UNSEEN.format('SALES')}", False),
        (CLAUSE, f"Object {UNSEEN.format('OTHER')}", False),
        (CLAUSE, "invalid identifier 'SALES'", False),
    ],
)
def test_a_missing_grant_is_told_from_a_wrong_query(sql, error, is_grant):
    assert bool(refused_view(sql, error, "snowflake")) == is_grant
