import csv
import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from sqlassay.figures import tally
from tests.cli.conftest import COMMAND
from tests.workbench import Bench, numbered


def test_the_demo_shows_every_grade(sqlassay):
    run = sqlassay("demo", "--json")
    assert (run["status"], run["scores"]["doubted"]) == ("COMPLETED", 3)
    assert Counter(result["reason"] for result in run["results"]) == {
        "same_result": 17,
        "different_result": 7,
        "same_sql": 3,
        **dict.fromkeys(["error", "different_value", "no_expected_sql"], 2),
        **dict.fromkeys(["no_sql", "empty_result", "both_empty"], 1),
    }
    assert any(result["ruling"] for result in run["results"])
    assert any(result["repair"] for result in run["results"])
    (cause,) = run["shared_causes"]
    assert cause["case_ids"] == ["revenue-by-category", "best-sellers", "profit-by-category"]
    assert tally(run["scores"]) in sqlassay("demo").stdout
    shown = " ".join(sqlassay("runs", "show", run["id"]).stdout.split())
    assert "hotel-orders-2024 (turn 3 of 3) And the year before?" in shown
    assert "Doubted replies hotel-orders-by-channel" in shown
    assert "the app (»76«)" in sqlassay("runs", "show", run["id"], "hotel-orders-by-channel").stdout


def test_from_init_to_a_labelled_report(sqlassay, shop, tmp_path):
    sqlassay("init", "first", "--db", shop)
    sqlassay("products", "apply", "first.yaml")
    (tmp_path / "cases.csv").write_text(
        "id,question,sql\nids,Which?,SELECT id FROM orders\nbad,Oops,SELECT oops\n"
    )
    imported = sqlassay("cases", "import", "first", "cases.csv", "--json", status=1)
    assert (imported["added"], [row["row"] for row in imported["rejected"]]) == (1, [3])
    sqlassay("cases", "add", "first", "--id", "one", "--question", "One?", "--sql", "SELECT 1")
    edited = sqlassay("cases", "edit", "first", "one", "--sql", "SELECT 2", "--no-strict", "--json")
    assert (edited["question"], edited["policy"]) == ("One?", {"strict": False})
    change = ("cases", "edit", "first", "one", "--json")
    edited = sqlassay(*change, "--decimals", "0", "--as-of", "2024-12-31T12:00:00")
    assert (edited["policy"]["decimals"], edited["as_of"]) == (0, "2024-12-31T12:00:00")
    edited = sqlassay(*change, "--significant-digits", "6", "--as-of", "")
    assert (edited["policy"], edited["as_of"]) == ({"strict": False, "significant_digits": 6}, None)

    (tmp_path / "answers.csv").write_text("id,sql\nids,SELECT 1\none,SELECT 2\nstray,SELECT 3\n")
    assert "row 4 (stray)" in sqlassay("run", "first", "--answers", "answers.csv").stderr
    (listed,) = sqlassay("runs", "list", "first", "--json")
    assert "results" not in listed
    assert listed["scores"]["accuracy"] is None
    sqlassay("label", listed["number"], "ids", "bad", "--note", "one row only")
    assert sqlassay("runs", "show", listed["id"], "--json")["scores"]["accuracy"] == 0.5
    assert "one row only" in sqlassay("runs", "show", listed["id"], "ids").stdout
    sqlassay("runs", "export", listed["id"], "--output", "report.csv")
    with (tmp_path / "report.csv").open() as report:
        assert [row["verdict"] for row in csv.DictReader(report)] == ["BAD", "GOOD"]

    sqlassay("cases", "delete", "first", "ids")
    assert [case["id"] for case in sqlassay("cases", "list", "first", "--json")] == ["one"]
    sqlassay("products", "delete", "first", status=2)
    sqlassay("products", "delete", "first", "--yes")


def test_an_imports_json_has_its_deletions_and_notes(sqlassay, client, shop, tmp_path):
    bench = Bench(client, shop, numbered(2))
    (tmp_path / "c.yaml").write_text("- {id: c0, question: '0', sql: SELECT 0, must_pas: true}")
    summary = sqlassay("cases", "import", bench.id, "c.yaml", "--sync", "--json")
    assert (summary["updated"], summary["deleted"]) == (1, 1)
    assert "did you mean `must_pass`" in summary["notes"][0]


def test_init_offers_a_variable_for_a_password(sqlassay, tmp_path):
    done = sqlassay("init", "my-shop", "--db", "postgresql://ana:hunter2@127.0.0.1/x", status=2)
    assert "--db '${MY_SHOP_URL}'" in done.stderr
    assert "hunter2" not in done.stderr
    assert not list(tmp_path.iterdir())


def test_init_names_the_variable_that_holds_the_uri(sqlassay, shop):
    product = sqlassay("init", "named", "--db", shop, "--json", env={"NAMED_URL": shop})
    assert product["databases"] == {"default": "${NAMED_URL}"}


def test_init_does_not_take_a_folder_for_the_variable_that_holds_it(sqlassay, tmp_path):
    (tmp_path / "orders.csv").write_text("id\n1\n")
    product = sqlassay("init", "folder", "--db", tmp_path, "--json", env={"PWD": str(tmp_path)})
    assert product["databases"] == {"default": str(tmp_path)}


def test_check_exits_by_the_verdict(sqlassay, shop):
    assert (
        sqlassay("check", "--db", shop, "-- one\nSELECT 1", "SELECT 1.0", "--json")["grade"]
        == "GOOD"
    )
    strict = sqlassay(
        "check", "--db", shop, "SELECT 10001", "SELECT 10004", "--strict", "--json", status=1
    )
    assert strict["doubts"][0]["kind"] == "rounded_whole_numbers"


def test_an_active_run_and_an_outage_exit_3(sqlassay, client, shop, paced_agent):
    bench = Bench(client, shop, numbered(2), agents=paced_agent.settings)
    paced_agent.held.add("0")
    paced_agent.failing.add("0")
    run = sqlassay("run", bench.id, "--detach", "--json")
    assert run["id"] in sqlassay("run", bench.id, status=3).stderr
    assert run["id"] in sqlassay("--json", "status")["active_runs"]
    paced_agent.held.clear()
    assert "runs resume" in sqlassay("runs", "watch", run["id"], status=3).stderr
    paced_agent.failing.clear()
    assert sqlassay("runs", "resume", run["id"], "--json")["scores"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "absent"], "no product `absent`"),
        (["absent"], "no product `absent`"),
        (["runs", "show", "99999999999999999999"], "no run"),
        (["products", "apply", "absent.yaml"], "Cannot read absent.yaml"),
        (["check", "--db", "shop.db", "SELECT 1", "SELECT 1"], "sqlite:///"),
        (["init", "../up", "--db", "sqlite:///x"], "cannot name a product"),
        (["run", "p", "--agent", "v1", "--agent=v2"], "--agent is given twice"),
        (["run", "absent", "--agent", "v", "--agent", "v", "--note", "--agent"], "no product"),
        (["cases", "edit", "p", "c", "--strict", "--no-strict"], "--strict/--no-strict is given"),
        (["--token", "a", "status", "--token=b"], "--token is given twice"),
        (["cases", "export", "p", "a.csv", "--output", "b.csv"], "different files"),
        (["cases", "import", "p", "f", "--column", "sql=a", "--column", "sql=b"], "two different"),
    ],
)
def test_bad_input_exits_2_with_one_message(sqlassay, arguments, said):
    done = sqlassay(*arguments, status=2)
    assert said in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_users_text_stays_text(sqlassay, client, shop):
    question = "[/bold] \x1b[2J 東京"
    bench = Bench(client, shop, [{"question": question, "sql": ""}])
    assert "[/bold] \\x1b[2J 東京" in sqlassay("cases", "list", bench.id).stdout
    assert sqlassay("cases", "list", bench.id, "--json")[0]["question"] == question


def test_status_and_stop_start_nothing(sqlassay, tmp_path):
    home = {"SQLASSAY_HOME": str(tmp_path / "unused")}
    assert sqlassay("status", "--json", env=home)["running"] is False
    sqlassay("stop", env=home)
    assert not (tmp_path / "unused").exists()


def test_a_headless_command_loads_nothing_heavy(sqlassay):
    done = sqlassay("products", "list", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "grpc" in loaded
    assert not loaded & {"textual", "sqlassay_server", "polars", "pyarrow", "sqlglot", "openai"}


def test_a_dash_is_stdout(sqlassay, client, shop, tmp_path):
    bench = Bench(client, shop, numbered(1))
    done = sqlassay("cases", "export", bench.id, "--output", "-")
    assert (done.stdout, list(tmp_path.iterdir())) == ("id,question,sql\nc0,0,SELECT 0 + 0\n", [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_behind_stdout_is_not_a_failed_check(tmp_path, unbuffered):
    env = os.environ | {"SQLASSAY_HOME": str(tmp_path), "PYTHONUNBUFFERED": unbuffered}
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([COMMAND, "status"], stdout=full, stderr=subprocess.PIPE, env=env)
    assert (done.returncode, done.stderr.count(b"\n")) == (3, 1)
    assert b"No space left" in done.stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_not_a_failed_check(tmp_path, unbuffered):
    env = os.environ | {"SQLASSAY_HOME": str(tmp_path), "PYTHONUNBUFFERED": unbuffered}
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        done = subprocess.run([COMMAND, "status"], stdout=pipe, stderr=subprocess.PIPE, env=env)
    assert (done.returncode, done.stderr) == (3, b"")
