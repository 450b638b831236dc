"""The result tables that review shows, until they expire."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlassay_server.model.comparison import ComparisonSummary
from sqlassay_server.model.packed import PackedComparison
from sqlassay_server.model.run import Result
from sqlassay_server.store.codec import Codec, instant
from sqlassay_server.store.database import StorePart

_SUMMARY = Codec(ComparisonSummary)
# Tables that someone asked for again last ten minutes even where none are to be kept.
EXPIRED = """executed_at < ? - 600 * refreshed - 86400 * (
    SELECT keep_tables_days FROM results JOIN runs ON number = run JOIN products ON name = product
    WHERE key = result)"""


@dataclass(frozen=True, slots=True)
class StoredComparison:
    packed: PackedComparison
    executed_at: datetime
    refreshed: bool


class ComparisonStore(StorePart):
    def find(self, result: Result, expected_index: int) -> StoredComparison | None:
        query = f"""SELECT * FROM comparisons
                    WHERE result = ? AND expected_index = ? AND NOT {EXPIRED}"""
        row = next(iter(self._database.rows(query, result.key, expected_index, time.time())), None)
        if row is None:
            return None
        packed = PackedComparison(_SUMMARY.load(row["summary_json"]), row["arrow_ipc"])
        return StoredComparison(packed, instant(row["executed_at"]), bool(row["refreshed"]))

    def put(
        self, result: Result, comparisons: Sequence[PackedComparison], *, refreshed: bool = False
    ) -> None:
        now = time.time()
        with self._database.writing(flush=False) as db:
            db.executemany(
                "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (result.key, index, now, refreshed, _SUMMARY.dump(packed.summary), packed.ipc)
                    for index, packed in enumerate(comparisons)
                ),
            )
