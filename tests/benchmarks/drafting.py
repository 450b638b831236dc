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
from tests.benchmarks.commands import fresh_home, sqlassay
from tests.benchmarks.history_files import FORMATS, write_history
from tests.benchmarks.large_results import cost_of

MOST_SECONDS, MOST_MEGABYTES, MOST_TIMES = 60, 500, 10


def measured(rows, file_format):
    with tempfile.TemporaryDirectory() as folder, fresh_home(), Client() as client:
        write_history(history := Path(folder, f"history.{file_format}"), rows, file_format)
        write_demo(Path.cwd())
        product = sqlassay("products", "apply", PRODUCT_FILE)["name"]
        summary, cost = cost_of(lambda: sqlassay("cases", "draft", product, history), client)
        seen = sum(each.draft.seen for each in client.list_cases(product, drafts=True))
        assert summary["drafted"] == 50, summary
        assert seen + sum(each["count"] for each in summary["skipped"]) == rows, summary
        return cost, history.stat().st_size


def main(rows, formats):
    print(
        f"| History | {rows:,} rows | Peak memory | {rows // 10:,} rows | Ratio | Targets |\n"
        + "|---" * 6
        + "|"
    )
    for file_format in formats:
        (large, size), (small, _) = measured(rows, file_format), measured(rows // 10, file_format)
        ratio = large.seconds / small.seconds
        is_met = large.seconds < MOST_SECONDS and large.megabytes < MOST_MEGABYTES
        print(
            f"| {file_format}, {size / 1e6:,.0f} MB | {large.seconds:.1f} s "
            f"| {large.megabytes:,.0f} MB | {small.seconds:.1f} s | {ratio:.1f} "
            f"| {'met' if is_met and ratio <= MOST_TIMES else 'missed'} |",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, sys.argv[2:] or FORMATS)
