import pytest

from tests.matching.tables import on_path


@pytest.fixture
def chunk_rows():
    return 4


@pytest.fixture(params=["python", "polars", "spilled"])
def path(request, chunk_rows):
    """Runs a test in plain Python, in Polars, and spilled."""
    with on_path(request.param, chunk_rows):
        yield
