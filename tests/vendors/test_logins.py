"""The logins for CI, through the vendors' own drivers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from sqlassay_server.model.environment import has_written_password
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput
from sqlassay_server.warehouses import open_warehouse
from tests.fakes.logins import CLIENT_ID, CLIENT_SECRET, PRINCIPAL, is_signed_for, pem
from tests.vendors.databricks_server import TOKEN, DatabricksServer
from tests.vendors.snowflake_server import SnowflakeServer
from tests.vendors.test_drivers import SCRIPT, SLOW, is_slow_running, jobs_of
from tests.warehouses.results import rows
from tests.warehouses.servers.translating import serving
from tests.workers.ending import end_amid_query

LOGIN = f"&client_id={CLIENT_ID}&client_secret={CLIENT_SECRET}"


@pytest.fixture
def databricks(tmp_path):
    with serving(DatabricksServer(SCRIPT, tmp_path)) as server:
        server.bare_uri = server.uri.replace(f"token:{TOKEN}@", "")
        yield server


@pytest.fixture
def snowflake():
    with serving(SnowflakeServer(SCRIPT)) as server:
        yield server


def test_connections_share_the_token_of_the_usual_variables(databricks, monkeypatch):
    for name, value in PRINCIPAL.items():
        monkeypatch.setenv(name, value)

    def query(_):
        with open_warehouse(databricks.bare_uri) as warehouse:
            return rows(warehouse, "SELECT 2")

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(query, range(4))) == [[(2,)]] * 4
    assert len(databricks.issuer.issued) == 1


@pytest.mark.parametrize("status", [401, 403])
def test_a_refused_token_is_replaced_in_a_session_and_before_one(databricks, status):
    databricks.refusal = status
    for _ in range(2):
        with open_warehouse(databricks.bare_uri + LOGIN) as warehouse:
            databricks.issuer.valid.clear()
            assert rows(warehouse, "SELECT 2") == [(2,)]
        databricks.issuer.valid.clear()
    assert len(databricks.issuer.issued) == 4


def test_a_token_is_replaced_within_a_session_before_it_lapses(databricks):
    databricks.issuer.seconds = 0
    with open_warehouse(databricks.bare_uri + LOGIN) as warehouse:
        before = len(databricks.issuer.issued)
        assert rows(warehouse, "SELECT 2") == [(2,)]
        assert len(databricks.issuer.issued) > before


def test_a_principals_query_ends_with_its_worker(databricks):
    end_amid_query("SIGKILL", databricks.bare_uri + LOGIN, SLOW, is_slow_running(databricks), [])
    assert [job.sql for job in jobs_of(databricks) if job.cancelled] == [SLOW]


def test_a_principal_that_cannot_log_in_says_so_without_its_secret(databricks, monkeypatch):
    monkeypatch.delenv("DATABRICKS_CLIENT_SECRET", raising=False)
    for uri, error, words in [
        (f"{databricks.bare_uri}{LOGIN}0", DatabaseUnreachable, "refused the service principal"),
        (databricks.bare_uri, InvalidInput, "has no login"),
        (databricks.uri + LOGIN, InvalidInput, "not both"),
    ]:
        with pytest.raises(error, match=words) as raised:
            open_warehouse(uri)
        assert CLIENT_SECRET not in str(raised.value)
    assert has_written_password(databricks.bare_uri + LOGIN)


def test_a_query_that_echoes_the_token_does_not_show_it(databricks):
    with open_warehouse(databricks.bare_uri + LOGIN) as warehouse:
        databricks.error = f"Lost {databricks.issuer.issued[0]}"
        with pytest.raises(DatabaseUnreachable, match=r"Lost \[secret\]\."):
            rows(warehouse, "SELECT 2")


@pytest.mark.parametrize(
    ("account", "subject"), [("acme-prod", "ACME-PROD.ANA"), ("xy123.us-east-1", "XY123.ANA")]
)
def test_snowflake_takes_a_key_from_a_variable(snowflake, monkeypatch, account, subject):
    monkeypatch.setenv("SNOWFLAKE_PRIVATE_KEY", pem("sesame"))
    uri = f"snowflake://ana@{account}/shop?{snowflake.parameters}"
    with pytest.raises(InvalidInput, match="does not open"):
        open_warehouse(f"{uri}&passphrase=other")
    monkeypatch.setenv("SNOWFLAKE_PRIVATE_KEY_PASSPHRASE", "sesame")
    open_warehouse(uri).close()
    open_warehouse(snowflake.uri).close()
    by_key, by_password = snowflake.logins
    assert by_key["AUTHENTICATOR"] == "SNOWFLAKE_JWT" and is_signed_for(subject, by_key["TOKEN"])
    assert by_password["PASSWORD"] == "hunter2222"


def test_snowflake_takes_an_oauth_token(snowflake):
    uri = f"snowflake://ana@acme/shop?oauth_token=ver:1-hint:2+a&{snowflake.parameters}"
    open_warehouse(uri).close()
    (login,) = snowflake.logins
    assert (login["AUTHENTICATOR"], login["TOKEN"]) == ("OAUTH", "ver:1-hint:2+a")
    assert has_written_password(uri)
