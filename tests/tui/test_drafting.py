"""From files to the inbox, with the real readers, and a loopback server as the product's model."""

import threading

import pytest

from sqlassay_tui.flows.files import _PathSuggester, locate_each
from tests.fakes.openai import FakeOpenAI
from tests.tui.drafts import waiting
from tests.tui.driver import driving


@pytest.fixture
def saved(tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "names.sql").write_text("-- Who buys from us?\nSELECT name FROM customers")
    (folder / "purge.sql").write_text("DELETE FROM orders")
    (tmp_path / "bare.sql").write_text("SELECT min(amount) FROM orders")


@pytest.fixture
def model():
    with FakeOpenAI("What is the smallest order?\nWhich order is least?", key=None) as fake:
        yield fake


@pytest.fixture
def shop(make_shop, model):
    return make_shop(cases=[], judge=model.settings(api_key_env=None))


async def test_from_files_to_cases_and_their_other_phrasings(shop, saved):
    async with driving(shop.client, shop.name, size=(80, 24)) as ui:
        await ui.sees("Press I to draft")
        await ui.type("Isaved, nothing", "enter")
        await ui.sees("is sent to the model fake-model", "Cannot read nothing")
        await ui.press(*["backspace"] * 7, *"*.sql", "enter")
        await ui.sees("Added 2 drafts.", "a write", "saved/purge.sql")
        await ui.press("enter")
        await ui.sees("Who buys from us?", "model-written", "Result: ")
        await ui.type("/smallest", "enter", "+", "q")
        await ui.sees("1 draft in the inbox", "model-written")
        await ui.press("O")
        await ui.sees_line("▸", "Which order is least?", "model-written")
        await ui.sees("Rephrases What is the smallest order?")
    assert [list(case.tags) for case in shop.cases()] == [["model-written"]]


async def test_drafting_is_stopped_and_then_sends_the_model_nothing(shop, saved, model):
    asked, draft_cases, ended = threading.Event(), shop.client.draft_cases, threading.Event()
    model.reply = lambda request: asked.set() or model.stopping.wait() or ""

    def watched(*arguments, **options):
        try:
            return draft_cases(*arguments, **options)
        finally:
            ended.set()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shop.client, "draft_cases", watched)
        async with driving(shop.client, shop.name) as ui:
            await ui.type("Ibare.sql", "enter")
            await ui.until(asked.is_set)
            await ui.press("escape")
            await ui.sees("Stopped.")
            await ui.until(ended.is_set)
            assert waiting(shop) == []
            await ui.press("tab", "tab", "right", "ctrl+o")
            await ui.sees("Added 1 draft.", "needs question")
    assert len(model.requests) == 1


async def test_the_last_of_several_paths_is_completed_and_a_name_may_hold_a_comma(saved, tmp_path):
    (tmp_path / "a, b.sql").touch()
    assert await _PathSuggester(several=True).get_suggestion("x, saved/n") == "x, saved/names.sql"
    assert [path.name for path in locate_each("a, b.sql")] == ["a, b.sql"]
