import pickle
import re
import shutil
import subprocess
import sys

import adbc_driver_sqlite
import pytest
from adbc_driver_postgresql import dbapi

from sqlassay_server.model.errors import (
    DatabaseUnreachable,
    InvalidInput,
    InvalidSql,
    MissingDriver,
)
from sqlassay_server.warehouses import adbc, is_driver_variable, open_warehouse
from tests.conftest import run_on_postgres
from tests.warehouses.results import rows

KEYS = """
CREATE TABLE customers (id INTEGER PRIMARY KEY);
CREATE TABLE "order" (id INTEGER PRIMARY KEY, customer INTEGER REFERENCES customers (id));
"""


def by_name(uri):
    if uri.startswith("sqlite"):
        return f"adbc://sqlite?dialect=sqlite&uri={uri.removeprefix('sqlite:///')}"
    return f"adbc://postgresql?dialect=postgres&uri={uri}"


@pytest.mark.parametrize("name", ["sqlite", "postgresql"])
def test_the_schema_has_keys_and_names_that_a_query_can_use(make_database, name):
    with open_warehouse(by_name(make_database(name, KEYS))) as warehouse:
        orders, customers = warehouse.schema().tables
        assert (orders.name, customers.name) == ('"order"', "customers")
        described = [(c.name, c.primary_key, c.references) for c in orders.columns]
        assert described == [("id", True, None), ("customer", False, ("customers", "id"))]
        assert rows(warehouse, f"SELECT * FROM {orders.name}") == []


def test_a_driver_is_found_by_its_manifest(shop_on, tmp_path, monkeypatch):
    library = adbc_driver_sqlite._driver_path()
    (tmp_path / "acme.toml").write_text(f"manifest_version = 1\n[Driver]\nshared = '{library}'\n")
    monkeypatch.setenv("ADBC_DRIVER_PATH", str(tmp_path))
    with open_warehouse(by_name(shop_on("sqlite")).replace("//sqlite", "//acme")) as warehouse:
        assert rows(warehouse, "SELECT count(*) FROM orders") == [(3,)]


def test_duckdb_by_name_reads_no_file(tmp_path):
    (tmp_path / "a.csv").write_text("n\n1\n")
    with open_warehouse("adbc://duckdb?dialect=duckdb") as warehouse:
        assert rows(warehouse, "SELECT 1") == [(1,)]
        with pytest.raises(InvalidSql, match="Permission"):
            rows(warehouse, f"FROM '{tmp_path}/a.csv'")


def test_a_function_that_writes_and_a_lost_session(make_database):
    writes = "CREATE FUNCTION f() RETURNS int AS 'INSERT INTO customers VALUES (1) RETURNING 1'"
    uri = make_database("postgresql", f"{KEYS} {writes} LANGUAGE sql")
    with open_warehouse(by_name(uri)) as warehouse:
        with pytest.raises(InvalidSql, match="read-only transaction"):
            rows(warehouse, "SELECT f()")
        [(pid,)] = rows(warehouse, "SELECT pg_backend_pid()")
        run_on_postgres(uri, f"SELECT pg_terminate_backend({pid}, 5000)")
        with pytest.raises(DatabaseUnreachable):
            rows(warehouse, "SELECT count(*) FROM customers")
        assert rows(warehouse, "SELECT count(*) FROM customers") == [(0,)]


def test_postgres_by_name_has_the_databases_zone_or_the_products(make_database):
    uri = make_database("postgresql", KEYS)
    hour = "SELECT extract(hour FROM TIMESTAMPTZ '2024-07-01 12:00:00+00')::int"
    for own, wanted, zone, shown in [
        ("America/New_York", "", "America/New_York", 8),
        ("America/New_York", "Asia/Tokyo", "Asia/Tokyo", 21),
        # To PostgreSQL, that is three hours west.
        ("UTC+3", "", "-03:00", 9),
    ]:
        run_on_postgres(uri, f"ALTER DATABASE {uri.rpartition('/')[2]} SET timezone = '{own}'")
        with open_warehouse(by_name(uri), wanted) as warehouse:
            assert (warehouse.time_zone, rows(warehouse, hour)) == (zone, [(shown,)])


def test_postgres_by_name_sets_nothing_that_a_pooler_would_hand_on(shop_on):
    changed = "SELECT name::text FROM pg_settings WHERE source = 'session'"
    with open_warehouse(by_name(shop_on("postgresql")), "Asia/Tokyo") as warehouse:
        assert ("TimeZone",) in rows(warehouse, changed)
        with pytest.raises(InvalidSql):
            rows(warehouse, "SELECT 1 / 0")
        assert adbc.rows_of(warehouse._connection, changed) == []


def test_postgres_by_name_takes_anothers_lock_for_an_outage(shop_on):
    uri = shop_on("postgresql")
    with dbapi.connect(uri) as writer, open_warehouse(by_name(uri)) as warehouse:
        with writer.cursor() as cursor:
            cursor.execute("LOCK TABLE orders")
        with pytest.raises(DatabaseUnreachable, match="lock timeout"):
            rows(warehouse, "SELECT * FROM orders", seconds=1)


@pytest.mark.parametrize(
    ("uri", "module", "line"),
    [
        ("snowflake://u:p@a/d", "adbc_driver_snowflake", " 'adbc-driver-snowflake>="),
        ("bigquery://p/d", "google.api_core.exceptions", " 'google-cloud-bigquery>="),
        ("databricks://token:t@h/p", "databricks", " 'databricks-sql-connector>="),
        ("flightsql://h?dialect=duckdb", "adbc_driver_flightsql", " 'adbc-driver-flightsql>="),
    ],
)
def test_a_missing_extra_is_answered_with_its_line(monkeypatch, uri, module, line):
    for engine in ("snowflake", "bigquery", "databricks", "flight_sql"):
        monkeypatch.delitem(sys.modules, f"sqlassay_server.warehouses.{engine}", raising=False)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingDriver, match=line):
        open_warehouse(uri)


def test_a_missing_driver_is_answered_with_its_line():
    with pytest.raises(MissingDriver, match="dbc install absent"):
        open_warehouse("adbc://absent?dialect=trino")


@pytest.mark.parametrize("rest", ["/lib/a.so?", "a.so?", "sqlite?driver=/lib/a.so&", "?"])
def test_a_driver_is_a_name_and_never_a_path(rest):
    with pytest.raises(InvalidInput, match="not a path"):
        open_warehouse(f"adbc://{rest}dialect=sqlite")


def test_the_variables_that_drivers_read():
    read = ["PGPASSWORD", "GOOGLE_APPLICATION_CREDENTIALS", "ADBC_DRIVER_PATH", "https_proxy"]
    assert list(filter(is_driver_variable, [*read, "PATH", "OPENAI_API_KEY"])) == read


@pytest.fixture
def broken_driver(tmp_path, monkeypatch):
    """A real library that needs another, which is gone."""
    if not shutil.which("cc"):
        pytest.skip("It needs a C compiler")
    (tmp_path / "gone.c").write_text("int gone() { return 1; }")
    (tmp_path / "driver.c").write_text("int gone(); int AdbcDriverInit() { return gone(); }")
    for line in ("gone.c -o libgone.so", "driver.c -L. -lgone -o driver.so"):
        subprocess.run(["cc", "-shared", "-fPIC", *line.split()], cwd=tmp_path, check=True)
    (tmp_path / "libgone.so").unlink()
    monkeypatch.setenv("ADBC_DRIVER_PATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path / "driver.so"


def test_a_driver_that_fails_to_load_gives_the_cause(broken_driver):
    files = {
        "lacking.toml": f'[Driver]\nshared = "{broken_driver}"',
        "moved.toml": f'[Driver]\nshared = "{broken_driver}.1"',
        "foreign.toml": '[Driver.shared]\nwindows_amd64 = "a.dll"',
        "garbled.toml": "x = [",
        "adbc_driver_wheel.py": f"def driver_path(): return {str(broken_driver)!r}",
        "adbc_driver_eager.py": f"import ctypes; ctypes.CDLL({str(broken_driver)!r})",
    }
    for name, text in files.items():
        broken_driver.with_name(name).write_text(text)
    causes = {"moved": "driver.so.1", "foreign": "architecture", "garbled": "manifest"}
    for driver in (*causes, "lacking", "wheel", "eager"):
        cause = causes.get(driver, "Put libgone.so on")
        with pytest.raises(MissingDriver, match=f"installed, but fails to load: .*{cause}") as told:
            open_warehouse(f"adbc://{driver}?dialect=trino")
        # As it leaves the worker that loads drivers.
        arrived = pickle.loads(pickle.dumps(told.value))
        assert (str(arrived), arrived.reason) == (str(told.value), "MISSING_DRIVER")


def test_an_extra_that_fails_to_load_gives_the_cause(broken_driver, monkeypatch):
    package = broken_driver.with_name("adbc_driver_snowflake.py")
    package.write_text(f"import ctypes; ctypes.CDLL({str(broken_driver)!r})")
    for module in ("sqlassay_server.warehouses.snowflake", "adbc_driver_snowflake"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(MissingDriver, match=r"snowflake is installed, but .* libgone\.so: cannot"):
        open_warehouse("snowflake://u:p@a/d")
    package.write_text("import a_dependency_that_is_gone")
    with pytest.raises(MissingDriver, match=r"is installed, but .*a_dependency_that_is_gone"):
        open_warehouse("snowflake://u:p@a/d")


@pytest.mark.parametrize(("scheme", "client"), [("mysql", "pymysql"), ("trino", "trino")])
def test_without_its_extra_a_scheme_takes_the_adbc_driver(
    broken_driver, monkeypatch, scheme, client
):
    for module in [name for name in sys.modules if re.search(rf"\b({scheme}|{client})", name)]:
        if module.startswith((client, "sqlassay_server.warehouses")):
            monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, client, None)
    with pytest.raises(MissingDriver, match=f"(?i)not installed. .*'{client}.*>="):
        open_warehouse(f"{scheme}://reader@127.0.0.1/shop")
    broken_driver.with_name(f"{scheme}.toml").write_text(f'[Driver]\nshared = "{broken_driver}"')
    with pytest.raises(MissingDriver, match=f"The ADBC driver {scheme} is installed"):
        open_warehouse(f"{scheme}://reader@127.0.0.1/shop")
