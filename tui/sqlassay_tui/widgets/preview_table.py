"""The first rows of one query, or the database's error."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from sqlassay.client import SqlassayError
from sqlassay.v1.cases_pb2 import Case, GetCaseRequest
from sqlassay.v1.common_pb2 import TablePage
from sqlassay.v1.products_pb2 import PreviewSqlRequest
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.text.cells import Cell, cell_text, decode
from sqlassay_tui.text.comparison import size_text
from sqlassay_tui.text.lines import block, fit, line
from sqlassay_tui.widgets.text_pane import TextPane

_WIDEST_TEXT = 32


class PreviewTable(TextPane):
    def __init__(self) -> None:
        super().__init__("Result")
        self._page = TablePage()
        self._rows: Sequence[Sequence[Cell]] = []
        self._widths: list[int] = []
        self._first_column = 0

    def say(self, message: str, tone: str = "muted", heading: str = "Result") -> None:
        self.workers.cancel_node(self)
        self._say(message, tone, heading)

    def execute(
        self, product: str, database: str, sql: str, heading: str = "Result", *, as_of: str = ""
    ) -> None:
        self.say("Executing…")
        request = PreviewSqlRequest(product=product, database=database, sql=sql, as_of=as_of)
        self.run_worker(self._execute(request, heading))

    def show_stored(self, draft: Case, otherwise: str) -> None:
        """The rows that a draft was stored with, which cost no query."""
        self.say("")
        self.run_worker(partial(self._fetch_stored, draft, otherwise))  # type: ignore[arg-type]

    def line_count(self) -> int:
        return len(self._rows) if self._widths else super().line_count()

    def header_line(self) -> Text:
        return self._row([line(column.name, "heading") for column in self._page.columns])

    def body_line(self, index: int) -> Text:
        if not self._widths:
            return super().body_line(index)
        cells = self._rows[index] if index < len(self._rows) else []
        return self._row([cell_text(cell) for cell in cells])

    def do_right(self) -> None:
        self._first_column = max(min(self._first_column + 1, len(self._widths) - 1), 0)
        self.refresh()

    def do_left(self) -> None:
        self._first_column = max(self._first_column - 1, 0)
        self.refresh()

    def _say(self, message: str, tone: str, heading: str) -> None:
        self.heading, self.header_height, self._widths = heading, 0, []
        self.show([block(message, tone)])

    async def _execute(self, request: PreviewSqlRequest, heading: str) -> None:
        try:
            preview = partial(in_thread, self.shell.client.products.PreviewSql, request)
            page = await self.shell.with_variables(preview)
        except SqlassayError as error:
            self._say(str(error), "bad", "! Error")
            return
        await self._show_page(page, heading)

    async def _fetch_stored(self, draft: Case, otherwise: str) -> None:
        request = GetCaseRequest(name=draft.name)
        try:
            stored = await in_thread(self.shell.client.cases.GetCase, request)
        except SqlassayError as error:
            self._say(str(error), "bad", "! Error")
            return
        if stored.draft.HasField("rows"):
            is_wrong = stored.draft.wrong_sql and not stored.expected_sql
            await self._show_page(stored.draft.rows, "Disliked" if is_wrong else "Result")
        else:
            self._say(otherwise, "muted", "Result")

    async def _show_page(self, page: TablePage, heading: str) -> None:
        self._rows = await in_thread(decode, page)
        self._page, self.header_height, self.top, self._first_column = page, 1, 0, 0
        self._widths = [self._measure(place) for place in range(len(page.columns))]
        self.heading = f"{heading}: {size_text(page)}"
        self.refresh()

    def _measure(self, place: int) -> int:
        column = self._page.columns[place]
        widest = max((cell_text(row[place]).cell_len for row in self._rows), default=1)
        name = min(line(column.name).cell_len, _WIDEST_TEXT)
        return max(name, widest if column.kind == "number" else min(widest, _WIDEST_TEXT))

    def _row(self, cells: list[Text]) -> Text:
        fitted = [
            fit(cell, width, right=column.kind == "number")
            for cell, width, column in zip(cells, self._widths, self._page.columns, strict=False)
        ]
        return Text("  ").join(fitted[self._first_column :])
