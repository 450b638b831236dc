import pytest

from tests.soak.postgres import own_postgres


# For every step, so that it starts before the databases on it and outlasts them.
@pytest.fixture(scope="session", autouse=True)
def postgres_url():
    with own_postgres() as server:
        yield server.url


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "soak":
            item.add_marker(pytest.mark.timeout(3600))
