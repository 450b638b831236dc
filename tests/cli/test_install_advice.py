import re
import sys
from pathlib import Path

import pytest

from sqlassay_server.model import installing

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("folder", "files", "has_pip", "line"),
    [
        ("me/venvs/sqlassay", {"pipx_metadata.json": "{}"}, True, "pipx inject sqlassay"),
        (
            "opt/venvs/sqlassay2",
            {"pipx_metadata.json": "{}"},
            False,
            "env PIPX_HOME=@/opt pipx inject sqlassay2",
        ),
        ("tool", {"pyvenv.cfg": "uv = 0.14\n"}, False, "uv pip install --python @/tool/bin/python"),
        ("my env", {"pyvenv.cfg": ""}, True, "'@/my env/bin/python' -m pip install"),
        ("bare", {"pyvenv.cfg": ""}, False, "pip --python @/bare/bin/python install"),
    ],
)
def test_the_line_fits_the_install(monkeypatch, tmp_path, folder, files, has_pip, line):
    (environment := tmp_path / folder).mkdir(parents=True)
    for name, text in files.items():
        (environment / name).write_text(text)
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    monkeypatch.setattr(sys, "prefix", str(environment))
    monkeypatch.setattr(sys, "executable", str(environment / "bin" / "python"))
    monkeypatch.setattr(installing, "find_spec", lambda name: has_pip)
    advice = installing.install_advice("mcp", "other").replace(str(tmp_path), "@")
    assert re.search(rf"`{re.escape(line)} 'mcp>=[\d.]+' other`", advice)


def test_nothing_sends_people_to_an_index_for_sqlassay():
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("server/**/*.py")]
    from_an_index = re.compile(r"""(pipx?|tool) install ['"]?sqlassay(?!(\[[\w,]+\])? @ )""")
    assert [file for file in files if from_an_index.search(file.read_text())] == []
