"""Works out the way in which an answer's result stands to the expected ones."""

import math
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.grade import MATCHES, Reason
from sqlassay_server.model.manner import Manner, Ratios
from sqlassay_server.model.table import Kind, Outcome, Table

# Columns whose totals are within this factor are taken to stand for each other.
_NEAR = 2


def manner_of(reason: Reason, outcomes: Sequence[Outcome], answer: Outcome | None) -> Manner | None:
    """`outcomes` are those of the expected queries. None unless the answer gave a table."""
    if not isinstance(answer, Table):
        return None
    if reason in MATCHES:
        return Manner(matches=True, is_empty=_is_empty(answer))
    expected = [each for each in outcomes if isinstance(each, Table)]
    totals = _totals(answer)
    is_whole = not any(each.truncated for each in (answer, *expected))
    return Manner(
        matches=False,
        is_empty=_is_empty(answer),
        expects_empty=bool(expected) and all(map(_is_empty, expected)),
        width=len(answer.columns),
        expected_width=min((len(each.columns) for each in expected), default=0),
        kinds=tuple(sorted(_kinds_with_values(answer))),
        expected_null_columns=sum(len(x.columns) - len(_kinds_with_values(x)) for x in expected),
        rows=answer.row_count,
        expected_rows=expected[0].row_count if expected else 0,
        figures=tuple(_ratios(totals, _totals(each)) for each in expected if is_whole),
    )


def _is_empty(table: Table) -> bool:
    if table.row_count != 1 or table.is_cut:
        return table.row_count == 0 and not table.is_cut
    return all(
        not values[0].is_valid or (column.kind is Kind.NUMBER and float(values[0].as_py()) == 0)
        for column, values in zip(table.columns, table.data.columns, strict=True)
    )


def _kinds_with_values(table: Table) -> list[str]:
    columns = zip(table.columns, table.data.columns, strict=True)
    return [column.kind.value for column, values in columns if values.null_count < len(values)]


def _ratios(offered: Sequence[float], wanted: Sequence[float]) -> Ratios:
    """Pairs the columns that are near in size, and then the rest if that can only go one way."""
    near = sorted(
        (gap, ours, theirs)
        for ours, total in enumerate(wanted)
        for theirs, other in enumerate(offered)
        if (gap := abs(math.log(abs(other)) - math.log(abs(total)))) < math.log(_NEAR)
    )
    partners: dict[int, int] = {}
    for _, ours, theirs in near:
        if ours not in partners and theirs not in partners.values():
            partners[ours] = theirs
    left = [place for place in range(len(wanted)) if place not in partners]
    spare = [place for place in range(len(offered)) if place not in partners.values()]
    if len(left) == len(spare):
        partners |= zip(left, spare, strict=True)
    return tuple(
        _short(offered[partners[place]] / total) if place in partners else None
        for place, total in enumerate(wanted)
    )


def _short(ratio: float) -> float | None:
    return float(f"{ratio:.6g}") if math.isfinite(ratio) else None


def _totals(table: Table) -> list[float]:
    """Of each column that has figures."""
    columns = zip(table.columns, table.data.columns, strict=True)
    totals = (_total(values) for column, values in columns if column.kind is Kind.NUMBER)
    return [total for total in totals if total and math.isfinite(total)]


def _total(values: "pa.ChunkedArray[Any]") -> float:
    """Of their sizes, so that none cancel out. It is negative if none of them is positive."""
    if pa.types.is_string(values.type):
        values = pa.chunked_array([[x and float(x) for x in values.to_pylist()]], pa.float64())
    doubles: Any = values.cast(pa.float64(), safe=False)
    total = float(pc.sum(pc.abs(doubles)).as_py() or 0)
    return total if total and pc.max(doubles).as_py() > 0 else -total
