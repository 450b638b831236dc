import pytest

from sqlassay_server.model.errors import AgentMisconfigured
from tests.agents.asking import ask, context_with, said


def shell(script, **more):
    return {"kind": "command", "command": ["sh", "-c", script], "retries": 0, **more}


@pytest.mark.parametrize(
    ("script", "sql", "reply"),
    [
        ("echo 'SELECT 1'", "SELECT 1", "SELECT 1"),
        ("""printf '{\\n "sql": "SELECT 1"\\n}'""", "SELECT 1", "SELECT 1"),
        ("""echo loading; echo '{"sql": "SELECT 1"}'""", "SELECT 1", "SELECT 1"),
        ("""printf 'up\\n{\\n "sql": "SELECT 1"\\n}'""", "SELECT 1", "SELECT 1"),
        ("""echo '{"sql": "SELECT 1"}'; echo Done.""", "SELECT 1", "SELECT 1"),
        ("""echo '{"sql": "SELECT 1"}'; echo '{"message": "Done."}'""", "SELECT 1", "SELECT 1"),
        (
            """echo '{"sql": "SELECT 1"}'; echo '{"error": "no cache"}'""",
            "SELECT 1",
            "SELECT 1",
        ),
        ("""echo '{"sql": "SELECT 0"}'; echo 'SELECT 1'""", "SELECT 1", "SELECT 1"),
        ("echo Error: timed out; echo select 1", "select 1", "Error: timed out\nselect 1"),
        ("echo Error: I cannot answer.", "", "Error: I cannot answer."),
        ("echo Error tracking is not here.", "", "Error tracking is not here."),
        ("echo OperationalError: no such table", "", "OperationalError: no such table"),
        ("(sleep 0.05; echo SELECT 1) &", "SELECT 1", "SELECT 1"),
        ("echo '[INFO] up'; echo 'SELECT 1'", "SELECT 1", "[INFO] up\nSELECT 1"),
        ("printf 'SELECT \\377'", "SELECT \ufffd", "SELECT \ufffd"),
        ("echo No such data.", "", "No such data."),
        ("true", "", ""),
    ],
)
async def test_what_it_prints_is_its_answer(script, sql, reply):
    answer = await ask(shell(script))
    assert (answer.failure, answer.sql, answer.reply) == (None, sql, reply)


@pytest.mark.parametrize(
    ("script", "failure"),
    [
        ("echo 'SELECT 1'; echo no quota >&2; exit 3", "exit status 3: no quota"),
        ("echo 'SELECT 1'; kill -9 $$", "signal 9"),
        ("""echo '{"sql": "SELECT'""", "Malformed JSON"),
        ("""echo loading; echo '{"sql": "SELECT a FROM t'""", "Malformed JSON"),
        ("echo '<html>502</html>'", "web page"),
        ("echo 'openai.APIError: no quota for SELECT a FROM t'", "no quota"),
        ("python -c '1 / 0' | cat", "Crashed: ZeroDivisionError"),
        ("""echo '{"error": "model is down"}'; echo '{"message": "Bye."}'""", "model is down"),
        ("yes", "cut off"),
    ],
)
async def test_a_malfunction_is_no_answer(script, failure):
    answer = await ask(shell(script))
    assert failure in answer.failure and not answer.sql


async def test_it_runs_in_the_products_folder_with_the_callers_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKEND_ONLY", "leaked")
    (tmp_path / "bin").mkdir()
    (tmp_path / "table").write_text("orders")
    script = tmp_path / "bin" / "my-agent"
    script.write_text('#!/bin/sh\necho "SELECT $A, $B$BACKEND_ONLY FROM $(cat table)"')
    script.chmod(0o755)
    variables = {"A": "1", "PATH": f"{tmp_path}/bin:/usr/bin:/bin"}
    context = context_with(variables, directory=str(tmp_path))
    for command in ("my-agent", "bin/my-agent"):
        settings = {"kind": "command", "command": command, "env": {"B": "${A}0"}}
        assert (await ask(settings, context=context)).sql == "SELECT 1, 10 FROM orders"


async def test_a_script_that_cannot_start_stops_the_run(tmp_path):
    (tmp_path / "agent").write_text("#!/no/such/interpreter")
    (tmp_path / "agent").chmod(0o755)
    with pytest.raises(AgentMisconfigured, match="#! line"):
        await ask({"kind": "command", "command": [str(tmp_path / "agent")]})


async def test_the_end_of_stderr_is_kept_without_secrets():
    answer = await ask(shell("seq 200000 >&2; echo key $OPENAI_API_KEY >&2; echo SELECT 1"))
    assert answer.sql == "SELECT 1"
    assert said(answer, "stderr").endswith("200000\nkey [secret]\n")
    assert len(said(answer, "stderr")) < 40_000


async def test_a_long_question_that_is_never_read_does_no_harm():
    assert (await ask(shell("echo SELECT 1"), "why " * 100_000)).sql == "SELECT 1"


async def test_the_deadline_ends_it():
    answer = await ask(shell("echo SELECT 1; sleep 600", timeout=0.1))
    assert answer.failure.startswith("Timed out") and not answer.sql
