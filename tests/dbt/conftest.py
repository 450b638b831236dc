import os
import shutil
from pathlib import Path

import duckdb
import pytest

BUILT = Path(__file__).with_name("built")


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The folder of a built project, which no test may change. `make dbt` gives dbt's own."""
    if real := os.environ.get("SQLASSAY_TEST_DBT"):
        return Path(real)
    folder = tmp_path_factory.mktemp("bakery")
    (folder / "target").mkdir()
    shutil.copy(BUILT / "manifest.json", folder / "target")
    with duckdb.connect(folder / "bakery.duckdb") as connection:
        connection.execute((BUILT / "bakery.sql").read_text())
    return folder


@pytest.fixture
def copy(project, tmp_path):
    """The project's database and manifest in the test's own folder."""
    (tmp_path / "target").mkdir()
    for name in ("bakery.duckdb", "target/manifest.json"):
        shutil.copy(project / name, tmp_path / name)
    return tmp_path
