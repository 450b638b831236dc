"""Writes query results for the judge: their shape, and a sample that leads with what differs."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlassay_server.agents.scrubber import Scrubber
from sqlassay_server.model.comparison import Comparison, Side

_LONGEST_CELL = 200
_LONGEST_ERROR = 1000
_MOST_COLUMNS = 30
# For one group of rows.
_MOST_CHARACTERS = 6000


@dataclass(frozen=True, slots=True)
class Passage:
    """Text for the judge, and its stand-in for the request's key, with nothing left to chance."""

    text: str
    stable: str

    @classmethod
    def of(cls, text: str) -> "Passage":
        return cls(text, text)

    @classmethod
    def joined(cls, passages: list["Passage"]) -> "Passage":
        return cls(
            "\n".join(passage.text for passage in passages if passage.text),
            "\n".join(passage.stable for passage in passages if passage.stable),
        )


class ResultWriter:
    def __init__(self, sample_rows: int, scrubber: Scrubber) -> None:
        """With `sample_rows` 0, nothing that could hold a value is written."""
        self._sample_rows = sample_rows
        self._scrubber = scrubber

    def shape(self, side: Side) -> Passage:
        if side.error:
            # A database's error may quote a value, and whichever bad row it met first.
            error = self._scrubber.text(side.error, _LONGEST_ERROR) if self._sample_rows else ""
            return Passage(f"It failed. {error}".strip(), "It failed.")
        if not side.columns:
            return Passage.of("It was not run.")
        # PIVOT makes column names out of values.
        columns = [
            f"{column.name[:_LONGEST_CELL]} ({column.kind})" if self._sample_rows else column.kind
            for column in side.columns[:_MOST_COLUMNS]
        ]
        rows = f"more than {side.row_count}" if side.truncated else side.row_count
        more = ", …" if len(side.columns) > _MOST_COLUMNS else ""
        listed = ", ".join(columns) + more
        return Passage.of(f"Rows: {rows}. Columns ({len(side.columns)}): {listed}")

    def rows(self, comparison: Comparison) -> Passage:
        summary = comparison.summary
        generated, expected = summary.generated, summary.expected
        pairs = comparison.rows.to_pylist() if self._sample_rows else []
        if not (generated.columns and expected.columns):
            side, prefix = (generated, "g") if generated.columns else (expected, "e")
            lines = self._lines(pairs, side, prefix)
            return self._group("Rows", lines, side.row_count, side.truncated)
        differing = [pair for pair in pairs if not _is_same(pair)]
        same = [pair for pair in pairs if _is_same(pair)]
        groups = [
            (
                "Generated rows with no equal in the expected result",
                self._lines(differing, generated, "g"),
                summary.extra_rows + summary.changed_rows,
            ),
            (
                "Expected rows with no equal in the generated result",
                self._lines(differing, expected, "e"),
                summary.missing_rows + summary.changed_rows,
            ),
            ("Rows in both, as generated", self._lines(same, generated, "g"), summary.same_rows),
        ]
        is_cut = generated.truncated or expected.truncated
        passages = [self._group(*group, is_cut) for group in groups]
        return Passage.joined([Passage.of(_unpaired(summary.pairing)), *passages])

    def _group(self, title: str, lines: list[str], count: int, is_cut: bool) -> Passage:
        heading = f"{title}: {count}"
        shown, size = [], 0
        for line in sorted(lines)[: self._sample_rows]:
            if size < _MOST_CHARACTERS:
                shown.append(line)
            size += len(line)
        note = f" ({len(shown)} shown)" if 0 < len(shown) < count else ""
        text = "\n".join([heading + note, *shown])
        if is_cut:
            return Passage(text, title)
        # When only some rows were kept, the engine's order decided which.
        stable = [heading, *sorted(lines)] if len(lines) >= count else [heading]
        return Passage(text, "\n".join(stable))

    def _lines(self, pairs: list[dict[str, Any]], side: Side, prefix: str) -> list[str]:
        place = "generated_row" if prefix == "g" else "expected_row"
        fields = [f"{prefix}{index}" for index in range(min(len(side.columns), _MOST_COLUMNS))]
        return [
            "[" + ", ".join(self._cell(pair[field]) for field in fields) + "]"
            for pair in pairs
            if pair.get(place) is not None
        ]

    def _cell(self, value: Any) -> str:
        if value is None or isinstance(value, bool):
            return json.dumps(value)
        if isinstance(value, float):
            # The last digits of a parallel sum differ from one run to the next.
            return f"{value:.12g}"
        if isinstance(value, int | Decimal):
            return str(value)
        text = f"0x{value.hex()}" if isinstance(value, bytes) else str(value)
        return json.dumps(self._scrubber.text(text, _LONGEST_CELL), ensure_ascii=False)


def _is_same(pair: dict[str, Any]) -> bool:
    both = pair["generated_row"] is not None and pair["expected_row"] is not None
    return both and not pair["differing_columns"]


def _unpaired(pairing: tuple[int | None, ...]) -> str:
    places = ", ".join(str(place) for place, partner in enumerate(pairing, 1) if partner is None)
    return f"Expected columns with no counterpart, by position: {places}" if places else ""
