"""Answers that fail, each for one kind of cause, on a database with `orders.amount`."""

from tests.workbench import Bench

FAILING = {
    "unknown_column": "SELECT o.amont FROM orders o",
    "unknown_table": "SELECT id FROM ordrs",
    "unknown_function": "SELECT no_such_thing(id) FROM orders",
    "grouping": "SELECT id FROM orders WHERE sum(amount) > 1",
}


def assert_causes(client, uri, answers):
    cases = [{"id": id, "question": id, "sql": "SELECT id FROM orders"} for id in answers]
    bench = Bench(client, uri, cases)
    results = bench.results(bench.run(answers))
    assert {id: results[id]["cause"] for id in answers} == {id: id for id in answers}, results
    for cause, nearest in (("unknown_column", "orders.amount"), ("unknown_table", "orders")):
        assert cause not in answers or f"the nearest is `{nearest}`" in results[cause]["hint"]
