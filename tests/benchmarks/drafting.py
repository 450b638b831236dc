"""Drafts from a large query history by the installed command, beside one a tenth as large.

    python -m tests.benchmarks.drafting [ROWS] [FORMAT ...]

Time is the whole command's, with the upload and the 50 queries that it keeps. Memory is the peak
resident size of the backend and its workers together, in a backend that is new each time.
"""

import sys
import tempfile
from pathlib import Path

from sqlassay.client import Client
from sqlassay_server.demo.folder import PRODUCT_FILE, write_demo
from tests.benchmarks.commands import fresh_home, print_row, sqlassay
from tests.benchmarks.history_files import FORMATS, write_history
from tests.benchmarks.large_results import ROUNDS, cost_of, print_costs

MOST_SECONDS, MOST_MEGABYTES, MOST_TIMES = 60, 500, 10


def costs_of(rows, file_format):
    with tempfile.TemporaryDirectory() as folder:
        write_history(history := Path(folder, f"history.{file_format}"), rows, file_format)
        return [measured(history, rows) for _ in range(ROUNDS)], history.stat().st_size


def measured(history, rows):
    with fresh_home(), Client() as client:
        write_demo(Path.cwd())
        product = sqlassay("products", "apply", PRODUCT_FILE)["name"]
        summary, cost = cost_of(lambda: sqlassay("cases", "draft", product, history), client)
        seen = sum(each.draft.seen for each in client.list_cases(product, drafts=True))
        assert summary["drafted"] == 50, summary
        assert seen + sum(each["count"] for each in summary["skipped"]) == rows, summary
        return cost


def main(rows, formats):
    for file_format in formats:
        (large, size), (small, _) = costs_of(rows, file_format), costs_of(rows // 10, file_format)
        work, seconds = f"{file_format}, {size / 1e6:,.0f} MB", [cost.seconds for cost in large]
        print_row(work, seconds, "Limit", [MOST_SECONDS] * ROUNDS, at_most=1)
        print_costs(work, large, small, MOST_TIMES, MOST_MEGABYTES)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, sys.argv[2:] or FORMATS)
