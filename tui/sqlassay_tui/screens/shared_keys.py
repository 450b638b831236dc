"""The actions that every page of a product offers, and that only open a flow."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlassay.v1.products_pb2 import GetProductRequest
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.flows import exporting, product_settings, repairs, runs
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.workspace import Workspace


@dataclass(frozen=True)
class SharedKeys:
    shell: Shell
    workspace: Workspace
    run_in_view: Callable[[], Run | None]

    def do_pause(self) -> None:
        self._on_run(runs.pause_or_resume)

    def do_ask_again(self) -> None:
        self._on_run(runs.ask_again)

    def do_cancel_run(self) -> None:
        self._on_run(runs.cancel)

    def do_pin_baseline(self) -> None:
        self._on_run(runs.pin_or_unpin)

    def do_explain_run(self) -> None:
        self._on_run(repairs.explain_run)

    def do_export(self) -> None:
        self._on_run(exporting.export_run)

    def do_judge_agreement(self) -> None:
        runs.show_judge_agreement(self.shell, self.workspace)

    def do_edit_product(self) -> None:
        product_settings.edit(self.shell, self.workspace)

    def do_edit_agent(self) -> None:
        product_settings.choose_agent(self.shell, self.workspace)

    def do_edit_examples(self) -> None:
        product_settings.choose_example(self.shell, self.workspace)

    def do_edit_judge(self) -> None:
        product_settings.edit_judge(self.shell, self.workspace)

    def do_delete_product(self) -> None:
        product_settings.delete(self.shell, self.workspace)

    def do_store_labels(self) -> None:
        self.shell.labels.send_failed_again()

    def do_reconnect(self) -> None:
        request = GetProductRequest(name=self.workspace.product.name)
        self.shell.attempt(lambda: in_thread(self.shell.client.products.GetProduct, request))

    def _on_run(self, flow: Callable[[Shell, Workspace, Run], None]) -> None:
        if run := self.run_in_view():
            flow(self.shell, self.workspace, run)
