"""The checks of tests/in_warehouse, on Spark."""

import os

from tests.in_warehouse.both_ways import (
    Pair,
    borrowed_pairs,
    check,
    check_all,
    longer_than_shortest,
)
from tests.in_warehouse.random_pairs import random_pair

SEEDS = int(os.environ.get("SQLASSAY_TEST_SEEDS", "20"))


def for_spark(sql):
    names = {"DOUBLE PRECISION": "DOUBLE", "AS TEXT": "AS STRING", "TIMESTAMPTZ": "TIMESTAMP"}
    for standard, own in names.items():
        sql = sql.replace(standard, own)
    return sql


def test_floats_below_the_unsure_sizes_are_spelled_as_their_shortest_decimals(warehouse):
    for name, largest in (("DOUBLE", 15), ("FLOAT", 7)):
        sql = f"""SELECT x, CAST(x AS STRING) FROM (
            SELECT CAST(CASE id % 3 WHEN 0 THEN r WHEN 1 THEN format_string('%.5e', r)::DOUBLE
                ELSE format_string('%.12e', r)::DOUBLE END AS {name}) AS x
            FROM (SELECT id, pow(10, {largest} - 30 * rand(1)) AS r FROM range(60000)))"""
        assert longer_than_shortest(warehouse, sql) == []


def test_a_collation_does_not_make_texts_equal(warehouse):
    expected, generated = (
        f"SELECT x COLLATE UTF8_LCASE_RTRIM FROM VALUES ('x'), ('{last}') AS t (x)"
        for last in ("a", "A ")
    )
    assert check(warehouse, Pair("", [expected], generated)) == "different_result"


def test_the_worked_cases(warehouse):
    # The server is not in UTC, and in memory such a timestamp is only read in UTC.
    pairs = (p for p in borrowed_pairs("spark", for_spark) if p.name != "a year past 9999")
    settled, total = check_all(warehouse, pairs)
    assert settled >= 0.85 * total > 45


def test_random_pairs(warehouse):
    settled, total = check_all(warehouse, (random_pair(seed, "spark") for seed in range(SEEDS)))
    assert settled >= 0.6 * total > 0.5 * SEEDS
