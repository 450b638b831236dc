"""The UI against a team's server."""

import pytest

from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD
from sqlassay.v1.results_pb2 import LabelResultRequest
from sqlassay_tui.parting import parting_words
from tests.team import TeamServer
from tests.tui.drafts import put, waiting
from tests.tui.driver import driving
from tests.tui.shop import Shop, csv_text
from tests.workbench import refusal


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with TeamServer(tmp_path_factory.mktemp("team")) as server:
        yield server


@pytest.fixture(autouse=True)
def own_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("SQLASSAY_HOME", str(tmp_path / "laptop"))


async def test_a_viewer_reads_and_is_calmly_told_what_is_refused(server, shop_database):
    shop = Shop(server.owner, "read", shop_database)
    run = shop.graded_run()
    put(shop, "a")
    with server.client("viewer", user="reader") as client:
        async with driving(client, "read") as ui:
            await ui.press("3")
            await ui.sees("reader, viewer", "[200.75]")
            assert "m note" not in ui.screen()
            await ui.press("+")
            await ui.sees("reader is a viewer here")
            await ui.press("escape", "Q")
            await ui.sees("reader is a viewer here")
            await ui.press("f")
            await ui.sees("This needs an editor")
            assert not ui.app.labels.unconfirmed
            await ui.press("escape", "escape", "4", "+")
            await ui.sees("About a?", "reader is a viewer here")
            assert "- reject" not in ui.screen()
    assert (shop.labels(run), waiting(shop)) == ({}, ["a"])


async def test_an_editor_imports_labels_and_outlasts_the_server(server, shop_database, tmp_path):
    shop = Shop(server.owner, "edit", shop_database)
    run = shop.graded_run()
    (tmp_path / "more.csv").write_text(csv_text(["question", "sql"], [("One?", "SELECT 1")]))
    with server.client("editor", user="writer") as client:
        async with driving(client, "edit") as ui:
            await ui.type("imore.csv", "enter")
            await ui.sees("6 cases", "1 added")
            await ui.press("escape")
            await ui.dialogs_close()
            await ui.press("3")
            await ui.sees("[200.75]")
            await ui.press("-")
            await ui.labels_settle()
            labels = [each.label for each in client.list_results(run) if each.label.verdict]
            server.__exit__()
            await ui.sees(f"Waiting for the server at {server.address}", "Expected SQL")
            assert list(parting_words(ui.app)) == []
            await ui.press("G")
            await ui.until(lambda: ui.page.comparison.tables.compared.error)
            server.__enter__()
            await ui.no_longer_sees("Waiting for the server")
            await ui.sees("Model: 1 row")
    assert [label.by for label in labels] == ["writer"]
    assert not (tmp_path / "laptop" / server.owner.backend.home.store.name).exists()


def test_another_persons_label_of_this_hour_is_guarded_even_if_it_was_seen(server, shop_database):
    shop = Shop(server.owner, "fresh", shop_database)
    run = shop.graded_run()
    shop.label(run, "odd", VERDICT_GOOD)
    *_, odd = server.owner.list_results(run)
    seen = odd.label.create_time
    request = LabelResultRequest(name=odd.name, verdict=VERDICT_BAD, known_label_time=seen)
    with server.client("editor", user="second") as client:
        assert refusal(client.results.LabelResult, request).reason == "LABEL_CONFLICT"
    assert server.owner.results.LabelResult(request).verdict == VERDICT_BAD


async def test_a_variable_that_the_server_lacks_is_not_asked_for(server):
    with server.client("admin", user="boss") as team_client:
        for client in (team_client, server.owner):
            async with driving(client, "none") as ui:
                await ui.command("connect a")
                await ui.type("unset", "enter", *"${UNSET_URL}", "enter", "enter", "left", "ctrl+o")
                await ui.sees("The variable UNSET_URL is not set.")
                assert "held in memory" not in ui.screen()
