"""Runs unwatched and with a crowd, in turn. The crowd shares the server's cores."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import psutil
import pytest

from sqlassay.client import Client
from tests.relay import Relay
from tests.soak.figures import family, report, setting
from tests.team import TeamServer
from tests.workbench import Bench, numbered, status_of


def watch(client, run, wake):
    """The sequences that it saw, and how often it lost its connection."""
    seen, losses = [], []
    for update in client.watch_run(run, on_lost=losses.append):
        seen += [event.sequence for event in update.events]
        wake.wait()
    return seen, len(losses)


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


class Crowd:
    """A fifth read nothing until the run is over, and a fifth lose their connection, again and
    again. Each has its own token and connection."""

    def __init__(self, server, size):
        self.relays = [Relay(server.address) for _ in range(size // 5)]
        addresses = [relay.address for relay in self.relays]
        addresses += [server.address] * (size - len(addresses))
        self.clients = [
            Client(server=address, token=server.token("viewer", user=f"watcher {n}").secret)
            for n, address in enumerate(addresses)
        ]
        self.losses = 0
        self._dice = random.Random(setting("SEED", 1))

    def watch(self, run, until):
        over, awake = threading.Event(), threading.Event()
        awake.set()
        stalled = self.clients[len(self.clients) - len(self.relays) :]
        with ThreadPoolExecutor(len(self.clients) + 1) as threads:
            watching = [
                threads.submit(watch, client, run, over if client in stalled else awake)
                for client in self.clients
            ]
            threads.submit(self._cut_connections, over)
            try:
                ended, figures = until()
            finally:
                over.set()
        for seen, losses in (each.result() for each in watching):
            assert seen == list(range(1, ended.last_sequence + 1))
            self.losses += losses
        return figures

    def _cut_connections(self, over):
        while not over.wait(0.3):
            self._dice.choice(self.relays).cut()


@pytest.mark.parametrize(
    ("source", "cases", "pairs"),
    [
        ("an agent of 0.1 s", 500, 5),
        ("an agent that answers at once", 5000, 5),
        # So short a run varies most.
        ("an answer file", 5000, 15),
    ],
)
def test_a_crowd_sees_every_event_and_what_it_costs_the_run(
    tmp_path, shop, paced_agent, source, cases, pairs
):
    size, cases, pairs = setting("WATCHERS", 50), setting("CASES", cases), setting("PAIRS", pairs)
    if "0.1 s" in source:
        paced_agent.seconds = 0.1
    answers = {f"c{n}": f"SELECT {n}" for n in range(cases)} if "file" in source else None
    with TeamServer(tmp_path) as server:
        bench = Bench(server.owner, shop, numbered(cases), agents=paced_agent.settings)
        crowd = Crowd(server, size)
        bench.run(answers)

        def measure(crowd):
            run, (backend, *workers) = bench.start(answers), family(server.process.pid)
            groups = [backend], workers, [psutil.Process()]
            before = list(map(cpu_seconds, groups))

            def until_it_ends():
                changes = bench.client.watch_product(bench.id)
                ended = next(now for _ in changes if status_of(now := bench.get(run)) != "RUNNING")
                assert status_of(ended) == "COMPLETED"
                spent = [cpu_seconds(each) - was for each, was in zip(groups, before, strict=True)]
                return ended, (ended.running_seconds, spent[0] + spent[1], spent[2])

            return crowd.watch(run, until_it_ends) if crowd else until_it_ends()[1]

        measured = [(measure(None), measure(crowd)) for _ in range(pairs)]
    alone, watched = ([median(each) for each in zip(*runs)] for runs in zip(*measured))  # noqa: B905
    slower = [100 * (crowded[0] / lone[0] - 1) for lone, crowded in measured]
    more_cpu = [100 * (crowded[1] / lone[1] - 1) for lone, crowded in measured]
    report(
        f"{size} watchers saw each of {cases + 2:,} events once and in order, in {pairs} runs",
        answers_from=source,
        reconnections=crowd.losses,
        median_seconds=f"{alone[0]:.2f} unwatched, {watched[0]:.2f} with the crowd",
        median_server_CPU_seconds=f"{alone[1]:.2f}, {watched[1]:.2f}",
        median_CPU_seconds_of_watchers_and_agent=f"{alone[2]:.2f}, {watched[2]:.2f}",
        percent_slower=_spread(slower),
        target_of_10_percent="met" if median(slower) < 10 else "MISSED",
        percent_more_server_CPU=_spread(more_cpu),
    )
    assert crowd.losses


def _spread(percents):
    return f"{median(percents):.1f} (pairs from {min(percents):.1f} to {max(percents):.1f})"
