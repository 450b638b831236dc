"""Reaching MySQL and MariaDB: the URI, the login and TLS."""

import socket
import sys
from urllib.parse import quote

import pymysql
import pytest

from sqlassay_server.model.errors import (
    DatabaseUnreachable,
    InvalidInput,
    MissingDriver,
)
from sqlassay_server.warehouses import open_warehouse
from tests.engines.conftest import loaded
from tests.warehouses.results import rows


@pytest.fixture(scope="module")
def mysql():
    return loaded("mysql")


def test_root_is_warned_of(mysql):
    with open_warehouse(mysql.given) as warehouse:
        assert "can only SELECT" in warehouse.warnings()[0]


def test_a_socket_and_a_password_of_any_letters(mysql):
    [(path,)] = mysql.run("SELECT @@socket")
    login = mysql.account("SELECT", "IDENTIFIED BY 'é雪@/ pass'").partition("@")[0]
    password = quote("é雪@/ pass", safe="")
    for place in (mysql.host, f"({path})", f"/{quote(path[1:], safe='')}"):
        with open_warehouse(f"{login}:{password}@{place}/{mysql.database}") as warehouse:
            assert rows(warehouse, "SELECT COUNT(*) FROM orders") == [(6,)]
    with pytest.raises(DatabaseUnreachable, match="Access denied"):
        open_warehouse(f"{login}:wrong@{mysql.host}")


def test_tls_is_used_and_checked_as_the_uri_says(mysql):
    [(certificate,)] = mysql.run("SELECT @@ssl_cert")
    uri = mysql.account("SELECT", "REQUIRE SSL")
    by_name = uri.replace("127.0.0.1", "localhost")
    for accepted in (
        f"{uri}?tls=skip-verify",
        f"{uri}?tls=preferred",
        f"{uri}?ca_file={certificate}",
        f"{by_name}?ssl-mode=VERIFY_CA&ssl-ca={certificate}",
    ):
        with open_warehouse(accepted) as warehouse:
            assert rows(warehouse, "SELECT 1") == [(1,)]
    for refused, why in (
        (uri, "Access denied"),
        (f"{uri}?tls=true", "certificate verify failed"),
        (f"{by_name}?tls=true&ca_file={certificate}", "mismatch"),
    ):
        with pytest.raises(DatabaseUnreachable, match=why):
            open_warehouse(refused)


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("/shop/orders", "malformed"),
        ("/shop?tls=custom", "skip-verify"),
        ("/shop?tls=preferred&ca_file=/dev/null", "tls=true"),
        ("/shop?ca_file=absent.pem", "Cannot read"),
        ("/shop?charset=latin1", "adbc://mysql"),
        ("/shop?serverPubKey=name", "`serverPubKey`.*adbc://mysql"),
        ("/shop?sql_mode='',global.read_only=1", "adbc://mysql"),
        ("/shop?timeout=30", "unit"),
    ],
)
def test_a_uri_that_cannot_be_honoured_is_refused_before_connecting(ending, message):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InvalidInput, match=message):
            open_warehouse(f"mysql://ana@127.0.0.1:{unused.getsockname()[1]}{ending}")


def test_an_old_client_is_not_used(monkeypatch):
    monkeypatch.setattr(pymysql, "VERSION", (1, 1, 1, "final", 1))
    for module in ("mysql", "mysql_connection"):
        monkeypatch.delitem(sys.modules, f"sqlassay_server.warehouses.{module}", raising=False)
    with pytest.raises(MissingDriver, match="or later"):
        open_warehouse("mariadb://ana@(/absent)/shop")


def test_a_port_that_never_greets_is_an_outage():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        uri = f"mysql://ana@127.0.0.1:{silent.getsockname()[1]}/shop?timeout=50ms"
        with pytest.raises(DatabaseUnreachable, match="timed out"):
            open_warehouse(uri)
