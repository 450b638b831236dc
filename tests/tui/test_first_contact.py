"""What stands between a new user and a first run: keys, paths, and typing ahead."""

import os

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct

from sqlassay.v1.runs_pb2 import Activity
from sqlassay_tui.dialogs.question import Question
from sqlassay_tui.flows import agents
from sqlassay_tui.screens.live_run import progress_heading
from tests.fakes.openai import KEY, FakeOpenAI
from tests.tui.driver import driving


def struct(settings):
    made = Struct()
    made.update(settings)
    return made


async def test_a_path_is_connected_by_keys_typed_before_the_start(client, shop_database, tmp_path):
    (tmp_path / "my shop.db").symlink_to(shop_database.removeprefix("sqlite:///"))
    async with driving(client, "none") as ui:
        # This is how the terminal delivers an Enter from before the UI took it over.
        await ui.type(":connect a", "ctrl+j", *"by-path", "ctrl+j", *"my shop.db")
        await ui.press("ctrl+j", "ctrl+j", "left", "ctrl+o", "2")
        await ui.sees("sqlassay by-path", "No runs yet")


async def test_a_missing_variable_is_asked_for_and_never_stored(make_shop):
    with FakeOpenAI() as model:
        shop = make_shop(agents={"mine": struct(model.settings(api_key_env="TYPED_KEY"))})
        async with driving(shop.client, shop.name) as ui:
            await ui.press("r", "enter", *"typed ahead", "enter")
            await ui.sees("TYPED_KEY is not set", "held in memory")
            await ui.press("escape")
            await ui.sees("Start a run", "The variable TYPED_KEY is not set.")
            await ui.press("enter")
            await ui.sees("held in memory")
            await ui.type("mistyped")
            await ui.sees("••••••••")
            await ui.press("enter")
            await ui.sees("401")
            await ui.command("value of typed_key")
            await ui.type(KEY, "enter", "r", "enter")
            await ui.sees("5/5")
    assert "TYPED_KEY" not in os.environ
    files = (path for path in shop.client.backend.home.path.glob("*.*") if path.is_file())
    assert not any(KEY.encode() in path.read_bytes() for path in files)


async def test_a_value_that_does_not_work_is_asked_for_again(client, shop_database):
    async with driving(client, "none") as ui:
        await ui.command("connect a")
        await ui.type("by-variable", "enter", *"${TYPED_URL}", "enter", "enter", "left", "ctrl+o")
        await ui.sees("held in memory")
        await ui.type("gone.db", "enter")
        await ui.sees("There is no database file")
        await ui.press("ctrl+o")
        await ui.sees("held in memory")
        await ui.type(shop_database, "enter")
        await ui.sees("sqlassay by-variable")


async def test_a_question_that_came_unasked_gives_way_to_other_keys(shop):
    answered = []
    async with driving(shop.client, shop.name) as ui:
        question = Question("Resume?", "", {"Yes": lambda: answered.append(1)}, unasked=True)
        ui.app.push_screen(question)
        await ui.command("apply")
        await ui.sees("Creates the product that the file names")
    assert not answered


async def test_saving_never_guesses_between_two_verdicts(shop):
    run = shop.graded_run()
    async with driving(shop.client, shop.name) as ui:
        await ui.press("3", "m", *"unsure", "ctrl+o")
        await ui.sees("Choose Label good or Label bad.")
    assert shop.labels(run) == {}


def test_a_form_does_not_turn_no_key_into_some_key():
    before = struct({"kind": "openai", "model": "m", "api_key_env": None})
    values = {field.name: field.value for field in agents.agent_fields(before)}
    assert MessageToDict(agents.agent_from(values, before)) == MessageToDict(before)


def test_grading_takes_none_of_the_agents_places():
    stages = [*["asking agent"] * 4, "running SQL", "comparing", "asking judge"]
    assert progress_heading([Activity(stage=stage) for stage in stages], 4) == (
        "In progress: 4 of 4 with the agent, 1 of 4 with the judge, 2 being graded"
    )
