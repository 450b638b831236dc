import os
from functools import cache
from pkgutil import resolve_name

import pytest

# By the name of its module and of its make target: its class.
ENGINES = {"mysql": "MySql", "trino": "Trino", "clickhouse": "ClickHouse"}


@cache
def loaded(name):
    """The engine with the shop in it. Skips the test where there is none."""
    if not (given := os.environ.get(f"SQLASSAY_TEST_{name.upper()}")):
        pytest.skip(f"{name}: run `make {name}`")
    engine = resolve_name(f"tests.engines.{name}:{ENGINES[name]}")(given)
    engine.load()
    return engine


@pytest.fixture(scope="session", params=ENGINES)
def real(request):
    return loaded(request.param)
