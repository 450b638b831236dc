"""The warehouse gives the grade that the matcher gives, or none. `-s` prints how often."""

import os
from unittest.mock import Mock

from sqlassay_server.matching.in_warehouse.remote_results import RemoteResults
from sqlassay_server.matching.matcher import Unsettled
from tests.in_warehouse.both_ways import check_all, worked_pairs
from tests.in_warehouse.random_pairs import random_pair

SEEDS = int(os.environ.get("SQLASSAY_TEST_SEEDS", "10"))


def test_the_worked_cases(engine, warehouse, monkeypatch):
    # Samples take half the time, and the other tests fetch them.
    monkeypatch.setattr(RemoteResults, "sample", Mock(side_effect=Unsettled))
    settled, total = check_all(warehouse, worked_pairs(engine, warehouse.dialect))
    assert settled >= 0.85 * total > 45


def test_random_pairs(warehouse):
    pairs = (random_pair(seed, warehouse.dialect) for seed in range(SEEDS))
    settled, total = check_all(warehouse, pairs)
    assert settled >= 0.6 * total > 0.5 * SEEDS
