"""Runs the docs' own examples."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay.client import Client, GateFailed
from sqlassay.v1.products_pb2 import CreateDemoRequest
from sqlassay_server.catalog.products import check_settings
from sqlassay_server.formats.product_file import read_product
from sqlassay_tui.cli.commands import COMMANDS
from tests.fakes.openai import MODEL, FakeOpenAI
from tests.workbench import SHOP

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def shell(script, folder, home):
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "SQLASSAY_HOME": str(folder / home),
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
    }
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True
    )


def test_the_ci_workflow_blocks_a_regression_on_a_fresh_machine(tmp_path, shop):
    (tmp_path / "shop.yaml").write_text(
        f"name: shop\ndatabase: {shop}\nagents: {{mine: {{kind: answers, path: answers.csv}}}}"
    )
    cases = "".join(f"c{n},{n},SELECT {n}\n" for n in range(4))
    (tmp_path / "cases.csv").write_text(f"id,question,sql\n{cases}")
    # A person accepts c0 and c1. Without their labels the run would be under the gate's 0.7.
    answers = "id,sql\nc0,SELECT 8\nc1,SELECT 9\nc2,SELECT 2\nc3,SELECT 3\n"
    (tmp_path / "answers.csv").write_text(answers)
    at_the_desk = f"""trap 'sqlassay stop' EXIT
        sqlassay products apply shop.yaml; sqlassay cases import shop cases.csv; sqlassay run shop
        sqlassay label 1 c0 good; sqlassay label 1 c1 good
        {blocks("ci.md", "sh")[0]}"""
    assert shell(at_the_desk, tmp_path, "desk").returncode == 0
    workflow = YAML(typ="safe").load(blocks("ci.md", "yaml")[0])
    steps = {step.get("name"): step.get("run") for step in workflow["jobs"]["evaluate"]["steps"]}

    for status, text in enumerate([answers, answers.replace("SELECT 3", "SELECT 4")]):
        (tmp_path / "answers.csv").write_text(text)
        evaluated = shell(steps["Evaluate"], tmp_path, f"ci{status}")
        Client(tmp_path / f"ci{status}").backend.stop()
        assert evaluated.returncode == status, evaluated.stderr
    assert "Regressed against baseline.json: c3" in evaluated.stderr
    assert "<failure" in (tmp_path / "junit.xml").read_text()
    assert "c3" in (tmp_path / "summary.md").read_text()


def test_the_python_example(own_client, monkeypatch):
    own_client.products.CreateDemo(CreateDemoRequest())
    monkeypatch.setenv("SQLASSAY_HOME", str(own_client.backend.home.path))
    evaluating, _, starting = blocks("api.md", "python")[:3]
    exec(evaluating, names := {})
    assert names["frame"]["verdict"].to_list() == ["GOOD"]
    with pytest.raises(GateFailed) as failed:
        exec(evaluating.replace('"customer-count"', '"customer-count", "open-orders"'), {})
    assert f"GateFailed: {failed.value}\n" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    exec(starting, names)
    assert names["results"].height == 36


def assert_it_prints_what_it_shows(examples, folder):
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", examples, re.M)
    # Each command is given the status of the one before, as at a prompt.
    script = "".join(f'(exit $s); {{ {line}; }} 2>&1; s=$?; echo "<$s>"\n' for line, _ in steps)
    done = shell(f"set +e; s=0; trap 'sqlassay stop' EXIT\n{script}", folder, "home")
    printed = re.findall(r"(.*?)<(\d+)>\n", done.stdout, re.DOTALL)
    for (command, shown), (output, status) in zip(steps, printed, strict=True):
        pattern = re.escape(shown).replace("…\\\n", "…").replace("…", ".*")
        assert re.fullmatch(pattern, output, re.DOTALL), f"{command}\n{output}"
        assert int(status) == ("--baseline" in command), command


def test_the_guide_prints_what_it_shows(tmp_path):
    shutil.copytree(ROOT / "docs" / "examples" / "guide", tmp_path, dirs_exist_ok=True)
    assert_it_prints_what_it_shows("".join(blocks("guide.md", "console")), tmp_path)
    assert "When was the latest order?" in (tmp_path / "summary.md").read_text()


def test_the_readmes_first_screen_is_real_output(tmp_path):
    assert_it_prints_what_it_shows(blocks("../README.md", "console")[0], tmp_path)


def test_the_product_file_example():
    product = read_product(blocks("products.md", "yaml")[0].encode(), "shop.yaml", "/srv")
    check_settings(product)
    assert product.default_agent == "sql_query_agent"


def test_every_command_is_listed_and_every_link_leads_somewhere():
    listed = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`{name}" not in listed] == []
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []


def test_the_readmes_five_minutes(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript(SHOP)
    (tmp_path / "cases.csv").write_text(blocks("../README.md", "csv")[0])
    with FakeOpenAI(lambda request: "SELECT count(id) FROM orders", key=None) as model:
        script = blocks("../README.md", "sh")[1].replace(
            "shop.db", f"shop.db --model {MODEL} --base-url {model.base_url}"
        )
        done = shell(
            f"trap 'sqlassay stop' EXIT; export OPENAI_API_KEY=none\n{script}", tmp_path, "home"
        )
    assert done.returncode == 0, done.stderr
    assert "1 good, 0 bad, 1 to review" in (tmp_path / "report.html").read_text()
