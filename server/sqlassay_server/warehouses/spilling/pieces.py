"""A spilled result: each column as a run of pieces, the first in memory and the rest on a shelf."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa

from sqlassay_server.model.table import MEMORY_BYTES, Spill, Table
from sqlassay_server.warehouses.spilling.common_form import Form, common_form, convert, form_of
from sqlassay_server.warehouses.spilling.shelf import FileShelf
from sqlassay_server.warehouses.values.column import Array, Clean, build_table

# More than a preview shows, or the diagnosis looks at.
HEAD_ROWS = 16_384


@dataclass(frozen=True, slots=True)
class _Piece:
    form: Form
    # An array, or its ticket.
    values: Array | int


class Pieces:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._columns: list[list[_Piece]] = [[] for _ in names]
        self._rows = self._kept_rows = self._kept_bytes = self._kept_count = 0

    def add(self, columns: Sequence[Clean]) -> None:
        """Raises NoRoom, though never for the first rows."""
        keep = self._kept_rows < HEAD_ROWS and self._kept_bytes < MEMORY_BYTES
        for pieces, column in zip(self._columns, columns, strict=True):
            pieces.append(_Piece(form_of(column), column.values if keep else self._put(column)))
        self._rows += len(columns[0].values)
        if keep:
            self._kept_rows, self._kept_count = self._rows, self._kept_count + 1
            self._kept_bytes += sum(column.values.nbytes for column in columns)

    def drop_shelved(self) -> None:
        """Gives the disk its room back."""
        self._columns = [pieces[: self._kept_count] for pieces in self._columns]
        self._rows = self._kept_rows
        vars(self).pop("_shelf", None)

    def table(self, most_rows: int, *, is_cut: bool) -> Table:
        rows = min(self._rows, most_rows)
        on_shelf = self._rows > self._kept_rows
        head_rows = min(HEAD_ROWS, rows) if on_shelf else rows
        heads = [self._head(index, head_rows) for index in range(len(self._columns))]
        table = build_table(self._names, heads, truncated=is_cut or on_shelf)
        if not on_shelf:
            return table
        return replace(table, spill=Spill(table.data, rows, is_cut, self._column, FileShelf))

    @cached_property
    def _shelf(self) -> FileShelf:
        return FileShelf()

    @cached_property
    def _forms(self) -> list[Form]:
        return [common_form([piece.form for piece in pieces]) for pieces in self._columns]

    def _head(self, index: int, rows: int) -> Clean:
        form, arrays = self._forms[index], []
        for piece in self._columns[index][: self._kept_count]:
            arrays.append(convert(self._get(piece)[:rows], piece.form, form))
            rows -= len(arrays[-1])
        return Clean(form.kind, pa.concat_arrays(arrays))

    def _column(self, index: int) -> Iterator[Array]:
        form, pieces = self._forms[index], self._columns[index]
        for place, piece in enumerate(pieces):
            values = self._get(piece)
            if piece.form.type != form.type:
                # Late, so that it takes none of the query's time, and once, since it can be slow.
                values = convert(values, piece.form, form)
                pieces[place] = _Piece(form, self._put(Clean(form.kind, values)))
            yield values

    def _put(self, column: Clean) -> int:
        return self._shelf.put(pa.Table.from_arrays([column.values], ["values"]))

    def _get(self, piece: _Piece) -> Array:
        if isinstance(piece.values, int):
            return self._shelf.get(piece.values).column(0).chunk(0)
        return piece.values
