"""Small versions of what `make soak` does at length."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from sqlassay.client import Client
from sqlassay.v1.products_pb2 import DeleteProductRequest, WatchProductRequest
from tests.disks import cause_of_stop, small_disk
from tests.fakes.server import dead_url
from tests.relay import Relay
from tests.team import TeamServer
from tests.workbench import Bench, numbered, refusal, status_of, wait_until


@pytest.mark.parametrize("mount", [True, False])
def test_a_full_disk_stops_a_run_with_its_cause(tmp_path, shop, paced_agent, mount):
    server = TeamServer(tmp_path)
    with small_disk(server.home, mount=mount) as disk, server:
        # Enough to outgrow the room that the migrations left in the store's log.
        bench = Bench(server.owner, shop, numbered(20), agents=paced_agent.settings)
        paced_agent.held.add("1")
        run = bench.start(concurrency=1)
        wait_until(lambda: "1" in paced_agent.asked)
        disk.fill(server)
        paced_agent.held.clear()
        assert disk.cause in cause_of_stop(bench, run)
        disk.free()
        ended = bench.wait(bench.resume(run))
        assert (status_of(ended), ended.scores.good) == ("COMPLETED", 20)


def test_watchers_that_share_a_run_each_see_every_event(server, shop, paced_agent):
    bench = Bench(server.owner, shop, numbered(40), agents=paced_agent.settings)
    relay, seen = Relay(server.address), [[] for _ in range(5)]
    token = server.token("viewer").secret
    paced_agent.held.add("20")
    run = bench.start(concurrency=1)

    def watch(after):
        with Client(server=relay.address, token=token) as client:
            for update in client.watch_run(run, after_sequence=after):
                seen[after].extend(event.sequence for event in update.events)

    wait_until(lambda: "20" in paced_agent.asked)
    with ThreadPoolExecutor(len(seen)) as threads:
        watching = threads.map(watch, range(len(seen)))
        wait_until(lambda: all(21 in each for each in seen))
        relay.cut()
        paced_agent.held.clear()
        list(watching)
    assert seen == [list(range(after + 1, 43)) for after in range(len(seen))]


def test_a_follower_hears_of_labels_and_of_the_products_end(server, shop):
    bench = Bench(server.owner, shop, numbered(1))
    run = bench.run({"c0": "SELECT 0"})
    updates = iter(server.owner.watch_run(run, follow=True))
    next(updates)
    bench.label(run, "c0", "BAD", "heard")
    assert [event.labelled.label.note for event in next(updates).events] == ["heard"]
    server.owner.products.DeleteProduct(DeleteProductRequest(name=bench.name, force=True))
    assert refusal(next, updates).reason == "NOT_FOUND"


def test_a_call_on_a_channel_that_another_closed_is_a_lost_connection(server, shop):
    client = server.client("viewer")
    stream = client.products.WatchProduct(WatchProductRequest(name=Bench(server.owner, shop).name))
    next(stream)
    client._channel._disconnect()
    assert refusal(next, stream).reason == "BACKEND_UNREACHABLE"


def test_a_tunnel_on_loopback_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("grpc_proxy", dead_url())
    monkeypatch.setenv("no_grpc_proxy", "elsewhere")
    assert server.client("viewer").server_status().caller == "viewer"
