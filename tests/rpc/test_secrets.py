"""What an agent or a judge echoes of a secret reaches no file and no export."""

import base64
import html
import io
import json
import zipfile
from urllib.parse import quote_plus

from tests.fakes.openai import FakeOpenAI, judged
from tests.fakes.server import FakeServer, Response
from tests.workbench import Bench, numbered, status_of

PASSWORD, TOKEN = "Xv9/Kq2+Lm7?", 'Rb4Zs8"Wd1\\Yh6<Nc3V&Tg5P'
FORMATS = ("json", "csv", "html", "markdown", "junit", "xlsx")


def echo_of(request):
    headers = {name: request.headers[name] for name in ("Authorization", "X-Token")}
    once = json.dumps(headers)
    forms = [json.dumps(once), repr(headers), html.escape(once), quote_plus(once), TOKEN[:15]]
    return " ".join([once, *forms])


def opened(export):
    if not zipfile.is_zipfile(io.BytesIO(export)):
        return export
    with zipfile.ZipFile(io.BytesIO(export)) as workbook:
        return b"".join(map(workbook.read, workbook.namelist()))


def test_no_form_of_a_secret_reaches_the_store_the_log_or_an_export(client, shop, monkeypatch):
    monkeypatch.setenv("PW", quote_plus(PASSWORD))
    monkeypatch.setenv("MY_TOKEN", TOKEN)

    def answer(request):
        if request.json["question"] == "0":
            return Response(echo_of(request), 500)
        return {"sql": f"SELECT 9 -- {request.headers['Authorization']}", "reply": echo_of(request)}

    with (
        FakeServer(answer) as agent,
        FakeOpenAI(lambda request: judged("BAD", echo_of(request)), key=None) as judge,
    ):
        shared = {"headers": {"X-Token": "${MY_TOKEN}"}, "retries": 0}
        url, base_url = (x.replace("//", "//ana:${PW}@") for x in (agent.url, judge.base_url))
        agents = {"mine": {"kind": "http", "url": url, **shared}}
        settings = judge.settings(base_url=base_url, **shared)
        bench = Bench(client, shop, numbered(2), agents=agents, judge=settings)
        runs = [bench.run()]
        agent.reply = lambda request: Response(echo_of(request), 401)
        runs.append(bench.run())
    assert [status_of(run) for run in runs] == ["COMPLETED", "ERROR"]
    assert "Basic [secret]" in runs[1].status_detail
    assert "Basic [secret]" in bench.results(runs[0])["c1"]["judgement"]["reasoning"]
    places = {
        path.name: path.read_bytes()
        for path in client.backend.home.path.iterdir()
        if path.is_file()
    }
    for run in runs:
        for name in FORMATS:
            export = b"".join(client.export_run(run, name, with_rows=True))
            places[f"{run.number}.{name}"] = opened(export)
    basic = base64.b64encode(f"ana:{PASSWORD}".encode()).decode()
    for sign in (basic[6:14], "Rb4Zs8", "Nc3V"):
        assert [name for name, content in places.items() if sign.encode() in content] == []


def test_a_value_that_the_expected_sql_holds_too_stays_in_the_answer(client, shop, monkeypatch):
    monkeypatch.setenv("TENANT_KEY", tenant := "7f3a9c1e-55b2-4d08-9a41")
    with FakeServer({"sql": f"SELECT '{tenant}' AS tenant"}) as agent:
        cases = [{"id": "a", "question": "Whose?", "sql": f"SELECT '{tenant}'"}]
        bench = Bench(client, shop, cases, agents={"mine": {"kind": "http", "url": agent.url}})
        assert bench.run().scores.good == 1
