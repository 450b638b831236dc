"""The vendors' own drivers, against stand-ins on loopback. `make vendors` installs them."""

import pytest

from sqlassay.v1.conformance_pb2 import CheckDatabaseRequest, ConformanceCheck
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, InvalidSql, QueryTimeout
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse
from tests.vendors.bigquery_server import BigQueryServer
from tests.vendors.databricks_server import DatabricksServer
from tests.vendors.snowflake_server import SnowflakeServer
from tests.warehouses.conftest import SHOP
from tests.warehouses.results import rows
from tests.warehouses.servers.translating import GREETINGS, eventually, serving
from tests.workers.ending import end_amid_query

SLOW = "SELECT MAX(a.id + b.id + c.id) FROM many a CROSS JOIN many b CROSS JOIN many c"
SCRIPT = f"{SHOP} CREATE TABLE many AS SELECT range AS id FROM range(5000)"


@pytest.fixture
def snowflake():
    with serving(SnowflakeServer(SCRIPT)) as server:
        yield server


@pytest.fixture
def bigquery():
    with serving(BigQueryServer(SCRIPT)) as server:
        yield server


@pytest.fixture
def databricks(tmp_path):
    with serving(DatabricksServer(SCRIPT, tmp_path)) as server:
        yield server


@pytest.fixture(params=["snowflake", "bigquery", "databricks"])
def vendor(request):
    return request.getfixturevalue(request.param)


def jobs_of(server):
    jobs = server.jobs.values() if isinstance(server.jobs, dict) else server.jobs
    return [job[0] if isinstance(job, tuple) else job for job in jobs]


def test_rows_arrive_whole_or_are_marked_as_cut(vendor):
    with open_warehouse(vendor.uri) as warehouse:
        found = rows(warehouse, "SELECT * FROM orders ORDER BY id")
        assert found == [(1, "Ana"), (2, "Björn"), (3, None)]
        assert len(rows(warehouse, "SELECT id FROM many")) == 5000
        cut = warehouse.query("SELECT id FROM many", Limits(max_rows=4999))
        assert (cut.data.num_rows, cut.truncated) == (4999, True)
        empty = warehouse.query("SELECT id, customer FROM orders WHERE id < 0", Limits())
        assert [column.name for column in empty.columns] == ["id", "customer"]
        with pytest.raises(InvalidSql, match="absent"):
            rows(warehouse, "SELECT absent FROM orders")


def test_the_deadline_cancels_the_query_on_the_server(vendor):
    with open_warehouse(vendor.uri) as warehouse:
        with pytest.raises(QueryTimeout):
            rows(warehouse, SLOW, seconds=0.5)
        assert eventually(lambda: [job.sql for job in jobs_of(vendor) if job.cancelled] == [SLOW])
        assert rows(warehouse, "SELECT 2") == [(2,)]


def is_slow_running(server):
    return lambda: any(j.sql == SLOW and j.is_known and not j.cancelled for j in jobs_of(server))


ENDINGS = [("cancel", ["watchdog"]), ("SIGTERM", ["watchdog"]), ("SIGKILL", [])]


@pytest.mark.parametrize(("how", "without"), ENDINGS)
def test_a_query_ends_with_its_worker(vendor, how, without):
    end_amid_query(how, vendor.uri, SLOW, is_slow_running(vendor), without)
    assert [job.sql for job in jobs_of(vendor) if job.cancelled] == [SLOW]


@pytest.mark.parametrize(("how", "without"), ENDINGS)
def test_snowflakes_driver_by_its_name_is_ended_and_limited_too(snowflake, how, without):
    end_amid_query(how, snowflake.uri_by_name, SLOW, is_slow_running(snowflake), without)
    assert "STATEMENT_TIMEOUT_IN_SECONDS = 100," in snowflake.settings[-1]


def test_a_write_never_leaves(vendor):
    with open_warehouse(vendor.uri) as warehouse, pytest.raises(InvalidSql, match="holds INSERT"):
        rows(warehouse, "WITH x AS (SELECT 1) INSERT INTO orders SELECT * FROM x")
    assert {job.sql for job in jobs_of(vendor)} <= GREETINGS


@pytest.mark.parametrize(
    ("wanted", "zone", "hour"), [("", "Asia/Tokyo", 21), ("Europe/Paris", "Europe/Paris", 14)]
)
def test_the_zone_is_the_accounts_or_the_products(vendor, wanted, zone, hour):
    vendor.database.execute(
        "SET GLOBAL TimeZone = 'Asia/Tokyo';"
        "CREATE VIEW noon AS SELECT hour(TIMESTAMPTZ '2024-07-01 12:00:00+00') AS shown"
    )
    with open_warehouse(vendor.uri, wanted) as warehouse:
        assert (warehouse.time_zone, rows(warehouse, "SELECT shown FROM noon")) == (zone, [(hour,)])


def test_a_misspelt_parameter_is_refused(vendor):
    with pytest.raises(InvalidInput, match="takes only the parameters"):
        open_warehouse(f"{vendor.uri}&max_byte_billed=1")


@pytest.mark.parametrize(
    ("failure", "error"),
    [
        (("002003", "42S02"), InvalidSql),
        (("100051", "22012"), InvalidSql),
        (("002043", "02000"), InvalidSql),
        (("100037", "22000"), InvalidSql),
        (("090073", "22000"), DatabaseUnreachable),
        (("000606", "57P03"), DatabaseUnreachable),
        (("000604", "57014"), DatabaseUnreachable),
        (("390114", "08001"), DatabaseUnreachable),
        (503, DatabaseUnreachable),
    ],
)
@pytest.mark.parametrize("is_by_name", [False, True])
def test_snowflake_errors_are_told_apart(snowflake, monkeypatch, is_by_name, failure, error):
    monkeypatch.setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
    with open_warehouse(snowflake.uri_by_name if is_by_name else snowflake.uri) as warehouse:
        snowflake.failure = failure
        with pytest.raises(error):
            rows(warehouse, "SELECT 2")


def test_snowflake_gets_the_time_limit(snowflake):
    with open_warehouse(snowflake.uri) as warehouse:
        rows(warehouse, "SELECT 2", seconds=8.5)
    assert "STATEMENT_TIMEOUT_IN_SECONDS = 9," in snowflake.settings[-1]


def test_snowflake_logs_in_with_a_token_or_an_encrypted_key(snowflake, tmp_path):
    from cryptography.hazmat.primitives import serialization as keys
    from cryptography.hazmat.primitives.asymmetric import rsa

    key = rsa.generate_private_key(65537, 2048).private_bytes(
        keys.Encoding.PEM, keys.PrivateFormat.PKCS8, keys.BestAvailableEncryption(b"sesame")
    )
    (tmp_path / "key.p8").write_bytes(key)
    for login in ("token=a+b", f"private_key_file={tmp_path / 'key.p8'}&passphrase=sesame"):
        open_warehouse(f"snowflake://ana@acme/shop?{login}&{snowflake.parameters}").close()
    by_token, by_key = snowflake.logins
    assert (by_token["AUTHENTICATOR"], by_token["TOKEN"]) == ("PROGRAMMATIC_ACCESS_TOKEN", "a+b")
    assert by_key["AUTHENTICATOR"] == "SNOWFLAKE_JWT"


@pytest.mark.parametrize(("more", "cap"), [("", 10 * 2**30), ("&max_bytes_billed=500", 500)])
def test_every_bigquery_job_is_capped(bigquery, more, cap):
    with open_warehouse(bigquery.uri + more) as warehouse:
        rows(warehouse, "SELECT 2", seconds=5)
    assert {each["query"]["maximumBytesBilled"] for each in bigquery.settings} == {str(cap)}
    assert 0 < int(bigquery.settings[-1]["jobTimeoutMs"]) <= 5000


@pytest.mark.parametrize("cap", ["0", "-1", "1GB", ""])
def test_the_bigquery_cap_cannot_be_lifted_by_mistake(bigquery, cap):
    with pytest.raises(InvalidInput, match="above 0"):
        open_warehouse(f"{bigquery.uri}&max_bytes_billed={cap}")


@pytest.mark.parametrize(
    ("reason", "error", "words"),
    [
        ("bytesBilledLimitExceeded", InvalidSql, "raise max_bytes_billed"),
        *((reason, InvalidSql, reason) for reason in ("invalidQuery", "notFound")),
        *(
            (reason, DatabaseUnreachable, reason)
            for reason in ("backendError", "quotaExceeded", "rateLimitExceeded", "stopped")
        ),
    ],
)
def test_bigquery_errors_are_told_apart(bigquery, reason, error, words):
    with open_warehouse(bigquery.uri) as warehouse:
        bigquery.reason = reason
        with pytest.raises(error, match=words):
            rows(warehouse, "SELECT 2")


def test_a_limit_that_all_bigquery_jobs_share_is_an_outage(bigquery):
    with open_warehouse(bigquery.uri) as warehouse:
        bigquery.reason = "resourcesExceeded"
        with pytest.raises(InvalidSql):
            rows(warehouse, "SELECT 2")
        bigquery.message = "Your project or organization exceeded the maximum disk and memory limit"
        with pytest.raises(DatabaseUnreachable):
            rows(warehouse, "SELECT 2")


def test_a_missing_bigquery_dataset_is_no_wrong_query(bigquery):
    with pytest.raises(DatabaseUnreachable, match="Not found"):
        open_warehouse(bigquery.uri.replace("/shop", "/shoq"))


@pytest.mark.parametrize("name", ["bigquery", "databricks"])
def test_a_query_that_only_queued_is_an_outage(request, name):
    server = request.getfixturevalue(name)
    with open_warehouse(server.uri) as warehouse:
        tables = warehouse.schema().tables
        assert [table.name for table in tables] == ["many", "orders"]
        assert all(tables[1].path) and tables[1].path[2] == "orders"
        server.queues = True
        with pytest.raises(DatabaseUnreachable, match="did not start"):
            rows(warehouse, "SELECT 2", seconds=0.3)
    assert jobs_of(server)[-1].cancelled


@pytest.mark.parametrize(
    ("message", "error"),
    [
        ("[DIVIDE_BY_ZERO] Division by zero. SQLSTATE: 22012", InvalidSql),
        ("[INTERNAL_ERROR] The Spark SQL phase planning failed. SQLSTATE: XX000", InvalidSql),
        (
            "[FAILED_READ_FILE.NO_HINT] Error while reading file. SQLSTATE: KD001",
            DatabaseUnreachable,
        ),
        ("[DELTA_FILE_NOT_FOUND_DETAILED] It is gone. SQLSTATE: 42K03", DatabaseUnreachable),
        ("Job aborted due to stage failure: ExecutorLostFailure", DatabaseUnreachable),
    ],
)
def test_databricks_errors_are_told_apart(databricks, message, error):
    with open_warehouse(databricks.uri) as warehouse:
        databricks.error = message
        with pytest.raises(error):
            rows(warehouse, "SELECT 2", seconds=7)
    assert "SET STATEMENT_TIMEOUT = 7" in databricks.settings


def test_databricks_refuses_files_as_tables_and_a_wrong_token(databricks):
    with open_warehouse(databricks.uri) as warehouse, pytest.raises(InvalidSql, match="a file"):
        rows(warehouse, "SELECT * FROM csv.`/data/orders`")
    with pytest.raises(DatabaseUnreachable) as raised:
        open_warehouse(databricks.uri.replace("dapi", "wrong"))
    assert "0123456789" not in str(raised.value)


@pytest.mark.parametrize("name", ["bigquery", "databricks"])
def test_it_conforms(client, name, request):
    server = request.getfixturevalue(name)
    server.database.execute("SET GLOBAL TimeZone = 'America/New_York'")
    uri = server.uri
    _, *updates = client.conformance.CheckDatabase(CheckDatabaseRequest(database_uri=uri))
    outcomes = [update.check.outcome for update in updates]
    assert ConformanceCheck.OUTCOME_FAILED not in outcomes
    assert outcomes.count(ConformanceCheck.OUTCOME_PASSED) >= 15
