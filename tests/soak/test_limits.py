"""Input past each stated limit: refused soon, in bounded memory, while others are served."""

import subprocess
import sys
import threading
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from sqlassay.v1.products_pb2 import PreviewSqlRequest
from tests.soak.excess import INPUTS
from tests.soak.figures import Stopwatch, family
from tests.team import TeamServer
from tests.workbench import SHOP, Bench

MOST_CPU_SECONDS, MOST_SECONDS, MOST_SECONDS_FOR_OTHERS = 20, 60, 2
# Five times the largest file, as the docs state, and the server's own.
MOST_SERVER_MB = 768
WORKER_MB = 1024
# A worker's memory is looked at every 50 ms.
MOST_WORKER_MB = WORKER_MB * 1.5
# In a process of its own, so that it waits for the server alone.
BYSTANDER = """
import select, sys, time
from sqlassay.client import Client
client, longest = Client(sys.argv[1]), 0
print(client.server_status().pid, flush=True)
while not select.select([sys.stdin], [], [], 0.05)[0]:
    started = time.monotonic()
    client.server_status()
    longest = max(longest, time.monotonic() - started)
print(longest)
"""


class Scales(threading.Thread):
    """Samples the server and its workers. Should a limit fail, it spares the machine."""

    def __init__(self, process):
        super().__init__(daemon=True)
        self.over, self._process = threading.Event(), process
        self.server_mb = self.worker_mb = 0
        self._cpu = {}
        self._sample()
        self._before = sum(self._cpu.values())

    @property
    def cpu_seconds(self):
        return sum(self._cpu.values()) - self._before

    def run(self):
        while not self.over.wait(0.05):
            self._sample()
            if self.server_mb > 3 * MOST_SERVER_MB or self.cpu_seconds > 2 * MOST_CPU_SECONDS:
                self._process.kill()

    def _sample(self):
        with suppress(psutil.Error):
            processes = family(self._process.pid)
            self._cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in processes}
            server, *workers = (each.memory_info().rss >> 20 for each in processes)
            self.server_mb = max(self.server_mb, server)
            self.worker_mb = max([self.worker_mb, *workers])


@pytest.mark.parametrize("name", INPUTS)
def test_past_a_limit(name, tmp_path, make_database):
    attempt, said = INPUTS[name]
    env = {"SQLASSAY_WORKER_MEMORY_MB": str(WORKER_MB)}
    with TeamServer(tmp_path, "--http", "127.0.0.1:0", env=env) as server:
        client = server.client("admin")

        def bench_on(engine, cases=(), **settings):
            return Bench(client, make_database(engine, SHOP), cases, query_timeout=5, **settings)

        it = SimpleNamespace(
            server=server, client=client, bench_on=bench_on, bench=bench_on("sqlite")
        )
        command = [sys.executable, "-c", BYSTANDER, server.home]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bystander:
            assert int(bystander.stdout.readline()) == server.process.pid
            scales = Scales(server.process)
            scales.start()
            try:
                with Stopwatch() as refusing:
                    outcome = attempt(it)
            finally:
                scales.over.set()
            waited = float(bystander.communicate()[0] or "inf")
        print(
            f"\n{name}: {refusing.seconds:.1f} s, {scales.cpu_seconds:.1f} s of CPU, server "
            f"{scales.server_mb} MB, largest worker {scales.worker_mb} MB, others waited "
            f"{waited:.2f} s\n  {str(outcome)[:150]}"
        )
        assert said in str(outcome)
        assert getattr(outcome, "reason", "") not in ("FAILED", "BACKEND_UNREACHABLE")
        assert scales.server_mb < MOST_SERVER_MB
        assert scales.worker_mb < MOST_WORKER_MB
        assert scales.cpu_seconds < MOST_CPU_SECONDS
        assert refusing.seconds < MOST_SECONDS
        assert waited < MOST_SECONDS_FOR_OTHERS
        server.owner.products.PreviewSql(PreviewSqlRequest(product=it.bench.name, sql="SELECT 1"))
