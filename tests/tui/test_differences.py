"""Moving through the differences of two long queries in review."""

from sqlassay.v1.results_pb2 import ExplainResultRequest
from tests.tui.test_review import reviewing

ITEMS = ", ".join(f"{n} AS item_{n}" for n in range(20))
EXPECTED = f"SELECT {ITEMS}, o.id FROM orders o WHERE o.status = 'paid' ORDER BY o.id"
ANSWER = f"SELECT {ITEMS}, id, amount FROM orders ORDER BY id".replace("3 AS", "3.0 AS", 2)


async def test_keys_reach_each_difference_and_a_repair_leaves_the_reader_in_place(make_shop):
    shop = make_shop(cases=[("long", "Which are paid?", "", EXPECTED, ANSWER)])
    (result,) = shop.client.list_results(shop.graded_run())
    async with reviewing(shop, size=(80, 24)) as ui:
        await ui.sees("3.0 AS item_3", "difference 1 of 4")
        await ui.press("]", "]", "]")
        await ui.sees("WHERE o.status", "difference 4 of 4")
        shop.client.results.ExplainResult(ExplainResultRequest(result=result.name))
        await ui.sees("FROM orders▲", "difference 3 of 3")

        pane = ui.page.comparison.sql
        await ui.press("tab", "g")
        await ui.until(lambda: pane.has_focus and not pane.top)
        seen = ""
        for _ in range(0, pane.line_count(), pane.page_height):
            seen += "".join(pane.draw(y).plain for y in range(pane.outer_size.height))
            pane.do_page_down()
        assert all(line.generated in seen and line.expected in seen for line in pane.sql_lines)
