"""A query being written, beside the schema that its names come from."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from sqlassay_tui.state.background import Load
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.schema_browser import SchemaBrowser
from sqlassay_tui.widgets.text_box import SqlBox

SCHEMA_HINTS: list[Hint] = [("open", "insert"), ("right", "columns"), ("left", "fold"), "next_pane"]


class QueryWriter(Horizontal):
    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.schema = SchemaBrowser(self._insert)
        self.sql = SqlBox(placeholder, lambda: self.schema.tables)

    def compose(self) -> ComposeResult:
        yield self.sql
        yield self.schema

    def awaited_by(self, action: str) -> Load | None:
        """In the SQL too, since Tab completes a name only once the schema is here."""
        return None if action == "previous_pane" else self.schema.loaded

    def _insert(self, name: str) -> None:
        self.sql.insert(name)
        self.screen.set_focus(self.sql)
