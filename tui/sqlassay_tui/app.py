"""The terminal UI. The App only decides which screen is open."""

import asyncio
import gc
import sys
from concurrent.futures import Future

from sqlassay.client import Client, SqlassayError
from sqlassay.names import product_id
from sqlassay.v1.products_pb2 import Product
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.flows import guide, new_product, unsaved, variables
from sqlassay_tui.parting import parting_words
from sqlassay_tui.screens.welcome import Welcome
from sqlassay_tui.screens.workbench import Workbench
from sqlassay_tui.shell import Shell, View
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.wording import printable

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_BLANK_SECONDS = 2


class SqlassayApp(Shell, inherit_bindings=False):
    TITLE = "sqlassay"
    CSS_PATH = "app.tcss"
    VERTICAL_BREAKPOINTS = [(0, "short"), (40, "tall")]  # noqa: RUF012

    def __init__(
        self,
        client: Client,
        product: str | None = None,
        run: Run | None = None,
        checked: Future[None] | None = None,
    ) -> None:
        super().__init__(client)
        self._checked = checked
        self._asked_for = product_id(run.product) if run else product
        self._first_run = run

    async def on_mount(self) -> None:
        if self.preferences.problem:
            self.complain(self.preferences.problem)
        # Keys that are typed meanwhile wait for the first screen.
        notice = asyncio.get_running_loop().call_later(_BLANK_SECONDS, self._tell_of_the_wait)
        try:
            if self._checked:
                await asyncio.wrap_future(self._checked)
            await self._open_first(self._asked_for, self._first_run)
            unsaved.announce(self)
        except SqlassayError:
            # run_ui raises it, once the terminal is back.
            self.leaving.force()
        finally:
            notice.cancel()

    def _tell_of_the_wait(self) -> None:
        # Textual paints nothing until the app is mounted.
        if not self.is_headless:
            said = f"Waiting for the backend… {self.keymap.key('back')} quits."
            print(said, end="\r", file=sys.__stderr__, flush=True)

    async def ask_for_variable(self, name: str) -> None:
        await variables.ask(self, name)

    def do_help(self) -> None:
        if isinstance(self.screen, View):
            guide.show_help(self, *self.screen.explain())

    def do_palette(self) -> None:
        guide.show_palette(self)

    def do_choose_theme(self) -> None:
        guide.choose_theme(self)

    def do_switch_product(self) -> None:
        new_product.switch(self, self._open)

    def do_new_product(self) -> None:
        new_product.connect(self, self._open_soon)

    def do_apply_product(self) -> None:
        new_product.apply_file(self, self._open_soon)

    def do_open_demo(self) -> None:
        new_product.open_demo(self, self._open_soon)

    async def _open_first(self, name: str | None = None, run: Run | None = None) -> None:
        try:
            if self.client.remote:
                self.server = await in_thread(lambda: self.client.server_status() or self.server)
            listed: list[Product] = await in_thread(list, self.client.list_products())
        except SqlassayError as error:
            await self._replace_screens(Welcome(problem=str(error)))
            return
        products = {product_id(product.name): product for product in listed}
        last = products.get(self.preferences.product) or next(iter(listed), None)
        # Someone who has only tried the demo came here for their own project.
        dbt = new_product.local_dbt_project(self) if products.keys() <= {"demo"} else None
        if product := products.get(name) if name else None if dbt else last:
            await self._open(product, run)
        else:
            problem = f"There is no product named {name}." if name else ""
            welcome = Welcome(
                has_products=bool(products), problem=problem, dbt=dbt.name if dbt else ""
            )
            await self._replace_screens(welcome)

    def _open_soon(self, product: Product, run: Run | None = None) -> None:
        self.call_later(self._open, product, run)

    async def _open(self, product: Product, run: Run | None = None) -> None:
        self.preferences.remember(product=product_id(product.name))
        workspace = Workspace(self.client, product)
        await workspace.load_first_screen()
        await self._replace_screens(Workbench(workspace, run, self._product_deleted))
        for warning in product.warnings:
            self.warn(warning)

    def _product_deleted(self) -> None:
        self.call_later(self._open_first)

    async def _replace_screens(self, screen: View) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        await self.push_screen(screen)


def run_ui(
    client: Client, product: str | None = None, *, run: Run | None = None, checked: Future[None]
) -> None:
    """Opens on `run`'s live page if one is given, else on the product's cases.

    If `checked` fails, the UI closes and its error is raised.
    """
    app = SqlassayApp(client, product, run, checked)
    # A collection that walks every loaded module would show as a stutter between two cases.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    app.run()
    if checked.done():
        checked.result()
    for message in parting_words(app):
        print(printable(message), file=sys.stderr)
    # It ends the calls that the user would not wait for.
    client.close()
    if app.return_code:
        raise SystemExit(3)
