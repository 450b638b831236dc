"""Progress of long work, on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlassay_tui.cli.diagnostics import tell

# Called with the work that is done, the total or else 0, and a note.
Report = Callable[[int, int, str], None]
_LINE_EVERY_SECONDS = 10


@contextmanager
def progress(title: str) -> Iterator[Report]:
    """A bar in a terminal. In a log, a line now and then."""
    if not sys.stderr.isatty():
        yield _as_lines(title)
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (title, BarColumn(24), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns,
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=None)

        def report(done: int, total: int, note: str) -> None:
            bar.update(task, completed=done, total=total, description=note)
            # To `update`, None means that the total stays.
            bar.tasks[0].total = total or None

        yield report


def _as_lines(title: str) -> Report:
    last = time.monotonic()

    def report(done: int, total: int, note: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _LINE_EVERY_SECONDS:
            last = time.monotonic()
            tell(f"{title} {done}/{total or '?'} {note}".strip())

    return report
