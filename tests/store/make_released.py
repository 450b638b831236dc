"""Makes a small store with this release, and records what the API says of it.

python -m tests.store.make_released
"""

import json
import lzma
import os
import sqlite3
import tempfile
from contextlib import closing
from itertools import chain
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from sqlassay import __version__
from sqlassay.client import Client
from sqlassay.names import case_name, product_id
from sqlassay.v1 import (
    admin_pb2,
    audit_pb2,
    cases_pb2,
    drafts_pb2,
    rankings_pb2,
    results_pb2,
    runs_pb2,
    trials_pb2,
)
from sqlassay_server.model.packed import from_ipc
from tests.fakes.openai import FakeOpenAI, judged
from tests.workbench import SHOP, Bench, csv_file

FOLDER = Path(__file__).with_name("released")
CASES = [
    {
        "id": "count",
        "question": "How many?",
        "sql": "SELECT count(*) FROM orders",
        "must_pass": "yes",
    },
    {
        "id": "who",
        "question": "Who?",
        "sql": "SELECT customer FROM orders; SELECT 1",
        "tags": "a, b",
    },
    {"id": "top", "question": "Top?", "sql": "SELECT max(amount) FROM orders", "group": "g"},
    {
        "id": "none",
        "question": "None?",
        "sql": "SELECT id FROM orders WHERE id < 0",
        "strict": "yes",
    },
    {"id": "gone", "question": "Größe?", "sql": "", "context": "Context.", "rubric": "Rubric."},
]
ACME = "SELECT count(*) FROM orders WHERE customer = 'acme'"
ANSWERS = {
    "count": "SELECT max(id) FROM orders",
    "who": "SELECT DISTINCT o.customer FROM orders o",
    "top": "SELECT oops",
    "none": "",
    "gone": "SELECT 1",
}


def everything(client):
    """All that the API tells of a store, as plain data."""
    tokens = client.admin.ListTokens(admin_pb2.ListTokensRequest())
    told = {"tokens": MessageToDict(tokens)}
    for product in client.list_products():
        name = product_id(product.name)
        messages = [product, *client.list_cases(name, with_recent_verdicts=True)]
        messages += client.list_cases(name, drafts=True)
        runs = list(client.list_runs(name))
        for run in chain(runs, *map(client.list_follow_ups, runs)):
            messages.append(run)
            for result in client.list_results(run):
                told[result.name] = _about_result(client, result.name)
        told |= {message.name: MessageToDict(message) for message in messages}
    return told


def _about_result(client, name):
    results = client.results
    comparison = results.GetComparison(results_pb2.GetComparisonRequest(result=name))
    pages = (comparison.generated.arrow_ipc, comparison.expected.arrow_ipc)
    return {
        "result": MessageToDict(results.GetResult(results_pb2.GetResultRequest(name=name))),
        "labels": MessageToDict(results.ListLabels(results_pb2.ListLabelsRequest(parent=name))),
        "tables": [from_ipc(page).to_pylist() for page in pages if page],
    }


def make_shop(folder):
    with closing(sqlite3.connect(folder / "shop.db")) as connection:
        connection.executescript(SHOP)
    os.environ["SHOP_URL"] = f"sqlite:///{folder / 'shop.db'}"


def _fill(client):
    with FakeOpenAI(judged("BAD", "Rows are missing.", "wrong_columns"), key=None) as model:
        os.environ["MODEL_URL"] = model.base_url
        settings = model.settings(base_url="${MODEL_URL}", api_key_env=None)
        bench = Bench(client, "${SHOP_URL}", CASES, judge=settings, keep_tables_days=10**6)
        first = bench.run(ANSWERS, counter_examples=True, note="first")
        for verdict in ("BAD", None, "GOOD"):
            bench.label(first, "who", verdict, "a note")
        client.runs.PinBaseline(runs_pb2.PinBaselineRequest(name=first.name))
        bench.run(ANSWERS, repeat=2, gate=runs_pb2.Gate(fail_under=0.9, baseline_run="pinned"))
        _add_later_features(client, bench, model, settings)
    list(client.audit.AuditCases(audit_pb2.AuditCasesRequest(parent=bench.name)))
    client.cases.DeleteCase(cases_pb2.DeleteCaseRequest(name=case_name(bench.id, "gone")))
    token = admin_pb2.Token(user="ci", role=admin_pb2.ROLE_VIEWER, products=[bench.id])
    client.admin.CreateToken(admin_pb2.CreateTokenRequest(token=token))


def _add_later_features(client, bench, model, settings):
    """A conversation, a ruling, a repair, a ranking, a trial and a draft."""
    turn = {"id": "acme", "question": "And acme?", "sql": ACME, "follows": "count"}
    share = {"id": "share", "question": "What share is acme's?", "sql": "SELECT 2.0 / 3"}
    assert not bench.import_cases([turn, share]).rejected
    answers = ANSWERS | {"acme": "SELECT count(*) FROM orders", "share": "SELECT '66.67%'"}
    files = [
        csv_file([{"id": id, "sql": sql} for id, sql in each.items()], f"{name}.csv")
        for name, each in {"old": answers, "new": answers | {"acme": ACME}}.items()
    ]
    ranking = rankings_pb2.RankAgentsRequest(parent=bench.name, answers=files)
    client.explain_run(next(iter(list(client.rankings.RankAgents(ranking)))).run)
    bench.apply(agents={"model": settings}, judge=None)
    model.reply = "SELECT 3"
    asked = bench.run(case_ids=["count", "top"])
    trial = trials_pb2.TryInstructionRequest(name=asked.name, instruction="Use max for a top.")
    list(client.trials.TryInstruction(trial))
    saved = b"-- What was spent?\nSELECT sum(amount) FROM orders"
    draft = drafts_pb2.DraftCasesRequest(
        parent=bench.name, without_model=True, filename="spent.sql", chunk=saved
    )
    list(client.drafts.DraftCases(iter([draft])))
    assert list(client.list_cases(bench.id, drafts=True))


if __name__ == "__main__":
    os.environ["LOGNAME"] = "owner"
    with tempfile.TemporaryDirectory() as home, Client(home) as client:
        make_shop(Path(home))
        _fill(client)
        told = everything(client)
        store = b"".join(
            each.chunk for each in client.admin.BackupStore(admin_pb2.BackupStoreRequest())
        )
        client.backend.stop()
    # A run names its database. A path of the same length leaves the store's pages valid.
    nowhere = "/data/".ljust(len(home), "x")
    store = store.replace(home.encode(), nowhere.encode())
    (FOLDER / f"{__version__}.db.xz").write_bytes(lzma.compress(store))
    told = json.dumps(told, sort_keys=True).replace(home, nowhere)
    (FOLDER / f"{__version__}.json").write_text(f"{told}\n")
