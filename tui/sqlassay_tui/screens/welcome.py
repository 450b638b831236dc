"""The first screen, for as long as no product is open."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from sqlassay_tui.shell import View
from sqlassay_tui.text.lines import line
from sqlassay_tui.widgets.key_bar import KeyBar
from sqlassay_tui.widgets.row_list import Column, RowList
from sqlassay_tui.wording import printable

Way = tuple[str, str, str]
_WAYS: Sequence[Way] = [
    ("open_demo", "Try the demo", "a sample shop; no key, no network"),
    ("new_product", "Connect a database", "PostgreSQL, DuckDB, SQLite and more"),
    ("apply_product", "Apply a product file", "settings that you keep in YAML"),
]
_EXISTING: Way = ("switch_product", "Open a product", "one that is already here")
_ABOUT = (
    "Is your text-to-SQL agent right? Give it questions, let the database\n"
    "grade its answers, and review what is left with one key each."
)


class Welcome(View):
    def __init__(self, *, has_products: bool = False, problem: str = "", dbt: str = "") -> None:
        """`dbt` names the dbt project that the working folder is in."""
        super().__init__()
        self._ways = [_EXISTING, *_WAYS] if has_products else _WAYS
        if dbt:
            others = (way for way in self._ways if way[0] != "new_product")
            self._ways = [("new_product", "Use this dbt project", dbt), *others]
        self._problem = problem
        columns: list[Column[Way]] = [
            Column("", lambda way: line(way[1], "strong"), width=24),
            Column("", lambda way: line(way[2], "muted"), share=1),
        ]
        self._menu = RowList("Start", columns, key=lambda way: way[0], header=False)

    def compose(self) -> ComposeResult:
        with Vertical(id="greeting"):
            yield Static("sqlassay", id="name")
            yield Static(_ABOUT, id="about")
            yield self._menu
            yield Static(printable(self._problem), markup=False, id="problem")
        yield KeyBar(lambda: [("open", "choose")], lambda: ["palette", "help", ("back", "quit")])

    def begin(self) -> None:
        self._menu.styles.height = len(self._ways) + 2
        self._menu.set_rows(self._ways)
        self.set_focus(self._menu)

    def explain(self) -> tuple[str, Mapping[str, str]]:
        return "A product is a database with its questions, its agents and their runs.", {}

    async def do_open(self) -> None:
        await self.shell.perform(self._ways[self._menu.cursor][0])

    def do_back(self) -> None:
        self.app.exit()
