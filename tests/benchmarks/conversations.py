"""Runs SParC's conversations and a real agent's episodes through the installed command.

    python -m tests.benchmarks.conversations FOLDER [--list]

FOLDER is a copy of Spider with product.yaml and cases.csv, and beside them sparc_dev.json and
episodes_gpt35.jsonl, whose entries have `id` and `queries`. --list prints the episodes that are not
graded as their last statement is.
"""

import json
import os
import random
import signal
import sqlite3
import sys
import threading
import time
from collections import Counter, defaultdict
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, permutations
from operator import itemgetter
from pathlib import Path

from ruamel.yaml import YAML

from sqlassay.conversations import turns_before
from tests.benchmarks.commands import fresh_home, sqlassay

RANK = {"BAD": 0, "NEEDS_REVIEW": 1, "GOOD": 2}


class Agent(ThreadingHTTPServer):
    """Goes wrong at one turn of each conversation, and stays wrong while its history is."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.cases, self.faults = [], {}, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def learn(self, cases, databases):
        self.cases = {case["id"]: case for case in cases}
        self.follows = {case["id"]: case["follows"] for case in cases}
        conversations, seeded = defaultdict(list), random.Random(0)
        for case in cases:
            conversations[self.path_to(case["id"])[0]].append(case)
        for turns in conversations.values():
            # It answers another turn's question, as an agent does that loses the thread.
            pairs = list(permutations(turns, 2))
            seeded.shuffle(pairs)
            path = databases[turns[0]["database"]].removeprefix("sqlite:///")
            for planted, other in pairs:
                if is_plainly_wrong(path, planted["expected_sql"][0], other["expected_sql"][0]):
                    self.faults[planted["id"]] = f"/* lost */ {other['expected_sql'][0]}"
                    break

    def path_to(self, case_id):
        return [case_id, *turns_before(case_id, self.follows)][::-1]

    def answer(self, body):
        self.requests.append(body)
        case_id, told = body["variables"]["case"], [x["sql"] for x in body.get("history", ())]
        wrong = [self.faults[id] for id in self.path_to(case_id) if id in self.faults]
        is_wrong = case_id in self.faults or (wrong and wrong[0] == told[-1])
        return wrong[0] if is_wrong else self.cases[case_id]["expected_sql"][0]

    def handle_error(self, request, client_address):
        """The backend is killed on purpose."""


def is_plainly_wrong(path, expected, answer):
    """Many turns only sort the one before or pick from its columns, so its SQL is no fault."""
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
        db.text_factory = bytes
        wanted, given = (db.execute(sql).fetchall() for sql in (expected, answer))
    return len(wanted) != len(given) or not set(chain(*wanted)) <= set(chain(*given))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = json.dumps({"sql": self.server.answer(body)}).encode()
        time.sleep(0.02)
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


def apply(folder, name, **settings):
    product = YAML(typ="safe").load(folder / "product.yaml")
    uris = {k: v.replace(":///", f":///{folder}/") for k, v in product["databases"].items()}
    Path("product.yaml").write_text(json.dumps({"name": name, "databases": uris, **settings}))
    sqlassay("products", "apply", "product.yaml")
    return uris


def conversations(folder):
    agent = Agent()
    url = f"http://127.0.0.1:{agent.server_port}"
    databases = apply(folder, "sparc", agents={"a": {"kind": "http", "url": url}})
    imported = sqlassay("cases", "import", "sparc", folder / "sparc_dev.json", check=False)
    print(*(f"Rejected: {row['error']}" for row in imported["rejected"]), sep="\n")
    cases = sqlassay("cases", "list", "sparc")
    # Many turns share their words, so each tells the agent its id.
    named = [{"id": x["id"], "question": x["question"], "var_case": x["id"]} for x in cases]
    Path("named.json").write_text(
        json.dumps([n | {"sql": x["expected_sql"]} for n, x in zip(named, cases, strict=True)])
    )
    sqlassay("cases", "import", "sparc", "named.json")
    agent.learn(sqlassay("cases", "list", "sparc"), databases)

    number = str(sqlassay("run", "sparc", "--detach", "--concurrency", "8")["number"])
    backend = sqlassay("status")["pid"]
    while len(agent.requests) < len(cases) / 2:
        time.sleep(0.01)
    os.kill(backend, signal.SIGKILL)
    time.sleep(1)
    run = sqlassay("runs", "resume", number)

    given = {each["case_id"]: each["generated_sql"] for each in run["results"]}
    threads, told = defaultdict(set), 0
    for body in agent.requests:
        *before, _ = path = agent.path_to(body["variables"]["case"])
        threads[path[0]].add(body.get("conversation"))
        history = [(turn["question"], turn["sql"]) for turn in body.get("history", ())]
        told += history == [(agent.cases[id]["question"], given[id]) for id in before]
    found = {each["first_broken"] for each in run["breakdown"]["broken_conversations"]}
    print(f"{len(cases):,} turns in {len(threads)} conversations; {len(given):,} graded")
    print(f"{told:,} of {len(agent.requests):,} requests had their history, across a kill -9")
    print(f"{sum(len(ids) > 1 for ids in threads.values())} conversations changed their id")
    print(f"The planted turn is named in {len(found & agent.faults.keys())} of {len(agent.faults)}")
    for name, each in (
        ("own", run),
        ("expected", sqlassay("run", "sparc", "--history", "expected")),
    ):
        missed = {x["case_id"] for x in each["results"] if x["verdict"] != "GOOD"}
        print(f"With {name} history, {len(missed - agent.faults.keys())} other turns miss")


def episodes(folder, lists):
    apply(folder, "spider")
    sqlassay("cases", "import", "spider", folder / "cases.csv")
    whole = folder / "episodes_gpt35.jsonl"
    entries = map(json.loads, whole.read_text().splitlines())
    last = [{"id": each["id"], "sql": (each["queries"] or [""])[-1]} for each in entries]
    Path("last.json").write_text(json.dumps(last))
    runs = []
    for answers in ("last.json", whole):
        started = time.perf_counter()
        runs.append(results := sqlassay("run", "spider", "--answers", answers)["results"])
        tally = dict(Counter(each["verdict"] for each in results))
        print(f"{Path(answers).name}: {tally} in {time.perf_counter() - started:.1f} s")
    outcome = itemgetter("verdict", "generated_sql")
    changed = [(a, b) for a, b in zip(*runs, strict=True) if outcome(a) != outcome(b)]
    print("Changed:", dict(Counter(f"{a['verdict']} to {b['verdict']}" for a, b in changed)))
    print("Worse:", sum(RANK[b["verdict"]] < RANK[a["verdict"]] for a, b in changed))
    for then, now in changed if lists else ():
        print(f"\n{now['case_id']}: {then['verdict']} to {now['verdict']}. {now['question']}")
        print(f"  expected {now['expected_sql'][0]}")
        for sql, step in zip(now["queries"], now["steps"], strict=True):
            print(f"  {step['role']:6} {sql} -- {step['detail']}")


if __name__ == "__main__":
    spider = Path(sys.argv[1]).resolve()
    with fresh_home():
        conversations(spider)
        episodes(spider, "--list" in sys.argv)
