"""What is typed outlives the UI. Leaving `driving` saves nothing, like a terminal that dies."""

import shutil
import stat

import pytest

from sqlassay_tui.state.unsaved_text import Key, UnsavedText
from tests.tui.driver import driving

KEY = Key("shop", "case ../q1")


def test_it_is_private_and_kept_apart_by_server_and_product(tmp_path):
    UnsavedText(tmp_path, "", pytest.fail).keep(KEY, {"sql": "é\ud800"})
    again = UnsavedText(tmp_path, "", pytest.fail)
    assert (again.get(KEY), again.listed()) == ({"sql": "é\ud800"}, [KEY])
    assert again.get(KEY._replace(product="other")) is None
    assert UnsavedText(tmp_path, "team:7070", pytest.fail).get(KEY) is None
    again.lend(KEY, "SELECT 1")
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o700, 0o600}
    again.drop(KEY)
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"key": 1, "value": 2}'])
def test_a_damaged_file_is_passed_over(tmp_path, content):
    unsaved = UnsavedText(tmp_path, "", pytest.fail)
    unsaved.keep(KEY, "text")
    next(tmp_path.rglob("*.json")).write_bytes(content)
    assert (unsaved.get(KEY), unsaved.listed()) == (None, [])


async def test_a_case_comes_back_and_replaces_no_later_change_unasked(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.press("e", "end", *" WHERE id > 1")
        await ui.until(lambda: "id > 1" in str(ui.app.unsaved.get(Key(shop.name, "case count"))))
    shop.reword("count", "How many sales?")
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("There is unsaved text of case count")
        await ui.press("e")
        await ui.sees("id > 1", "How many sales?", "someone changed: question")
        await ui.press("escape", "right", "right", "right", "enter", "e", "ctrl+o")
        await ui.sees("Changed meanwhile")
        assert shop.case("count").expected_sql == ["SELECT count(*) FROM orders"]
        await ui.press("right", "enter")
        await ui.dialogs_close()
        assert ui.app.unsaved.listed() == []
    case = shop.case("count")
    assert case.question == "How many sales?"
    assert case.expected_sql == ["SELECT count(*) FROM orders WHERE id > 1"]


async def test_what_the_users_editor_wrote_comes_back_until_it_is_discarded(
    shop, monkeypatch, tmp_path
):
    folder = shop.client.backend.home.path / "unsaved"

    def write_and_die(editor, path):
        path.write_text("SELECT 'from vi'\n")
        shutil.copytree(folder, tmp_path / "at death")
        return "It was hung up on."

    monkeypatch.setattr("sqlassay_tui.flows.files._run_editor", write_and_die)
    async with driving(shop.client, shop.name) as ui:
        await ui.type("aWho?", "enter", "enter", *"SELECT 1", "ctrl+n", "ctrl+g")
        await ui.press("escape", "right", "right", "enter")
        assert ui.app.unsaved.listed() == []
        shutil.copytree(tmp_path / "at death", folder, dirs_exist_ok=True)
        await ui.press("a", "ctrl+n")
        await ui.sees("Who?", "2 of 2", "from vi", "Your unsaved text is back.")
        await ui.press("escape", "right", "right", "right", "enter")
        await ui.command("unsaved")
        await ui.press("enter")
        await ui.sees("Who?", "SELECT 1", "from vi")
        await ui.press("escape", ":", *"unsaved", "enter", "right", "right", "enter")
        assert not any(path.is_file() for path in folder.rglob("*"))


async def test_a_form_keeps_its_prose_and_no_other_field(shop):
    key = Key(shop.name, "the product's settings")
    async with driving(shop.client, shop.name) as ui:
        await ui.command("edit the product")
        await ui.press("tab", "tab", *"hunter2", "shift+tab", *"No refunds")
        await ui.until(lambda: "No refunds" in str(ui.app.unsaved.get(key)))
        assert "hunter2" not in str(ui.app.unsaved.get(key))
    async with driving(shop.client, shop.name) as ui:
        await ui.command("edit the product")
        await ui.press("escape")
        await ui.sees("It was not saved.")
        await ui.press("enter", "ctrl+o")
        await ui.dialogs_close()
        assert ui.app.unsaved.listed() == []
    assert shop.product().instructions == "No refunds"


async def test_a_folder_that_cannot_be_written_is_told_of_once(shop, tmp_path):
    (tmp_path / "unsaved").write_text("in the way")
    told = []
    async with driving(shop.client, shop.name) as ui:
        ui.app.unsaved = UnsavedText(tmp_path, "", told.append)
        await ui.type("aOne?", "enter", "enter", *"SELECT 1", "ctrl+o")
        await ui.sees("6 cases")
    assert len(told) == 1 and "Cannot write to" in told[0]
