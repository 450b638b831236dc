from pathlib import Path

import pytest

from tests.assessment.assessor import Assessor
from tests.assessment.subject import Subject


@pytest.fixture(scope="session")
def _shop_uri(make_database, engine):
    return make_database(engine, Path(__file__).with_name("shop.sql").read_text())


@pytest.fixture(scope="session")
def assessor(_shop_uri):
    with Assessor(_shop_uri) as assessor:
        yield assessor


@pytest.fixture(scope="session")
def _shop(_shop_uri):
    subject = Subject(_shop_uri)
    yield subject
    subject.warehouse.close()


@pytest.fixture
def subject(_shop):
    """The shop on each engine, with no query sent yet."""
    _shop.probes.clear()
    _shop.probe.attempt.cache_clear()
    return _shop
