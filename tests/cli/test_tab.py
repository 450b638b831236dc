"""What a Tab offers, asked for as Typer's scripts ask."""

import socket

import pytest
import typer

from sqlassay.v1.admin_pb2 import BackupStoreRequest
from sqlassay_tui.cli import completion
from sqlassay_tui.cli.commands import answer_tab, command_tree
from tests.workbench import Bench, numbered


@pytest.fixture(scope="module")
def known(client, shop):
    agents = {"mine": {"kind": "command", "command": ["true"]}}
    odd = {"id": "$(touch x) y", "question": "odd", "sql": "SELECT 1"}
    bench = Bench(client, shop, [*numbered(2), odd], agents=agents)
    return {"P": bench.id, "R": str(bench.run({"c0": "SELECT 0"}).number)}


@pytest.fixture
def tab(client, monkeypatch, capsys):
    monkeypatch.setenv("SQLASSAY_HOME", str(client.backend.home.path))
    monkeypatch.setattr(completion, "_PATIENCE_SECONDS", 40)

    def press(line):
        words = ["sqlassay", *line.split(" ")]
        for name, value in bash_variables(words).items():
            monkeypatch.setenv(name, value)
        with pytest.raises(SystemExit):
            answer_tab()
        said = capsys.readouterr()
        assert not said.err
        return said.out.split()

    return press


def bash_variables(words):
    cursor = {"COMP_WORDS": "\n".join(words), "COMP_CWORD": str(len(words) - 1)}
    return {"_SQLASSAY_COMPLETE": "complete_bash", **cursor}


@pytest.mark.parametrize("served", [False, True])
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("{P}", "{P}"),
        ("cases import {P}", "{P}"),
        ("run {P} --agent ", "mine"),
        ("run {P} --agent = m", "mine"),
        ("agents try {P} why --database ", "default"),
        ("cases show {P} ", "c0 c1"),
        ("runs list {P} --follow-ups-of ", "{R}"),
        ("runs regrade {R} --case ", "c0 c1"),
        ("label {R} ", "good bad clear c0 c1"),
    ],
)
def test_names_are_offered(tab, known, client, monkeypatch, tmp_path, served, line, offered):
    if served:
        monkeypatch.setenv("SQLASSAY_HOME", str(tmp_path))
        monkeypatch.setenv("SQLASSAY_SERVER", client.backend.home.address)
    assert tab(line.format(**known)) == offered.format(**known).split()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("conf", "conformance"),
        ("runs sh", "show"),
        ("--json runs sh", "show"),
        ("run shop --tls-ca", "--tls-ca"),
        ("--token t run shop --history e", "expected"),
        ("check --db sqlite : ///a --row-order ", "ignore require"),
        # Nothing, so that the shell offers files.
        ("cases import shop c", ""),
    ],
)
def test_commands_options_and_choices_are_offered(tab, line, offered):
    assert tab(line) == offered.split()


def test_a_tab_starts_no_backend(tab, sqlassay, known, client, monkeypatch, tmp_path):
    with (tmp_path / "sqlassay.db").open("wb") as copy:
        copy.writelines(each.chunk for each in client.admin.BackupStore(BackupStoreRequest()))
    variables = bash_variables(["sqlassay", "run", known["P"][:-1]])
    done = sqlassay(env=variables | {"SQLASSAY_HOME": str(tmp_path)})
    assert (done.stdout.split(), done.stderr) == ([known["P"]], "")
    assert [file.name for file in tmp_path.iterdir()] == ["sqlassay.db"]
    monkeypatch.setenv("SQLASSAY_HOME", str(tmp_path / "new"))
    assert tab("run ") == []
    assert not (tmp_path / "new").exists()


def test_a_server_that_does_not_answer_is_given_up_on(tab, monkeypatch):
    monkeypatch.setattr(completion, "_PATIENCE_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert tab(f"--server 127.0.0.1 : {silent.getsockname()[1]} run ") == []


def test_every_product_run_and_case_of_a_command_is_completed():
    def parameters(command):
        yield from ((command.name, each) for each in command.params)
        for below in getattr(command, "commands", {}).values():
            yield from parameters(below)

    uncompleted = [
        (name, each.name)
        for name, each in parameters(typer.main.get_command(command_tree("")))
        if (each.metavar or "").strip("[].") in ("PRODUCT", "RUN", "CASE")
        and not each._custom_shell_complete
    ]
    assert uncompleted == [], "Give each an `autocompletion` from cli/completion.py."
