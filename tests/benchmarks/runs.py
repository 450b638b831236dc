"""What a run adds to a slow agent, how fast a command starts, and how both grow with the cases.

python -m tests.benchmarks.runs [agent] [start] [scale]
"""

import asyncio
import json
import re
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from operator import itemgetter
from pathlib import Path

from tests.benchmarks.commands import (
    COMMAND,
    backend_processes,
    fresh_home,
    print_row,
    seconds_of,
    sqlassay,
)


def make_product(count, **settings):
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript(
            """CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, amount REAL);
            WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 100010)
            INSERT INTO orders SELECT i, 'customer ' || (i % 97), i * 1.5 FROM n"""
        )
    product = {"name": "shop", "database": "sqlite:///shop.db", **settings}
    Path("shop.yaml").write_text(json.dumps(product))
    sqlassay("products", "apply", "shop.yaml")
    query = "SELECT customer, amount FROM orders WHERE id BETWEEN {0} AND {0} + 2"
    rows = (
        f'c{n},Who placed the three orders from number {n} on?,"{query.format(n)}"'
        for n in range(count)
    )
    Path("cases.csv").write_text("\n".join(["id,question,sql", *rows]))


def answer(n):
    """Right in another wording, but for one in ten."""
    return f"SELECT amount, customer FROM orders WHERE id >= {n} AND id < {n + 3 + (n % 10 == 0)}"


async def answer_slowly(reader, writer):
    while not reader.at_eof():
        try:
            head = await reader.readuntil(b"\r\n\r\n")
        except asyncio.IncompleteReadError:
            break
        body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        await asyncio.sleep(0.5)
        reply = json.dumps({"sql": answer(int(re.search(rb"number (\d+)", body)[1]))}).encode()
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(reply), reply))
    writer.close()


def agent():
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer_slowly, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    keeping = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    with plain_server() as port, fresh_home():
        plain = f"http://127.0.0.1:{port}"
        agents = {
            "keeping": {"kind": "http", "url": f"{keeping}/ask"},
            "plain": {"kind": "http", "url": f"{plain}/ask"},
            "model": {"model": "slow", "base_url": f"{plain}/v1", "api_key_env": None},
        }
        make_product(512, agents=agents)
        sqlassay("cases", "import", "shop", "cases.csv")
        run = partial(seconds_of, COMMAND, "run", "shop", "--concurrency", "32", "--agent")
        works = {
            "512 cases, an agent of 0.5 s, 32 at once": partial(run, "keeping"),
            "The same on `http.server`": partial(run, "plain"),
            "The built-in agent on `http.server`": partial(run, "model"),
            "32 bare threads on `http.server`": partial(seconds_of_bare_client, port),
        }
        rounds = [[work() for work in works.values()] for _ in range(5)]
        assert {each["scores"]["good"] for each in sqlassay("runs", "list", "shop")} == {460}
    for name, times in zip(works, zip(*rounds, strict=True), strict=True):
        print_row(name, times, "Ideal", [8] * len(times), at_most=1.1)


@contextmanager
def plain_server():
    command = [sys.executable, "-m", "tests.benchmarks.plain_server"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield int(server.stdout.readline())
        finally:
            server.terminate()


def seconds_of_bare_client(port):
    def ask(n):
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            try:
                connection.request("POST", "/ask", b"number %d" % n)
                connection.getresponse().read()
            except ConnectionResetError:
                # A full queue may also show as this.
                ask(n)

    started = time.perf_counter()
    with ThreadPoolExecutor(32) as threads:
        list(threads.map(ask, range(512)))
    return time.perf_counter() - started


def start():
    with fresh_home():
        sqlassay("demo")
        pairs = [
            (
                seconds_of(COMMAND, "runs", "list", "demo"),
                seconds_of(sys.executable, "-c", "import grpc"),
            )
            for _ in range(15)
        ]
    ours, bare = zip(*pairs, strict=True)
    print_row("`runs list`, warm", ours, "`import grpc`", bare, "ms", at_most=3)


def whole_job(count):
    with fresh_home():
        make_product(count)
        Path("answers.csv").write_text(
            "\n".join(["id,sql", *(f'c{n},"{answer(n)}"' for n in range(count))])
        )
        steps = {
            "import": ("cases", "import", "shop", "cases.csv"),
            "run": ("run", "shop", "--answers", "answers.csv"),
            "list": ("cases", "list", "shop"),
            "export": ("cases", "export", "shop", "--output", "out.csv"),
            "report": ("runs", "export", "1", "--output", "out.json"),
        }
        seconds = {}
        for name, arguments in steps.items():
            seconds[name] = seconds_of(COMMAND, *arguments)
            print(f"  {count:,} {name}: {seconds[name]:.1f} s, peaks {peaks()} MB", file=sys.stderr)
        assert sqlassay("runs", "list", "shop")[0]["scores"]["good"] == count * 9 // 10
        return sum(seconds.values()), peaks()


def peaks():
    """Of the backend, then of each of its workers."""
    statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in backend_processes())
    return [int(re.search(r"VmHWM:\s+(\d+)", status)[1]) // 1024 for status in statuses]


def scale():
    rounds = [(*whole_job(10_000), *whole_job(100_000)) for _ in range(3)]
    few_seconds, few, seconds, many = zip(*rounds, strict=True)
    work = "100,000 cases: import, run, list, export"
    print_row(work, seconds, "10,000", few_seconds, at_most=12)
    for name, of in {"The backend's peak memory": itemgetter(0), "With its workers": sum}.items():
        print_row(name, [*map(of, many)], "10,000", [*map(of, few)], "MB", at_most=2)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("agent", "start", "scale"):
        {"agent": agent, "start": start, "scale": scale}[name]()
