from tests.cli.conftest import sqlassay
from tests.workbench import Bench

__all__ = ["sqlassay"]

SORTED = "SELECT amount FROM orders ORDER BY amount"
TIED = "SELECT amount FROM orders ORDER BY customer LIMIT 1"


def bench_of(client, shop, **queries):
    cases = [{"id": id, "question": id, "sql": sql} for id, sql in queries.items()]
    return Bench(client, shop, cases)


def test_misses_get_hints_and_are_grouped_by_cause(client, shop, sqlassay):
    bench = bench_of(client, shop, a=SORTED, b=SORTED, c=SORTED, d=SORTED, right=SORTED)
    run = bench.run(
        {
            "a": "SELECT amount FROM orders WHERE customer = 'ACME'",
            "b": "SELECT amount FROM orders WHERE customer = 'birch '",
            "c": "SELECT amount * 100 FROM orders",
            "d": "SELECT amounts FROM orders",
            "right": SORTED,
        }
    )
    hints = {id: result["hint"] or "" for id, result in bench.results(run).items()}
    assert hints.pop("c").startswith("`amount` is 100 times the expected value")
    assert hints == {
        "a": "no row of `orders` has `customer = 'ACME'` (the nearest value is 'acme')",
        "b": "no row of `orders` has `customer = 'birch '` (the nearest value is 'birch')",
        "d": "the column `amounts` was not found; the nearest is `orders.amount`",
        "right": "",
    }
    assert "no_such_value 2" in sqlassay("runs", "show", run.run_id).stdout


def test_a_doubt_changes_a_grade_only_under_strict(client, shop):
    bench = bench_of(client, shop, order=SORTED, tie=TIED, sure=SORTED)
    answers = {"order": f"{SORTED} DESC", "tie": "SELECT 10", "sure": "SELECT amount FROM orders"}
    run = bench.run(answers)
    assert (run.scores.good, run.scores.doubted) == (3, 2)
    doubts = {id: [d["kind"] for d in each["doubts"]] for id, each in bench.results(run).items()}
    assert doubts == {"order": ["order_differs"], "tie": ["tie_at_limit"], "sure": []}
    strict = bench.reasons(bench.run(answers, strict=True))
    assert strict == {"order": "doubted", "tie": "doubted", "sure": "same_result"}


def test_a_sure_match_with_another_expected_query_lifts_the_doubt(client, shop):
    bench = bench_of(client, shop, a=f"{SORTED}; SELECT amount FROM orders")
    assert bench.reasons(bench.run({"a": f"{SORTED} DESC"}, strict=True)) == {"a": "same_result"}


def test_a_label_on_an_error_does_not_carry_to_the_alias_that_mends_it(client, shop):
    bench = bench_of(client, shop, a=SORTED)
    broken = {"a": "SELECT amount AS group FROM orders"}
    bench.label(bench.run(broken), "a", "BAD")
    assert bench.results(bench.run(broken))["a"]["label"]
    mended = bench.results(bench.run({"a": "SELECT amount AS grp FROM orders"}))["a"]
    assert (mended["verdict"], mended["label"]) == ("GOOD", None)


def test_the_query_that_matches_beyond_doubt_gets_the_credit(client, shop):
    sql = "SELECT id FROM orders ORDER BY id; SELECT id FROM orders ORDER BY id DESC"
    bench = Bench(client, shop, [{"id": "a", "question": "q", "sql": sql}])
    result = bench.results(bench.run({"a": "SELECT id FROM orders ORDER BY -id"}))["a"]
    assert (result["expected_index"], result["allowances"], result["doubts"]) == (1, [], [])
