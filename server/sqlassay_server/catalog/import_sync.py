"""Which stored cases an import deletes when its file is the whole set."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from sqlassay_server.catalog.case_rules import question_key
from sqlassay_server.formats.case_file import CaseRow
from sqlassay_server.model.case import Case
from sqlassay_server.model.product import Product


@dataclass(frozen=True, slots=True)
class Deletions:
    case_ids: list[str]
    # Rows that were not stored and may stand for any case. While there is one, nothing is deleted.
    unclear_rows: list[int]


def deletions(
    product: Product,
    stored: Iterable[Case],
    taken_ids: Collection[str],
    other_rows: Iterable[CaseRow],
    rejected: Mapping[int, str],
    only_databases: Collection[str],
) -> Deletions:
    """`other_rows` were rejected or skipped. A skipped one spares the case that it stands for."""
    doomed: dict[str, None] = {}
    asking: dict[str, list[tuple[str, str]]] = {}
    only = next(iter(product.databases)) if len(product.databases) == 1 else ""
    for case in stored:
        # Where the file's name for it fits the product's one database, so does --database.
        fits = bool(only and taken_ids and not case.database)
        in_scope = not only_databases or fits or (case.database or only) in only_databases
        if in_scope and case.id not in taken_ids:
            doomed[case.id] = None
            asking.setdefault(question_key(case.question), []).append((case.id, case.database))
    rows = list(other_rows)
    for row in rows:
        doomed.pop(row.id, None)
        if row.number not in rejected:
            database = row.fields.get("database", "")
            for case_id, own in asking.get(question_key(row.fields.get("question", "")), ()):
                if own in ("", database) or database not in product.databases:
                    doomed.pop(case_id, None)

    def names_a_doomed_case(text: str) -> bool:
        return text in doomed or any(id in doomed for id, _ in asking.get(question_key(text), ()))

    # If not one row could be stored, this is hardly the right file.
    unclear = [
        row.number
        for row in rows
        if row.error
        or (
            row.number in rejected
            and (not (row.id and taken_ids) or any(map(names_a_doomed_case, _pieces(row))))
        )
    ]
    return Deletions([], unclear) if unclear and doomed else Deletions(list(doomed), [])


def _pieces(row: CaseRow) -> Iterator[str]:
    """A row's cells, and those of any row that a stray pair of quotes made part of one."""
    listed = (item for cell in row.fields.values() if isinstance(cell, tuple) for item in cell)
    for cell in (row.id, *(row.sql or ()), *listed, *row.fields.values()):
        if isinstance(cell, str):
            yield cell
            if "\n" in cell:
                yield from map(str.strip, re.split(r'[,;\t|\n"]', cell))
