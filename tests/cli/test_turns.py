from tests.workbench import Bench


def test_a_turn_is_added_edited_and_shown_under_its_conversation(sqlassay, client, shop):
    rows = [{"id": id, "question": f"{id}?", "sql": "SELECT 1"} for id in "ab"]
    product = Bench(client, shop, rows).id
    options = "--id c --question Why? --follows a --expects Refusal --var u=a=b --var e="
    sqlassay("cases", "add", product, *options.split())
    listed = sqlassay("cases", "list", product).stdout.splitlines()
    assert " ".join(listed[2].split()) == "c ↳ 2. Why? refusal e=, u=a=b"
    shown = " ".join(sqlassay("cases", "show", product, "c").stdout.split())
    assert shown == "Turn 1 a: a? Turn 2 c: Why? Expects refusal Variables e=, u=a=b"
    edited = sqlassay("cases", "edit", product, "c", "--var", "", "--follows", "", "--json")
    assert (edited["variables"], edited["follows"], edited["expects"]) == ({}, "", "refusal")
