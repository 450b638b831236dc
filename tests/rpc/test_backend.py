import shutil
import stat
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

import sqlassay
import sqlassay_server
from sqlassay.build import installed_build
from sqlassay.client import Client, local_backend
from sqlassay.v1.admin_pb2 import BackupStoreRequest, RestoreStoreRequest
from tests.races import race_for_backend, race_for_run
from tests.workbench import Bench, numbered, refusal, status_of, wait_until


def test_racing_processes_share_one_backend(own_client):
    backend = race_for_backend(own_client.backend.home, 4)
    assert own_client.server_status().pid == backend.pid


def test_racing_clients_start_one_run(client, shop, paced_agent):
    bench = Bench(client, shop, numbered(1), agents=paced_agent.settings)
    paced_agent.held.add("0")
    run = race_for_run(bench, [Client(client.backend.home.path) for _ in range(8)])
    paced_agent.held.clear()
    assert (status_of(bench.wait(run)), paced_agent.asked) == ("COMPLETED", ["0"])


@pytest.mark.parametrize("folder", ["odd #?% é", "deep" * 40])
def test_any_data_folder_gets_a_private_socket(tmp_path, folder):
    with Client(tmp_path / folder) as client:
        assert not list(client.list_products())
        assert stat.S_IMODE(client.backend.home.socket.parent.stat().st_mode) == 0o700
        client.backend.stop()


def test_health_and_reflection_serve_a_plain_channel(client):
    list(client.list_products())
    with grpc.insecure_channel(client.backend.home.address) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health_pb2.HealthCheckResponse.SERVING
        assert "sqlassay.v1.RunService" in ProtoReflectionDescriptorDatabase(channel).get_services()


def test_it_outlives_its_client_during_a_run_and_then_leaves(
    own_client, shop, paced_agent, monkeypatch
):
    monkeypatch.setenv("SQLASSAY_IDLE_SECONDS", "1")
    bench = Bench(own_client, shop, numbered(2), agents=paced_agent.settings)
    paced_agent.held.add("1")
    run = bench.start()
    with pytest.raises(AssertionError):
        wait_until(lambda: not own_client.backend.is_listening(), seconds=2)
    paced_agent.held.clear()
    wait_until(lambda: not own_client.backend.is_listening())
    assert status_of(bench.get(run)) == "COMPLETED"


def test_stopping_pauses_the_run(own_client, shop, paced_agent):
    bench = Bench(own_client, shop, numbered(1), agents=paced_agent.settings)
    paced_agent.held.add("0")
    run = bench.start()
    assert own_client.backend.stop().active_runs == [run.run_id]
    assert own_client.backend.status() is None
    assert bench.get(run).status_detail == "The backend was stopped."


def test_a_busy_backend_of_another_build_is_named(own_client, shop, paced_agent, monkeypatch):
    bench = Bench(own_client, shop, numbered(1), agents=paced_agent.settings)
    paced_agent.held.add("0")
    run = bench.start()
    old_pid = own_client.backend.status().pid
    monkeypatch.setattr(local_backend, "installed_build", lambda: "later")
    newer = Client(own_client.backend.home.path)
    assert "sqlassay stop" in str(refusal(list, newer.list_products()))
    paced_agent.held.clear()
    bench.wait(run)
    assert len(list(newer.list_products())) == 1
    assert newer.backend.status().pid != old_pid


def test_a_build_is_its_code_wherever_that_is_installed(tmp_path):
    for package in (sqlassay, sqlassay_server):
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(package.__path__[0], tmp_path / package.__name__, ignore=skipped)

    def build_of_the_copy():
        program = "from sqlassay.build import installed_build; print(installed_build())"
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)

    assert build_of_the_copy().strip() == installed_build()
    with (tmp_path / "sqlassay_server" / "matching" / "__init__.py").open("a") as file:
        file.write("\n")
    assert build_of_the_copy().strip() != installed_build()


def test_a_damaged_store_is_named_and_left_alone(own_client):
    home = own_client.backend.home
    home.prepare()
    home.store.write_text("not a database, " * 100)
    assert f"Cannot open {home.store}" in str(refusal(list, own_client.list_products()))
    assert home.store.read_text().startswith("not a database")


def test_a_run_that_was_active_in_a_backup_comes_back_paused(own_client, shop, paced_agent):
    bench = Bench(own_client, shop, numbered(3), agents=paced_agent.settings)
    paced_agent.held.add("1")
    run = bench.start(concurrency=1)
    wait_until(lambda: bench.get(run).scores.good)
    backup = [part.chunk for part in own_client.admin.BackupStore(BackupStoreRequest())]
    paced_agent.held.clear()
    graded = next(e for update in own_client.watch_run(run) for e in update.events if e.graded.name)
    bench.wait(run)
    own_client.admin.RestoreStore(RestoreStoreRequest(chunk=chunk) for chunk in backup)
    restored = bench.get(run)
    assert (status_of(restored), restored.scores.pending) == ("PAUSED", 2)
    # The time since the backup is no part of its running time.
    assert restored.status_time == graded.create_time
    assert bench.wait(bench.resume(run)).scores.good == 3
