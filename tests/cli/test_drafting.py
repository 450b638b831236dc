"""From saved SQL and a history to a run, by the installed command."""

from tests.workbench import Bench


def test_drafts_are_listed_edited_approved_and_taken_back(sqlassay, client, shop, tmp_path):
    product = Bench(client, shop).id
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved" / "a.sql").write_text("-- [b]How many?\nSELECT count(*) FROM orders")
    (tmp_path / "history.csv").write_text(
        "query_text\nSELECT sum(amount) FROM orders\nDROP TABLE orders\nselect count(*) from orders"
    )
    drafted = sqlassay("cases", "draft", product, "saved", "history.csv", "--json")
    (skipped,) = drafted["skipped"]
    assert (drafted["drafted"], skipped["source"], skipped["count"]) == (2, "history.csv", 1)
    assert "write" in skipped["why"]
    asked, unasked = sqlassay("cases", "list", product, "--drafts", "--json")
    assert (asked["question"], asked["seen"], unasked["seen"]) == ("[b]How many?", 2, 1)
    assert "needs question" in sqlassay("cases", "list", product, "--drafts").stdout
    assert "saved/a.sql" in sqlassay("cases", "show", product, asked["id"]).stdout
    assert "no question" in sqlassay("cases", "approve", product, unasked["id"], status=1).stdout
    sqlassay("cases", "edit", product, unasked["id"], "--question", "How much?")
    assert sqlassay("cases", "approve", product, "--all").stdout == "Approved 2 drafts.\n"
    assert sqlassay("cases", "reopen", product, asked["id"], "--json")["reopened"] == 1
    assert sqlassay("cases", "reject", product, "--all", "--json")["case_ids"] == [asked["id"]]
    assert [case.question for case in client.list_cases(product)] == ["How much?"]
    (tmp_path / "notes.txt").write_text("Ask about refunds.")
    assert "notes.txt: not a" in sqlassay("cases", "draft", product, "notes.txt", status=2).stderr
