"""The labels that the backend has not confirmed. None that failed is forgotten."""

import asyncio
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field

from sqlassay.client import Client, SqlassayError
from sqlassay.v1.results_pb2 import Label, LabelResultRequest, Result
from sqlassay_tui.state.background import Observable, to_loop
from sqlassay_tui.state.label_sender import LabelSender

_REDRAW_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class SentLabel:
    result: Result
    run_number: int
    # None clears the label.
    label: Label | None
    on_stored: Callable[[Result], None]
    request: LabelResultRequest
    outcome: Future[Result]

    @property
    def error(self) -> BaseException | None:
        return self.outcome.exception() if self.outcome.done() else None

    @property
    def is_conflict(self) -> bool:
        """It was held back, since it would overturn another reviewer's label."""
        return isinstance(error := self.error, SqlassayError) and error.reason == "LABEL_CONFLICT"


@dataclass(frozen=True)
class Step:
    """What one key did. By a result's name, None being no label."""

    before: Mapping[str, Label | None]
    after: Mapping[str, Label | None]
    # Takes back what came with the label, such as an accepted query.
    undo_rest: Callable[[], None] | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Labels(Observable):
    def __init__(self, client: Client) -> None:
        super().__init__()
        self._sender = LabelSender(client)
        self.unconfirmed: dict[str, SentLabel] = {}
        # By run, what can be undone. It outlasts a look at another run.
        self.steps: dict[str, list[Step]] = defaultdict(list)
        self._announcing = False

    @property
    def failed(self) -> list[SentLabel]:
        return [sent for sent in self.unconfirmed.values() if sent.error]

    @property
    def unstored(self) -> list[SentLabel]:
        """Those that failed, and those that the backend has not answered."""
        return [sent for sent in self.unconfirmed.values() if sent.error or not sent.outcome.done()]

    def send(
        self,
        result: Result,
        run_number: int,
        label: Label | None,
        on_stored: Callable[[Result], None],
        terms: LabelResultRequest,
    ) -> None:
        """`terms` has the request's other fields."""
        request = LabelResultRequest(
            name=result.name, clear=label is None, generated_sql=result.generated_sql
        )
        request.MergeFrom(terms)
        if label is not None:
            request.verdict, request.note = label.verdict, label.note
        outcome = self._sender.send(request, result)
        sent = SentLabel(result, run_number, label, on_stored, request, outcome)
        self.unconfirmed[result.name] = sent
        outcome.add_done_callback(to_loop(lambda _: self._settle(sent)))

    def send_failed_again(self) -> None:
        for sent in self.failed:
            self.send(sent.result, sent.run_number, sent.label, sent.on_stored, sent.request)
        self.announce()

    def resolve(self, conflicts: Iterable[SentLabel], *, overwrite: bool) -> None:
        for sent in conflicts:
            if self.unconfirmed.get(sent.result.name) is sent:
                del self.unconfirmed[sent.result.name]
                if overwrite:
                    sent.request.ClearField("known_label_time")
                    self.send(
                        sent.result, sent.run_number, sent.label, sent.on_stored, sent.request
                    )
        self.announce()

    def catch_up(self, seconds: float | None = None) -> bool:
        """Waits until every label that was sent is stored or has failed. False if time ran out."""
        return self._sender.catch_up(seconds)

    def _settle(self, sent: SentLabel) -> None:
        if not sent.error:
            sent.on_stored(sent.outcome.result())
            if self.unconfirmed.get(sent.result.name) is sent:
                del self.unconfirmed[sent.result.name]
        if not self._announcing:
            self._announcing = True
            # A key may have sent thousands, and a redraw for each would hold up the next key.
            pause = _REDRAW_SECONDS if len(self.unconfirmed) > 1 else 0
            asyncio.get_running_loop().call_later(pause, self._announce_settled)

    def _announce_settled(self) -> None:
        self._announcing = False
        self.announce()
