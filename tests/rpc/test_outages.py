"""An agent or a judge that is down stops its run early. One that fails on some cases does not."""

from collections import Counter

import pytest

from tests.fakes.openai import FakeOpenAI, error, judged
from tests.fakes.server import STALL, FakeServer, Response, dead_url, throttled
from tests.workbench import Bench, numbered, status_of

DOWN = Response("It broke.", 500)


def number_in(request):
    return int(request.json["question"])


def failing_on(numbers):
    return lambda asked: DOWN if (n := number_in(asked)) in numbers else {"sql": f"SELECT {n}"}


@pytest.fixture
def agent():
    with FakeServer(DOWN) as server:
        yield server


@pytest.fixture
def bench_of(client, shop, agent):
    def make(cases, **settings):
        mine = {"kind": "http", "url": agent.url, "retries": 0, **settings}
        return Bench(client, shop, cases, agents={"mine": mine})

    return make


def outcome(run):
    return status_of(run), run.scores.good, run.scores.agent_failed


@pytest.mark.parametrize(
    ("reply", "settings", "concurrency", "cause"),
    [
        (DOWN, {"retries": 1}, 60, "HTTP 500: It broke. (after 2 tries)"),
        (throttled(), {}, 4, "Rate limited"),
        (STALL, {"timeout": 0.05}, 16, "Timed out"),
        (None, {"url": dead_url()}, 4, "Cannot connect"),
    ],
)
def test_an_agent_that_is_down_is_not_asked_every_case(
    bench_of, agent, reply, settings, concurrency, cause
):
    agent.reply = reply
    run = bench_of(numbered(60), **settings).run(concurrency=concurrency)
    assert status_of(run) == "ERROR"
    assert run.status_detail.startswith(f"No case was answered: {cause}")
    assert len(agent.requests) <= 40 + concurrency and run.scores.pending


def test_nor_is_a_command_that_always_crashes(client, shop):
    crashing = {"kind": "command", "command": ["false"], "retries": 0}
    run = Bench(client, shop, numbered(60), agents={"mine": crashing}).run()
    assert run.status_detail == "No case was answered: Ended with exit status 1"
    assert run.scores.pending >= 20


def test_one_that_goes_down_pauses_the_run_and_a_resume_asks_what_is_missing(bench_of, agent):
    agent.reply = failing_on(range(10, 120))
    bench = bench_of(numbered(120))
    run = bench.run(concurrency=1)
    assert outcome(run) == ("PAUSED", 10, 36)
    assert run.status_detail == "The agent is not answering: HTTP 500: It broke."
    assert status_of(bench.wait(bench.resume(run))) == "PAUSED"
    assert len(agent.requests) == 10 + 36 + 36
    agent.reply, agent.requests = failing_on(()), []
    assert outcome(bench.wait(bench.resume(run))) == ("COMPLETED", 120, 0)
    assert sorted(map(number_in, agent.requests)) == [*range(10, 120)]


@pytest.mark.parametrize(
    ("failing", "count", "options"),
    [
        (range(45), 55, {}),
        (range(5, 55), 60, {"concurrency": 32}),
        ({n for n in range(60) if n % 10}, 60, {}),
        (range(5, 50), 50, {}),
        (range(2), 3, {"repeat": 17}),
        (range(1, 3), 3, {"repeat": 19}),
    ],
    ids=["first", "adjacent", "most", "last", "first, repeated", "last, repeated"],
)
def test_cases_that_always_fail_stop_neither_a_run_nor_its_resume(
    bench_of, agent, failing, count, options
):
    agent.reply, times = failing_on(failing), options.get("repeat", 1)
    ending = "COMPLETED", (count - len(failing)) * times, len(failing) * times
    bench = bench_of(numbered(count))
    run = bench.run(**options)
    assert outcome(run) == outcome(bench.wait(bench.resume(run))) == ending
    asked = Counter(map(number_in, agent.requests))
    assert asked == {n: times * (2 if n in failing else 1) for n in range(count)}


def test_a_resume_gets_past_an_end_that_looked_like_an_outage(bench_of, agent):
    agent.reply = failing_on(range(5, 70))
    bench = bench_of(numbered(70))
    run = bench.run()
    assert status_of(run) == "PAUSED"
    assert outcome(bench.wait(bench.resume(run))) == ("COMPLETED", 5, 65)


def test_conversations_that_were_set_aside_go_on_in_order(bench_of, agent):
    cases = [each | {"follows": f"c{n - 1}" * (n % 2)} for n, each in enumerate(numbered(90))]
    agent.reply = failing_on(range(70))
    assert outcome(bench_of(cases).run()) == ("COMPLETED", 20, 70)
    assert all(("history" in each.json) == number_in(each) % 2 for each in agent.requests)


def test_it_can_be_told_to_ask_every_case(bench_of):
    assert outcome(bench_of(numbered(50), stop_when_down=False).run()) == ("ERROR", 0, 50)


def test_a_judge_that_is_down_pauses_the_run(client, shop):
    with FakeOpenAI(error(503, "Overloaded."), key=None) as judge:
        bench = Bench(client, shop, numbered(50), judge=judge.settings(retries=0))
        run = bench.run({f"c{n}": "SELECT -1" for n in range(50)})
        assert status_of(run) == "PAUSED" and len(judge.requests) < 40
        assert run.status_detail == "The judge is not answering: HTTP 503: Overloaded."
        judge.reply = judged("GOOD")
        assert outcome(bench.wait(bench.resume(run))) == ("COMPLETED", 50, 0)
