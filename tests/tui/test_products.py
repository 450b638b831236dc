import asyncio
import json

import pytest

from sqlassay.names import product_id
from sqlassay_tui.screens.workbench import Workbench
from tests.tui.driver import driving
from tests.tui.shop import Shop


async def test_the_first_start_offers_the_demo(own_client):
    async with driving(own_client) as ui:
        await ui.sees("Try the demo")
        await ui.press("enter", "?")
        await ui.sees("Results are added as they arrive")
        await ui.press("escape")
        await ui.sees("Run #1", "sample_answers", "needs review")


async def test_connecting_tests_the_database_and_the_agent(client, shop_database, service):
    service.allow()
    async with driving(client, "typo") as ui:
        await ui.sees("There is no product named typo.")
        await ui.command("connect a")
        await ui.type("connected", "enter", *"sqlite:///nowhere.db", "enter", "enter", "right")
        await ui.press("enter", *f"{service.url}/ask", "enter", "right", "enter")
        await ui.until(lambda: ui.app.screen.query("#status.bad"))
        await ui.press(*["up"] * 5, "ctrl+u", *shop_database, *["down"] * 5, "enter")
        await ui.sees("The database answers.", "The agent answered", "SELECT 1")
        assert "connected" not in [product_id(product.name) for product in client.list_products()]
        await ui.press("left", "enter")
        await ui.sees("sqlassay connected", "No cases yet")


async def test_applying_editing_and_deleting_a_product(client, shop_database, tmp_path):
    def stored():
        return {product_id(product.name): product for product in client.list_products()}

    (tmp_path / "p.yaml").write_text(f"name: applied\ndatabase: {shop_database}\n")
    async with driving(client, "none") as ui:
        await ui.command("apply")
        await ui.type("p.yaml", "enter")
        await ui.sees("sqlassay applied")
        await ui.command("edit the product")
        await ui.type("Orders", "tab", *"No refunds")
        await ui.fill({"Time zone": "UTC", "As of": "2024-01-02"})
        await ui.press("ctrl+o")
        await ui.dialogs_close()
        await ui.command("an agent")
        await ui.press("enter", *"mine", "enter", "left", "enter", *"python 'my agent.py'", "enter")
        await ui.dialogs_close()
        await ui.command("set up the judge")
        await ui.type("small", "ctrl+o")
        await ui.dialogs_close()
        await ui.command("example queries")
        await ui.press("enter", *"One?", "enter", *"SELECT 1", "ctrl+o")
        await ui.dialogs_close()
        product = stored()["applied"]
        assert [(each.question, each.sql) for each in product.examples] == [("One?", "SELECT 1")]
        assert (product.description, product.instructions) == ("Orders", "No refunds")
        assert list(product.agents["mine"]["command"]) == ["python", "my agent.py"]
        assert product.judge["model"] == "small"
        assert (product.time_zone, product.as_of) == ("UTC", "2024-01-02T00:00:00")
        await ui.command("delete the product")
        await ui.press("enter")
        await ui.sees("Type applied to delete it.")
        await ui.type("applied", "enter")
        await ui.no_longer_sees("sqlassay applied")
    assert "applied" not in stored()


async def test_a_file_that_awaits_applying_is_named_before_a_run(shop, shop_database, tmp_path):
    (tmp_path / "p.yaml").write_text(f"name: {shop.name}\ndatabase: {shop_database}\nmax_rows: 7")
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.press("r")
        await ui.sees("p.yaml here is not applied")
        await ui.press("escape")
        await ui.command("apply")
        await ui.type("p.yaml", "enter")
        await ui.sees("max_rows: 25000000 → 7")


async def test_product_theme_and_keys_are_remembered(own_client, shop_database):
    Shop(own_client, "first", shop_database)
    second = Shop(own_client, "second", shop_database)
    run = second.graded_run()
    preferences = own_client.backend.home.path / "ui.json"
    preferences.write_text(json.dumps({"keys": {"label_good": "y"}}))
    async with driving(own_client) as ui:
        await ui.sees("sqlassay first")
        await ui.type("Psec", "enter", "2")
        await ui.sees("sqlassay second", "Accuracy over time")
        await ui.command("theme")
        await ui.type("sqlassay-light", "enter")
    async with driving(own_client) as ui:
        assert ui.app.theme == "sqlassay-light"
        await ui.press("3")
        await ui.sees("sqlassay second", "y good", "[200.75]")
        await ui.press("+", "j", "y")
        await ui.labels_settle()
    assert second.labels(run) == {"unpaid": "+"}


@pytest.mark.parametrize("turns", [0, 1, 2, 4, 8, 16])
async def test_leaving_while_a_screen_opens_is_no_crash(client, shop_database, turns):
    shop = Shop(client, f"leaving{turns}", shop_database)
    async with driving(client, shop.name) as ui:
        await ui.sees("sqlassay leaving")
        ui.app.push_screen(Workbench(ui.app.screen.workspace, None, lambda: None))
        for _ in range(turns):
            await asyncio.sleep(0)
    assert not ui.app.return_code
