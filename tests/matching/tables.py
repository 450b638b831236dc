"""Builds the tables that a warehouse would hand over."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import patch

import pyarrow as pa

from sqlassay_server.assessment.grade_rules import Evidence, Grading, grade
from sqlassay_server.matching import chunks, columns, threads
from sqlassay_server.model.grade import Grade
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Column, Kind, Spill, Table
from sqlassay_server.warehouses.spilling.shelf import FileShelf

PATHS = {"python": 10**9, "polars": -1, "threaded": -1, "spilled": -1}


@contextmanager
def on_path(name, chunk_rows=4):
    """On the spilled path, every table that grading is given keeps only a row in memory."""
    with ExitStack() as stack:
        stack.enter_context(patch.object(columns, "SMALL_ROWS", PATHS[name]))
        if name == "threaded":
            stack.enter_context(patch.object(threads, "THREADED_ROWS", 1))
        if name == "spilled":
            stack.enter_context(
                patch.multiple(chunks, CHUNK_ROWS=chunk_rows, BUCKET_ROWS=chunk_rows)
            )
            start = columns.Results.__init__

            def start_spilled(self, expected, generated, policy):
                start(self, spilled(expected), spilled(generated), policy)

            stack.enter_context(patch.object(columns.Results, "__init__", start_spilled))
        yield


def spilled(result, piece_rows=3):
    """The same result, with all but its first row behind a `Spill`."""
    if result.whole or len(result.data) < 1:
        return result

    def column(index):
        values = result.data.column(index).combine_chunks()
        return (values[start : start + piece_rows] for start in range(0, len(values), piece_rows))

    spill = Spill(result.data.slice(0, 1), len(result.data), result.truncated, column, FileShelf)
    return replace(result, data=spill.head, truncated=True, spill=spill)


def kind_of(arrow_type):
    if pa.types.is_null(arrow_type):
        return Kind.NULL
    if pa.types.is_string(arrow_type):
        return Kind.TEXT
    if pa.types.is_binary(arrow_type):
        return Kind.BYTES
    return Kind.INSTANT if pa.types.is_temporal(arrow_type) else Kind.NUMBER


def spelled(kind, *texts):
    """A column of a kind that arrives as strings."""
    return kind, pa.array(texts, pa.string())


def table(*unnamed, truncated=False, **named):
    """Each column is a list, an Arrow array, or a kind with an array."""
    heads, arrays = [], []
    for name, values in [*(("?", values) for values in unnamed), *named.items()]:
        kind, values = values if isinstance(values, tuple) else (None, values)
        arrays.append(pa.array(values) if isinstance(values, list) else values)
        heads.append(Column(name, kind or kind_of(arrays[-1].type)))
    data = pa.table(arrays, names=[f"c{index}" for index in range(len(arrays))])
    return Table(tuple(heads), data, truncated)


class Outcome(NamedTuple):
    grade: Grade
    diffs: list


def outcome_of(evidence):
    """All that grading says, in a form that compares equal: without times, and with NaN as text."""

    def timeless(summary):
        sides = {
            side: replace(getattr(summary, side), seconds=0) for side in ("generated", "expected")
        }
        return replace(summary, **sides)

    grading = Grading(evidence)
    result, comparisons = grading.grade, grading.comparisons()
    diffs = [(timeless(c.summary), c.rows.schema, repr(c.rows.to_pylist())) for c in comparisons]
    return Outcome(result, diffs)


def graded(expected, generated, **policy):
    expected = expected if isinstance(expected, tuple) else (expected,)
    return grade(Evidence(expected, generated, policy=Policy(**policy)))
