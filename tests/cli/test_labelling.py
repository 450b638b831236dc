from tests.tui.shop import CASES, MISSPELT, SCRIPT, Shop


def test_the_commands_label_a_cause_or_several_cases_and_regrade_one(
    sqlassay, client, make_database
):
    shop = Shop(client, "in-bulk", make_database("sqlite", SCRIPT), [*CASES, *MISSPELT])
    run = shop.graded_run()
    (cause,) = shop.client.get_breakdown(run).shared_causes
    assert "Labelled 2 cases good" in sqlassay("label", run.number, "odd", "max", "good").stdout
    done = sqlassay("label", run.number, "--cause", cause.id, "bad", "--json")
    assert done == {"labelled": ["sum", "min"], "kept": ["max"]}
    assert shop.labels(run) == {"odd": "+", "max": "+", "sum": "-", "min": "-"}
    again = sqlassay("runs", "regrade", run.number, "--case", "odd", "--json")
    assert (again["follow_up_of"], again["results"][0]["verdict"]) == (run.run_id, "GOOD")
    listed = sqlassay("runs", "list", shop.name, "--follow-ups-of", run.number, "--json")
    assert [each["id"] for each in listed] == [again["id"]]
