"""The figures that commands, screens and reports share."""

from itertools import combinations_with_replacement

import pytest

from sqlassay import figures


def scores(low, high=None, cases=1000, pending=0):
    high = low if high is None else high
    return {"accuracy_low": low, "accuracy_high": high, "case_count": cases, "pending": pending}


@pytest.mark.parametrize(
    ("runs", "ends"),
    [
        ([], (0, 100)),
        ([scores(None)], (0, 100)),
        ([scores(0.81), scores(0.84)], (75, 90)),
        ([scores(0.81), scores(0.84), scores(0.1, 1, pending=900)], (75, 90)),
        ([scores(0.786, 0.941), scores(0.821, 0.933)], (75, 95)),
        ([scores(0.8, cases=25), scores(0.84, cases=25)], (60, 100)),
        ([scores(0.5), scores(0.5)], (40, 55)),
        ([scores(0)], (0, 10)),
        ([scores(1)], (90, 100)),
        ([scores(0), scores(1)], (0, 100)),
    ],
)
def test_a_trends_axis_fits_its_runs(runs, ends):
    axis = figures.trend_axis(runs)
    assert (axis.low, axis.high) == ends


@pytest.mark.parametrize("cases", [1, 7, 100, 5000])
def test_an_axis_holds_every_score_clear_of_its_floor(cases):
    for low, high in combinations_with_replacement([n / 40 for n in range(41)], 2):
        axis = figures.trend_axis([scores(low, high, cases)])
        assert 0 <= axis.low <= axis.high - 10 <= 90
        assert axis.levels[-1] == axis.high >= round(high * 100, 6)
        assert (axis.place(low) > 0) == (low > 0)


@pytest.mark.parametrize(
    ("amount", "shown"),
    [(0, "0.00"), (0.0000012, "0.0000012"), (0.010755, "0.0108"), (0.5, "0.50"), (1e3, "1,000.00")],
)
def test_a_cost_never_rounds_to_nothing(amount, shown):
    assert figures.cost(amount, "EUR") == f"{shown} EUR"


def test_what_a_service_did_not_report_is_left_out():
    used = {"input_tokens": None, "output_tokens": 7, "cost": None}
    assert figures.usage(used, "USD") == "7 tokens out"
    used |= {"input_tokens": 1200, "cost": 0.5}
    assert figures.usage(used, "USD") == "1,200 tokens in, 7 out, cost 0.50 USD"
