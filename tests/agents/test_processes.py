"""Whatever an agent's program starts ends with its try, and nothing else does."""

import asyncio
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from sqlassay.client import Client
from sqlassay.v1.products_pb2 import TryAgentRequest
from sqlassay_server.agents import keeper, process
from sqlassay_server.model.errors import AgentMisconfigured
from tests.agents.asking import VARIABLES, ask, context_with, until
from tests.agents.test_command import shell
from tests.workbench import Bench, numbered, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It needs setsid and /proc")

# Each writes its pid once it is where it wants to be.
CHILD = "sh -c 'echo $$ >> pids; exec sleep 600'"
STRAYS = [f"{CHILD} &", f"setsid {CHILD} &", f"nohup {CHILD} &", f"(setsid {CHILD} &);"]
NAMELESS = f"(setsid env -i {CHILD} &);"


def family(*, strays=(*STRAYS, NAMELESS), output=""):
    wait = f"until [ $(wc -l < pids) = {len(strays) + 1} ]; do sleep 0.01; done"
    return f"echo $$ > pids; {{ {' '.join(strays)} }} {output}; {wait}; touch ready"


def survivors(folder):
    def lives(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(lives, (folder / "pids").read_text().split()))


def ask_in(folder, settings):
    folder.mkdir(exist_ok=True)
    return asyncio.create_task(ask(settings, context=context_with(directory=str(folder))))


async def cancel(asking):
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking


def mcp(script):
    pytest.importorskip("mcp", reason="MCP: install sqlassay[mcp]")
    return {"kind": "mcp", "command": ["sh", "-c", script], "tool": "t", "retries": 0}


async def test_children_that_hold_the_pipes_neither_block_the_answer_nor_survive(tmp_path):
    assert (await ask_in(tmp_path, shell(f"{family()}; echo SELECT 1"))).sql == "SELECT 1"
    assert not survivors(tmp_path)


@pytest.mark.parametrize("adopts", [True, False], ids=["Linux", "by a variable, as on macOS"])
async def test_each_question_ends_its_own_processes_alone(tmp_path, monkeypatch, adopts):
    if not adopts:
        script = f"import sys; sys.path.append({str(Path(keeper.__file__).parent)!r}); "
        script += "import keeper; keeper.adopt_orphans = lambda: False; keeper.main()"
        monkeypatch.setattr(process, "_KEEPER", (sys.executable, "-I", "-S", "-c", script))
    starts = family(strays=[*STRAYS, NAMELESS] if adopts else STRAYS, output=">log 2>&1")
    slow, quick = tmp_path / "slow", tmp_path / "quick"
    asking = ask_in(slow, shell(f"{starts}; sleep 600"))
    await until((slow / "ready").exists)
    before = survivors(slow)
    assert (await ask_in(quick, shell(f"{starts}; echo SELECT 1"))).sql == "SELECT 1"
    assert not survivors(quick)
    assert survivors(slow) == before and len(before) > len(STRAYS)
    await cancel(asking)
    assert not survivors(slow)


async def test_the_deadline_ends_them(tmp_path):
    (tmp_path / "pids").touch()
    answer = await ask_in(tmp_path, shell(f"{family()}; sleep 600", timeout=0.3))
    assert answer.failure.startswith("Timed out") and not survivors(tmp_path)


async def test_an_mcp_server_that_exits_takes_its_children_along(tmp_path):
    answer = await ask_in(tmp_path, mcp(family(output=">log")))
    assert answer.failure.startswith("The MCP server failed") and not survivors(tmp_path)


async def test_an_mcp_server_that_hangs_is_warned_and_then_killed(tmp_path):
    asking = ask_in(tmp_path, mcp(f"trap 'touch warned; exit' TERM; {family()}; sleep 600 & wait"))
    await until((tmp_path / "ready").exists)
    await cancel(asking)
    assert (tmp_path / "warned").exists() and not survivors(tmp_path)


async def test_an_mcp_server_that_cannot_start_stops_the_run(tmp_path):
    (tmp_path / "server").write_text("#!/no/such/interpreter")
    (tmp_path / "server").chmod(0o755)
    with pytest.raises(AgentMisconfigured, match="server cannot be started"):
        await ask(mcp("") | {"command": [str(tmp_path / "server")]})


async def test_its_group_ends_even_if_its_keeper_is_killed(tmp_path):
    script = f"{family(strays=STRAYS[:1])}; kill -9 $PPID; sleep 600"
    assert "signal 9" in (await ask_in(tmp_path, shell(script))).failure
    await until(lambda: not survivors(tmp_path))


async def test_the_keeper_passes_on_nothing_of_its_own():
    variables = {"PYTHONHOME": "/nowhere", "AGENT_X": "1"}
    command = ["cat", "/proc/self/environ", "/proc/self/status"]
    finished = await process.Program(command, variables, context_with()).run("", None)
    *pairs, status = finished.stdout.split("\0")
    assert dict(pair.split("=", 1) for pair in pairs) == VARIABLES | variables
    masks = dict(line.split(":", 1) for line in status.splitlines())
    assert int(masks["SigBlk"], 16) == 0
    assert not int(masks["SigIgn"], 16) >> (signal.SIGPIPE - 1) & 1


def test_they_end_when_the_caller_of_a_trial_hangs_up(client, tmp_path, shop):
    bench = Bench(client, shop, agents={"agent": shell(f"cd {tmp_path}; {family()}; sleep 600")})
    with ThreadPoolExecutor(1) as thread, Client(client.backend.home.path) as caller:
        thread.submit(caller.products.TryAgent, TryAgentRequest(product=bench.name, question="?"))
        wait_until((tmp_path / "ready").exists)
    wait_until(lambda: not survivors(tmp_path), 20)


def test_they_do_not_outlive_a_backend_that_is_killed(tmp_path, shop):
    with Client(tmp_path / "home") as client:
        agent = shell(f"cd {tmp_path}; {family()}; sleep 600")
        Bench(client, shop, numbered(1), agents={"agent": agent}).start()
        wait_until((tmp_path / "ready").exists)
        os.kill(client.server_status().pid, signal.SIGKILL)
    wait_until(lambda: not survivors(tmp_path))
