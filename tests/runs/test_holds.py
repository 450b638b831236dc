import pytest

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.runs.holds import Holds


def test_reviewers_get_different_results_until_one_lets_go_or_falls_silent():
    now = [0]
    holds = Holds(lambda: now[0])
    assert holds.take("run", "ann", "t1", "abcd", 2) == (("a", "b"), {})
    assert holds.take("run", "bo", "t1", "abcd", 1) == (("c",), {"a": "ann", "b": "ann"})
    assert holds.take("run", "ann", "t2", "abcd", 0)[0] == ("d",)
    assert holds.take("other", "cy", "t1", "a", 0) == (("a",), {})
    now[0] = 29
    holds.take("run", "ann", "t1", "", 0)
    assert holds.take("run", "bo", "t1", "ad", 0) == (("a",), {"d": "ann"})
    now[0] = 31
    assert holds.take("run", "cy", "t1", "ad", 0) == (("d",), {"a": "bo"})


def test_one_person_cannot_fill_the_memory():
    holds = Holds()
    for terminal in map(str, range(100)):
        holds.take("run", "ann", terminal, [terminal], 0)
    assert set(holds.take("run", "bo", "t", [], 0)[1]) == set(map(str, range(84, 100)))
    for terminal, wanted in [("", []), ("t", ["a"] * 1001), ("t", ["a" * 2001])]:
        with pytest.raises(InvalidInput):
            holds.take("run", "ann", terminal, wanted, 0)
