import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, MissingDriver
from sqlassay_server.warehouses import dialect_of, open_warehouse, resolve_uri
from tests.warehouses.results import rows

file_engines = pytest.mark.parametrize("scheme", ["sqlite", "duckdb"])


@pytest.mark.parametrize(
    ("uri", "resolved", "dialect"),
    [
        ("sqlite:///data/a.db", "sqlite:////base/data/a.db", "sqlite"),
        ("sqlite:////abs/a.db", "sqlite:////abs/a.db", "sqlite"),
        ("DuckDB:///a b#?%20.duckdb", "duckdb:////base/a b#?%20.duckdb", "duckdb"),
        ("duckdb:///~/a.duckdb", f"duckdb:///{Path.home()}/a.duckdb", "duckdb"),
        ("postgres://u@h/d?sslmode=require", "postgres://u@h/d?sslmode=require", "postgres"),
        (" data/a b.sqlite ", "sqlite:////base/data/a b.sqlite", "sqlite"),
        ("~/a.DuckDB", f"duckdb:///{Path.home()}/a.DuckDB", "duckdb"),
        ("postgresql:///d", "postgresql:///d", "postgres"),
    ],
)
def test_a_uri_is_resolved_once_and_for_all(uri, resolved, dialect):
    assert resolve_uri(uri, "/base") == resolved == resolve_uri(resolved, "/elsewhere")
    assert dialect_of(resolved) == dialect


@pytest.mark.parametrize(
    "uri",
    [
        "shop",
        "",
        "u:hunter2@h/d.db",
        "host=h password=hunter2",
        "hunter2" * 1000,
        "oracle://u:hunter2@h/d",
        "u:hunter2@h/d",
        "sqlite://a.db",
        "duckdb:///:memory:",
    ],
)
def test_a_bad_uri_gets_the_remedy_and_no_echo(uri):
    with pytest.raises(InvalidInput, match=r"Write \w+:///") as raised:
        resolve_uri(uri, "/base")
    assert "hunter2" not in str(raised.value)


def test_the_uri_helpers_load_no_driver():
    code = (
        "import sys, sqlassay_server.warehouses as w; w.resolve_uri('duckdb:///a', '/');"
        "print({'pyarrow', 'duckdb', 'adbc_driver_manager', 'sqlglot'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@file_engines
def test_a_path_may_hold_any_character(scheme, shop_on, tmp_path):
    name = "it's a #1 ?mode=rw %20.db"
    shutil.copy(shop_on(scheme).removeprefix(f"{scheme}:///"), tmp_path / name)
    with open_warehouse(resolve_uri(f"{scheme}:///{name}", tmp_path)) as warehouse:
        assert rows(warehouse, "SELECT count(*) FROM orders") == [(3,)]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@file_engines
@pytest.mark.parametrize("name", ["a: b@c", "shop.db", "shop.duckdb"])
def test_what_a_file_holds_decides_the_engine_of_a_bare_path(scheme, name, shop_on, tmp_path):
    shutil.copy(shop_on(scheme).removeprefix(f"{scheme}:///"), tmp_path / name)
    assert resolve_uri(name, tmp_path) == f"{scheme}:///{tmp_path}/{name}"


def test_a_bare_path_is_a_folder_or_says_what_is_wrong(tmp_path):
    (tmp_path / "orders.csv").write_text("id\n1\n")
    assert resolve_uri(".", tmp_path) == f"files:///{tmp_path}"
    for typed, said in [
        ("orders.csv", "give the folder"),
        ("exports/", f"no file or folder to read at {tmp_path}/exports"),
        ("gone.sqlite", f"no database file at {tmp_path}/gone.sqlite"),
    ]:
        with pytest.raises(InvalidInput, match=said):
            open_warehouse(resolve_uri(typed, tmp_path))


@file_engines
def test_a_missing_file_is_not_created(scheme, tmp_path):
    with pytest.raises(InvalidInput, match="no database file"):
        open_warehouse(f"{scheme}:///{tmp_path}/gone.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("scheme", "other"), [("sqlite", "duckdb"), ("duckdb", "sqlite")])
def test_a_file_of_another_kind_is_bad_input(scheme, other, shop_on, tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n1,2\n")
    for uri in (f"{scheme}:///{tmp_path}/a.csv", shop_on(other).replace(other, scheme, 1)):
        with pytest.raises(InvalidInput, match=r"is not a \w+ database"):
            open_warehouse(uri)


def test_one_database_can_be_open_twice(warehouse, shop_on, engine):
    with open_warehouse(shop_on(engine)) as second:
        assert rows(second, "SELECT 1") == [(1,)]
    assert rows(warehouse, "SELECT 2") == [(2,)]


def test_a_locked_sqlite_file_is_an_outage_until_it_is_free(make_database):
    uri = make_database("sqlite", "CREATE TABLE t (a)")
    writer = sqlite3.connect(uri.removeprefix("sqlite:///"))
    with open_warehouse(uri) as warehouse, closing(writer):
        writer.execute("BEGIN EXCLUSIVE")
        with pytest.raises(DatabaseUnreachable, match="locked"):
            rows(warehouse, "SELECT * FROM t", seconds=0.1)
        writer.rollback()
        assert rows(warehouse, "SELECT * FROM t") == []


def test_a_duckdb_file_is_let_go_on_close_and_a_writers_lock_is_an_outage(make_database):
    uri = make_database("duckdb", "CREATE TABLE t (a INT)")
    open_warehouse(uri).close()
    code = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", code, uri.removeprefix("duckdb:///")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"\n"
        with pytest.raises(DatabaseUnreachable, match="locked by a program"):
            open_warehouse(uri)


@file_engines
def test_a_damaged_file_is_not_the_querys_fault(scheme, make_database):
    uri = make_database(
        scheme,
        "CREATE TABLE t AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r "
        "WHERE n < 300) SELECT random() AS a FROM r, r AS s",
    )
    path = Path(uri.removeprefix(f"{scheme}:///"))
    with open_warehouse(uri) as warehouse:
        with path.open("r+b") as file:
            file.seek(16_384)
            file.write(b"\xff" * (path.stat().st_size - 16_384))
        with pytest.raises(DatabaseUnreachable):
            rows(warehouse, "SELECT * FROM t")


@pytest.mark.parametrize(
    ("password", "error"),
    [("hunter2hunter2", DatabaseUnreachable), ("hunter2%zz", InvalidInput)],
)
def test_a_failed_connection_is_one_line_without_the_password(password, error):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(error) as raised:
            open_warehouse(
                f"postgresql://u:{password}@127.0.0.1:{not_listening.getsockname()[1]}/d"
            )
    assert "hunter2" not in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_missing_driver_gets_its_install_line(monkeypatch, shop_on):
    monkeypatch.delitem(sys.modules, "sqlassay_server.warehouses.duckdb", raising=False)
    monkeypatch.setitem(sys.modules, "adbc_driver_duckdb", None)
    with pytest.raises(MissingDriver, match=" 'duckdb>="):
        open_warehouse(shop_on("duckdb"))
