import duckdb
import pytest

from sqlassay_server.demo.folder import write_demo


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    write_demo(folder := tmp_path_factory.mktemp("home") / "demo")
    return folder


@pytest.fixture(scope="module")
def shop(demo):
    with duckdb.connect(demo / "shop.duckdb", read_only=True) as connection:
        yield connection
