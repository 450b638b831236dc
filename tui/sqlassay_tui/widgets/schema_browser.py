"""A database's tables and columns, for looking up and inserting names."""

from collections.abc import Callable

from rich.text import Text

from sqlassay.client import SqlassayError
from sqlassay.v1.products_pb2 import GetSchemaRequest, SchemaColumn, SchemaTable
from sqlassay_tui.state.background import Load, in_thread
from sqlassay_tui.text.lines import joined, line, wrap
from sqlassay_tui.widgets.row_list import Column, RowList

Entry = tuple[SchemaTable, SchemaColumn | None]
_MOST_COMMENT_LINES = 4


class SchemaBrowser(RowList[Entry]):
    def __init__(self, insert: Callable[[str], None]) -> None:
        column: Column[Entry] = Column("", self._entry, share=1)
        super().__init__("Schema", [column], key=_key, header=False)
        self._insert = insert
        self.tables: list[SchemaTable] = []
        self._unfolded: set[str] = set()
        self._has_comments = False
        self.loaded = Load()

    def load(self, product: str, database: str) -> None:
        self.when_empty, self.loaded = "Loading…", Load()
        self.set_rows([])
        request = GetSchemaRequest(product=product, database=database)
        self.run_worker(self._load(request), exclusive=True)

    @property
    def page_height(self) -> int:
        return super().page_height - self._comment_height

    def body_line(self, index: int) -> Text:
        """Under the list is the comment of the entry at the cursor, which an edge cannot hold."""
        row = index - self.top - self.page_height
        if row < 0:
            return super().body_line(index)
        if row == 0:
            return line("┄" * self.inner_width, "frame")
        lines = wrap(line(" ".join(self._comment.split()), "muted"), self.inner_width)
        if row == self._comment_height - 1:
            return line(" ".join(each.plain.strip() for each in lines[row - 1 :]), "muted")
        return lines[row - 1] if row <= len(lines) else Text()

    def on_focus(self) -> None:
        self._reveal_cursor()

    def footnote(self) -> Text | str:
        if not (self.has_focus and self.current):
            return ""
        _, column = self.current
        comment = "" if self._comment_height else self._comment
        if column is None:
            return comment or f"{self.shell.keymap.key('right')} shows columns"
        return f"→ {column.references}" if column.references else comment

    def do_open(self) -> None:
        if self.current:
            table, column = self.current
            self._insert(table.name if column is None else column.sql_name or column.name)

    def do_right(self) -> None:
        if self.current:
            self._unfolded.add(self.current[0].name)
            self._list()

    def do_left(self) -> None:
        if self.current:
            table = self.current[0].name
            self._unfolded.discard(table)
            self.move_to(self.find((table, None)) or 0)
            self._list()

    @property
    def _comment(self) -> str:
        return (self.current[1] or self.current[0]).comment if self.current else ""

    @property
    def _comment_height(self) -> int:
        """With its rule. It is the same for every entry, so that the list does not jump."""
        lines = min(super().page_height // 3, _MOST_COMMENT_LINES)
        return lines + 1 if self._has_comments and self.has_focus and lines > 1 else 0

    async def _load(self, request: GetSchemaRequest) -> None:
        try:
            schema = await in_thread(self.shell.client.products.GetSchema, request)
        except SqlassayError as error:
            self.tables, self.when_empty = [], "Not available."
            self.shell.complain(error)
        else:
            self.tables, self.when_empty = list(schema.tables), "No tables."
            self.heading = f"Schema, {schema.dialect}"
        self._has_comments = any(
            t.comment or any(c.comment for c in t.columns) for t in self.tables
        )
        self._list()
        self.loaded.set()

    def _list(self) -> None:
        entries: list[Entry] = []
        for table in self.tables:
            entries.append((table, None))
            if table.name in self._unfolded:
                entries += [(table, column) for column in table.columns]
        self.set_rows(entries)

    def _entry(self, entry: Entry) -> Text:
        table, column = entry
        if column is None:
            return line(table.name, "strong")
        key = "key" if column.primary_key else "→" if column.references else ""
        parts = [line(f" {column.name}"), line(key, "review"), line(column.type.lower(), "muted")]
        return joined(parts, " ")


def _key(entry: Entry) -> tuple[str, str | None]:
    table, column = entry
    return table.name, None if column is None else column.name
