from pathlib import Path

import pytest

from tests.assessment.subject import Subject


@pytest.fixture(scope="session")
def _shop(make_database, engine):
    subject = Subject(make_database(engine, Path(__file__).with_name("shop.sql").read_text()))
    yield subject
    subject.warehouse.close()


@pytest.fixture
def subject(_shop):
    """The shop on each engine, with no query sent yet."""
    _shop.probes.clear()
    _shop.probe.attempt.cache_clear()
    return _shop
