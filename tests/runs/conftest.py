from contextlib import closing

import pytest

from sqlassay_server.runs.views import RunViews
from sqlassay_server.store import Store
from tests.runs.stored import PRODUCT


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store.db")) as store:
        store.products.put(PRODUCT)
        yield store


@pytest.fixture
def views(store):
    return RunViews(store)
