"""What is printed once the UI has closed: all that was not stored, and the runs that go on."""

import shlex
from collections.abc import Iterator
from contextlib import suppress

from sqlassay.client import Client, SqlassayError
from sqlassay.names import product_id
from sqlassay.v1.common_pb2 import REASON_UNSPECIFIED
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.labels import SentLabel
from sqlassay_tui.state.leaving import in_time
from sqlassay_tui.wording import counted, verdict_mark

_LABEL_SECONDS = 0.2
# With labels at stake, a slow link must not pass for a frozen backend.
_PATIENCE_SECONDS = 2.0


def parting_words(app: Shell) -> Iterator[str]:
    """Waits for the labels that are still on their way, for as long as the backend answers."""
    is_silent = False
    if waiting := len(app.labels.unstored) - len(app.labels.failed):
        yield f"Storing {counted(waiting, 'label')}… Ctrl+C stops waiting."
        with suppress(KeyboardInterrupt):
            while not (is_silent or app.labels.catch_up(_LABEL_SECONDS)):
                is_silent = not in_time(app.client.server_status, _PATIENCE_SECONDS)
    unstored = app.labels.unstored
    yield from map(_how_to_store, unstored)
    for change in app.leaving.unconfirmed_changes:
        yield f"The backend has not confirmed this, so it may NOT be stored: {change}."
    for key in app.unsaved.listed() if app.leaving.unconfirmed_changes else ():
        yield f"Your text of {key.subject} in {key.product} is kept. Edit that to get it back."
    if not all(map(app.is_key_to_quit, app.typed_ahead)):
        yield "The keys that were still waiting did nothing."
    if is_silent or app.leaving.is_forced or not all(sent.error for sent in unstored):
        return
    listed = in_time(lambda: list(_active_runs(app.client)))
    for run in listed.result() if listed else ():
        yield (
            f"Run #{run.number} goes on. Come back with `sqlassay {product_id(run.product)}`, "
            f"or follow it with `sqlassay runs watch {run.number}`."
        )


def _how_to_store(sent: SentLabel) -> str:
    verdict = verdict_mark(sent.label.verdict, REASON_UNSPECIFIED)[1] if sent.label else "clear"
    command = ["sqlassay", "label", str(sent.run_number), sent.result.case_id, verdict]
    command += ["--attempt", str(sent.result.attempt)] * (sent.result.attempt > 1)
    command += ["--note", sent.label.note] if sent.label and sent.label.note else []
    why = sent.error or "the backend has not answered."
    return f"A label was NOT stored: {why}\nTo store it: {shlex.join(command)}"


def _active_runs(client: Client) -> Iterator[Run]:
    # A remote server may be gone by now, and may be running another team's product.
    backend = None
    with suppress(SqlassayError):
        backend = client.server_status()
    for run_id in backend.active_runs if backend else []:
        with suppress(SqlassayError):
            yield client.get_run(run_id)
