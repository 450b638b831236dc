from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from sqlassay_server.runs import tethers

RUN = SimpleNamespace(id="a", status_at=datetime(2026, 1, 1, tzinfo=UTC))


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(tethers, "time", clock)
    return clock


def test_a_caller_that_comes_back_in_time_keeps_its_run(clock):
    held = tethers.Tethers(grace_seconds=30)
    held.await_holder(RUN)
    clock.now = 29
    assert held.abandoned([RUN]) == []
    first, second = held.hold(RUN), held.hold(RUN)
    first()
    clock.now = 1000
    assert held.abandoned([RUN]) == []
    second()
    clock.now = 1031
    assert held.abandoned([RUN]) == [RUN]


def test_whoever_resumes_a_run_is_not_bound_by_an_earlier_caller(clock):
    held = tethers.Tethers(grace_seconds=30)
    held.await_holder(RUN)
    clock.now = 31
    assert held.abandoned([SimpleNamespace(id="a", status_at=datetime.now(UTC))]) == []
