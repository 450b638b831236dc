"""A database's tables and columns, for looking up and inserting names."""

from collections.abc import Callable

from rich.text import Text

from sqlassay.client import SqlassayError
from sqlassay.v1.products_pb2 import GetSchemaRequest, SchemaColumn, SchemaTable
from sqlassay_tui.state.background import Load, in_thread
from sqlassay_tui.text.lines import joined, line
from sqlassay_tui.widgets.row_list import Column, RowList

Entry = tuple[SchemaTable, SchemaColumn | None]


class SchemaBrowser(RowList[Entry]):
    def __init__(self, insert: Callable[[str], None]) -> None:
        column: Column[Entry] = Column("", self._entry, share=1)
        super().__init__("Schema", [column], key=_key, header=False)
        self._insert = insert
        self.tables: list[SchemaTable] = []
        self._unfolded: set[str] = set()
        self.loaded = Load()

    def load(self, product: str, database: str) -> None:
        self.when_empty, self.loaded = "Loading…", Load()
        self.set_rows([])
        request = GetSchemaRequest(product=product, database=database)
        self.run_worker(self._load(request), exclusive=True)

    def footnote(self) -> Text | str:
        if not (self.has_focus and self.current):
            return ""
        table, column = self.current
        if column is None:
            return table.comment or f"{self.shell.keymap.key('right')} shows columns"
        return (
            f"→ {column.references} {column.comment}".strip()
            if column.references
            else column.comment
        )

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

    async def _load(self, request: GetSchemaRequest) -> None:
        try:
            schema = await in_thread(self.shell.client.products.GetSchema, request)
        except SqlassayError as error:
            self.tables, self.when_empty = [], "Not available."
            self.shell.complain(error)
        else:
            self.tables, self.when_empty = list(schema.tables), "No tables."
            self.heading = f"Schema, {schema.dialect}"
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
