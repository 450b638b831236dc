import pytest

from sqlassay_server.agents import caller
from tests.fakes.cortex import FakeCortex
from tests.fakes.cortex_agent import FakeCortexAgent
from tests.fakes.genie import FakeGenie
from tests.fakes.openai import FakeOpenAI
from tests.fakes.server import FakeServer


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(caller, "BACKOFF", (0.001, 0.002))
    monkeypatch.setattr(caller, "BACKOFF_WHEN_RATE_LIMITED", (0.001, 0.002))


@pytest.fixture
def model():
    with FakeOpenAI() as fake:
        yield fake


@pytest.fixture
def space():
    with FakeGenie() as fake:
        yield fake


@pytest.fixture
def analyst():
    with FakeCortex() as fake:
        yield fake


@pytest.fixture
def cortex_agent():
    with FakeCortexAgent() as fake:
        yield fake


@pytest.fixture
def service():
    with FakeServer({"sql": "SELECT 1"}) as fake:
        yield fake
