"""Which engine a URI names. A new engine is one module and one entry in `_ENGINES`."""

import re
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal
from urllib.parse import unquote

from sqlassay_server.model.errors import InvalidInput, MissingDriver
from sqlassay_server.model.loading import BrokenDriver, import_failure
from sqlassay_server.sql import DIALECTS
from sqlassay_server.sql.dialects.generic import sqlglot_dialects
from sqlassay_server.warehouses.address import parse_address
from sqlassay_server.warehouses.bare_path import uri_of_path
from sqlassay_server.warehouses.warehouse import Warehouse


@dataclass(frozen=True, slots=True)
class _Engine:
    # Empty where the URI has to name it.
    dialect: str
    # As module.name. It takes a path or a server's URI and a time zone, and gives a Warehouse.
    opener: str
    packages: str
    target: Literal["server", "database file", "folder"] = "server"
    # The ADBC driver of the scheme's name serves those who have it, where the engine's own cannot.
    has_adbc_route: bool = False


_ANY_ADBC = _Engine("", "named_driver.connect", "adbc-driver-manager")
_POSTGRES = _Engine("postgres", "postgres.PostgresWarehouse", "adbc-driver-postgresql pyarrow")
_DUCKDB_PACKAGES = "duckdb adbc-driver-manager pyarrow"
_ENGINES = {
    "sqlite": _Engine("sqlite", "sqlite.connect", "pyarrow", "database file"),
    "duckdb": _Engine("duckdb", "duckdb.connect", _DUCKDB_PACKAGES, "database file"),
    "files": _Engine("duckdb", "folder.FolderWarehouse", _DUCKDB_PACKAGES, "folder"),
    "postgresql": _POSTGRES,
    "postgres": _POSTGRES,
    "snowflake": _Engine("snowflake", "snowflake.SnowflakeWarehouse", "adbc-driver-snowflake"),
    "bigquery": _Engine("bigquery", "bigquery.BigQueryWarehouse", "google-cloud-bigquery"),
    "databricks": _Engine(
        "databricks", "databricks.DatabricksWarehouse", "databricks-sql-connector"
    ),
    "redshift": _Engine("redshift", "redshift.RedshiftWarehouse", "redshift-connector"),
    "sc": _Engine("spark", "spark.SparkWarehouse", "pyspark-client"),
    "flightsql": _Engine("", "flight_sql.FlightSqlWarehouse", "adbc-driver-flightsql"),
    "mysql": _Engine("mysql", "mysql.MySqlWarehouse", "PyMySQL[rsa]", has_adbc_route=True),
    "mariadb": _Engine("mysql", "mysql.MySqlWarehouse", "PyMySQL[rsa]"),
    "trino": _Engine("trino", "trino.TrinoWarehouse", "trino", has_adbc_route=True),
    "adbc": _ANY_ADBC,
}
_URI = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://(.*)", re.DOTALL)
_FORMS = "sqlite:///shop.db, duckdb:///shop.duckdb or postgresql://user@host/shop"
_PLACE_PARAMETERS = ("host=", "port=", "dbname=", "service=", "catalog=", "schema=")
_DRIVER_VARIABLE = re.compile(
    r"(PG|ODBC|(ADBC|SNOWFLAKE|SF|DATABRICKS|GOOGLE|BIGQUERY|CLOUDSDK|SPARK_CONNECT)_).*"
    r"|(?i:(https?|no)_proxy)|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|NO_GCE_CHECK"
)


def dialect_of(uri: str) -> str:
    scheme, _ = _split(uri)
    dialect = _ENGINES[scheme].dialect or parse_address(uri).parameters.get("dialect", "")
    if dialect not in DIALECTS and dialect not in sqlglot_dialects():
        raise InvalidInput(
            f"A URI that starts with {scheme}:// has to say which SQL its database speaks. "
            f"Add the parameter dialect=NAME, with one of {', '.join(sqlglot_dialects())}."
        )
    return dialect


def is_driver_variable(name: str) -> bool:
    """Whether a driver reads it from its process's environment."""
    return _DRIVER_VARIABLE.fullmatch(name) is not None


def resolve_uri(uri: str, directory: str | Path) -> str:
    """The same database, by a URI for which the working directory no longer matters."""
    if "://" not in uri:
        uri = uri_of_path(uri.strip(), directory) or uri
    scheme, rest = _split(uri)
    if _ENGINES[scheme].target == "server":
        return f"{scheme}://{rest}"
    return f"{scheme}:///{Path(directory, _path(scheme, rest)).absolute()}"


def place_of(uri: str) -> str:
    """Which database a resolved URI leads to, with no login and no parameter that may be secret."""
    scheme, _, rest = uri.partition("://")
    if scheme in _ENGINES and _ENGINES[scheme].target != "server":
        return uri
    if scheme == "adbc" and (nested := re.search("[?&]uri=([^&]*(://|%3A%2F%2F)[^&]*)", rest)):
        return place_of(unquote(nested[1]) if "%" in nested[2] else nested[1])
    login, _, _ = rest.partition("/")[0].rpartition("@")
    # Either a password holds a question mark or a parameter an @, so no part is surely harmless.
    if "?" in login:
        return f"{scheme}://"
    place, _, parameters = rest.removeprefix(f"{login}@").partition("?")
    named = "&".join(each for each in parameters.split("&") if each.startswith(_PLACE_PARAMETERS))
    return f"{scheme}://{place.partition(';')[0]}" + f"?{named}" * bool(named)


def open_warehouse(uri: str, time_zone: str = "") -> Warehouse:
    """Without a `time_zone`, a session has the one that the database gives it."""
    scheme, rest = _split(uri)
    engine = _ENGINES[scheme]
    target = f"{scheme}://{rest}" if engine.target == "server" else _existing_path(scheme, rest)
    try:
        return _open(engine, scheme, target, time_zone)
    except (MissingDriver, InvalidInput) as refusal:
        if not engine.has_adbc_route:
            raise
        try:
            return _open(_ANY_ADBC, scheme, target, time_zone)
        except BrokenDriver:
            raise
        except MissingDriver:
            raise refusal from None


def _open(engine: _Engine, scheme: str, target: str | Path, time_zone: str) -> Warehouse:
    module, name = engine.opener.split(".")
    opener = None
    try:
        opener = resolve_name(f"{__package__}.{module}:{name}")
        warehouse: Warehouse = opener(target, time_zone)
    except Exception as error:
        # Loading a library can raise anything, and some load a part only once it is called.
        if opener and not isinstance(error, ImportError):
            raise
        raise import_failure(f"The driver for {scheme}", error, *engine.packages.split()) from error
    return warehouse


def _split(uri: str) -> tuple[str, str]:
    # No message repeats more than the scheme, since the rest may hold a password.
    match = _URI.fullmatch(uri.strip())
    if not match:
        raise InvalidInput(
            "The database is neither a URI nor the path of a file or folder that exists. "
            f"Write {_FORMS}."
        )
    scheme = match[1].lower()
    if scheme not in _ENGINES:
        raise InvalidInput(
            f"There is no engine for `{scheme}://`. Write {_FORMS}. "
            f"The schemes are {', '.join(_ENGINES)}."
        )
    return scheme, match[2]


def _path(scheme: str, rest: str) -> Path:
    """Everything after the third slash is the path, as written: `#`, `?` and `%` too."""
    if not rest.startswith("/") or rest in ("/", "/:memory:") or "\0" in rest:
        named = _ENGINES[scheme].target.split()[-1]
        raise InvalidInput(
            f"A {scheme} URI names a {named}. Write {scheme}:///relative/path, "
            f"or {scheme}:////absolute/path with four slashes."
        )
    return Path(rest[1:]).expanduser() if rest.startswith("/~/") else Path(rest[1:])


def _existing_path(scheme: str, rest: str) -> Path:
    path, wanted = _path(scheme, rest).absolute(), _ENGINES[scheme].target
    try:
        if path.is_dir() if wanted == "folder" else path.is_file():
            return path
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    raise InvalidInput(
        f"There is no {wanted} at {path}. Check the path. In a URI, {scheme}:/// starts a "
        f"relative one, and {scheme}://// an absolute one."
    )
