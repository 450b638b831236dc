"""How fast the installed UI paints, on a real backend. Exits 1 if it misses a target."""

import sqlite3
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from sqlassay.client import Client
from tests.benchmarks.commands import print_row
from tests.benchmarks.ui_terminal import Terminal
from tests.tui.shop import Shop

CASES, LARGE_ROWS, MOVES, STARTS = 10_000, 100_000, 200, 9
LARGE_EVERY = 10
PAUSE_SECONDS = 0.2
NEXT_CASE_TARGET_MS, FIRST_PAINT_TARGET = 50, 2
SQLASSAY = str(Path(sys.executable).with_name("sqlassay"))
BARE_APP = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("painted")

Bare().run()
"""


def case(number):
    """Its answer differs, and its rows hold a word that is nowhere in its SQL."""
    is_large = number <= 2 * MOVES and number % LARGE_EVERY == LARGE_EVERY - 1
    rows = f"FROM sales WHERE id <= {LARGE_ROWS if is_large else 20}"
    start = f"SELECT 'row' || {number} || 'x' AS mark, id"
    expected, generated = (f"{start}, {amount} {rows}" for amount in ("amount", "amount * 2"))
    return f"case-{number}", f"Question-{number}?", "", expected, generated


def build(client, folder):
    with closing(sqlite3.connect(folder / "sales.db")) as connection, connection:
        connection.execute("CREATE TABLE sales (id INTEGER PRIMARY KEY, amount REAL)")
        rows = ((row, row * 1.25) for row in range(1, LARGE_ROWS + 1))
        connection.executemany("INSERT INTO sales VALUES (?, ?)", rows)
    cases = [case(number) for number in range(CASES)]
    run = Shop(client, "bench", f"sqlite:///{folder}/sales.db", cases).graded_run()
    assert run.scores.needs_review == CASES


def first_paint(environment):
    def start(command, text):
        with Terminal(command, environment) as terminal:
            return terminal.seconds_until(text)

    pairs = [
        (start([sys.executable, "-c", BARE_APP], "painted"), start([SQLASSAY], "Question-0?"))
        for _ in range(1 + STARTS)
    ][1:]
    bare, ours = zip(*pairs, strict=True)
    return print_row("First paint", ours, "Bare Textual", bare, "ms", at_most=FIRST_PAINT_TARGET)


def next_case(environment):
    with Terminal([SQLASSAY], environment) as warming_up:
        warming_up.seconds_until("Question-0?")
        warming_up.press("3")
        warming_up.seconds_until("row0x")
    with Terminal([SQLASSAY], environment) as terminal:
        terminal.seconds_until(f"{CASES:,} cases")
        terminal.press("3")
        print(f"opening the review: {terminal.seconds_until('row0x') * 1000:.0f} ms")
        return all([moves(terminal, "n", first=1), moves(terminal, "+", first=MOVES + 1)])


def moves(terminal, key, first):
    times = []
    for number in range(first, first + MOVES):
        terminal.rest(PAUSE_SECONDS)
        terminal.press(key)
        times.append(terminal.seconds_until(f"row{number}x") * 1000)
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"next case by {key}: median {median:.0f} ms, p95 {p95:.0f} ms, most {max(times):.0f} ms")
    return p95 < NEXT_CASE_TARGET_MS


def main():
    with tempfile.TemporaryDirectory() as name, Client(Path(name, "home")) as client:
        environment = {
            "SQLASSAY_HOME": str(client.backend.home.path),
            # An installed program has its bytecode, which a checkout may be told not to keep.
            "PYTHONPYCACHEPREFIX": str(Path(name, "bytecode")),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        try:
            print(f"Grading {CASES:,} cases first…", file=sys.stderr)
            build(client, Path(name))
            return 0 if all([first_paint(environment), next_case(environment)]) else 1
        finally:
            client.backend.stop()


if __name__ == "__main__":
    sys.exit(main())
