import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqlassay_server.model.comparison import SqlLine, TextSpan
from sqlassay_server.sql import same_sql
from tests.sql.test_difference import compared


def shown(sql, dialect="postgres"):
    return "\n".join(line.generated for line in compared(sql, "", dialect))


def test_clauses_line_up_and_only_real_differences_are_marked():
    generated = "select NAME,count( * ) from staff where pay=1 group by name;"
    expected = "SELECT name, COUNT(*) FROM staff JOIN orders USING (id) WHERE pay = 2 GROUP BY 1"
    assert compared(generated, expected, "sqlite") == [
        SqlLine("SELECT NAME, COUNT(*)", "SELECT name, COUNT(*)", differs=False),
        SqlLine("FROM staff", "FROM staff", differs=False),
        SqlLine(None, "JOIN orders USING (id)", True, (), (TextSpan(0, 22),)),
        SqlLine("WHERE pay = 1", "WHERE pay = 2", True, (TextSpan(12, 13),), (TextSpan(12, 13),)),
        SqlLine("GROUP BY name", "GROUP BY 1", differs=False),
    ]


def test_a_long_query_is_broken_to_fit_the_pane():
    sql = (
        "select customer_name, sum(amount)::numeric as total_amount_spent from orders "
        "where placed between '2024-01-01' and now() and id not in (select order_id from refunds "
        "where reason != 'damaged in transit') -- kept\norder by -2"
    )
    assert shown(sql).splitlines() == [
        "SELECT",
        "  customer_name,",
        "  SUM(amount)::numeric AS total_amount_spent",
        "FROM orders",
        "WHERE placed BETWEEN '2024-01-01' AND now()",
        "  AND id NOT IN (",
        "    SELECT order_id",
        "    FROM refunds",
        "    WHERE reason != 'damaged in transit'",
        "  ) -- kept",
        "ORDER BY -2",
    ]


@pytest.mark.parametrize(
    ("short", "long", "same"),
    [
        (
            "SELECT region, sum(amount)",
            "SELECT region, sum(amount), count(*) AS number_of_orders",
            ["SELECT", "  region,", "  SUM(amount)"],
        ),
        (
            "SELECT region",
            "SELECT region, sum(amount), count(*) AS number_of_orders",
            ["SELECT", "  region"],
        ),
        (
            "SELECT 1 WHERE a = 1 AND b = 2",
            "SELECT 1 WHERE a = 1 AND b = 2 AND status_of_the_order = 'refunded'",
            ["SELECT 1", "WHERE a = 1", "  AND b = 2"],
        ),
    ],
)
def test_a_clause_that_one_side_breaks_is_broken_on_both(short, long, same):
    onwards, backwards = compared(short, long, "sqlite"), compared(long, short, "sqlite")
    assert [line.generated for line in onwards if not line.differs] == same
    assert [line.expected for line in backwards if not line.differs] == same


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize(
    ("plain", "changed"),
    [
        ("SUM(total_cents)", "SUM(total_cents - COALESCE(discount_cents, 0))"),
        ("COUNT(customer_id)", "COUNT(DISTINCT customer_id)"),
        ("AVG(total_cents)", "ROUND(AVG(total_cents), 2)"),
    ],
)
def test_the_counterpart_of_a_changed_item_differs_wherever_it_stands(plain, changed, place):
    def query(item, at):
        items = ["the_first_column", "the_second_column", "the_third_column"]
        items.insert(at, f"{item} / 100.0 AS revenue_in_dollars")
        return f"SELECT {', '.join(items)} FROM sales"

    pair = query(changed, 0), query(plain, place)
    assert any(x.differs and plain in (x.expected or "") for x in compared(*pair))
    assert any(x.differs and plain in (x.generated or "") for x in compared(*pair[::-1]))


def test_a_name_that_is_spelled_like_a_keyword_keeps_its_case():
    sql = "select 1 as end, 2 as desc, 3 as offset from t order by offset, t.left"
    assert shown(sql) == "SELECT 1 AS end, 2 AS desc, 3 AS offset\nFROM t\nORDER BY offset, t.left"


def test_a_stray_comma_is_a_difference():
    items = "SELECT the_name_of_the_customer, the_region_of_the_customer"
    lines = compared(f"{items}, FROM t", f"{items} FROM t", "sqlite")
    assert [line.differs for line in lines] == [False, False, True, False]


def test_the_case_of_a_string_is_a_difference():
    assert compared("SELECT 'a'", "SELECT 'A'", "duckdb")[0].differs


@pytest.mark.parametrize("overrun", [[], ["format"]])
def test_either_side_may_be_empty(overrun):
    assert compared("", "", "sqlite", overrun=overrun) == []
    assert compared("", "SELECT 1", "sqlite", overrun=overrun) == [
        SqlLine(None, "SELECT 1", True, (), (TextSpan(0, 8),))
    ]


def test_unformatted_queries_keep_their_own_lines():
    lines = compared("select a\n  from t", "select a\nfrom u", "sqlite", overrun=["format"])
    assert [(line.generated, line.differs) for line in lines] == [
        ("select a", False),
        ("  from t", True),
    ]


@pytest.mark.parametrize(
    "sql", ["I can't say", "select (1", "select " + "(" * 5000 + ")" * 5000], ids=len
)
def test_what_cannot_be_laid_out_is_shown_as_written(sql):
    assert shown(sql) == sql


def test_hundreds_of_equal_lines_are_aligned():
    sql = "SELECT " + ", ".join(["a"] * 400)
    assert sum(line.differs for line in compared(sql, sql + "b", "sqlite")) == 1


PIECES = [
    *("select", "from", "where", "and", "a_rather_long_column_name", "1", ".", ",", ";", "-"),
    *("(", ")", "(a, b)", "'x'", "'two\nlines'", "e", " ", "\n", "-- note\n", "/* c */", "*", "/"),
]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["sqlite", "duckdb", "postgres"]))
def test_what_is_shown_means_what_was_written(pieces, dialect):
    sql = "select " + "".join(pieces)
    assert same_sql(shown(sql, dialect), sql, dialect) == same_sql(sql, sql, dialect)
