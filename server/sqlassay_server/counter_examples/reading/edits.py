"""Edits that leave the rest of a text as it was written."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlassay_server.sql.text.brackets import Nodes, key_at, tree_of


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def written(sql: str, nodes: Nodes) -> str:
    return sql[nodes[0].start : nodes[-1].end] if nodes else ""


def edited(sql: str, edits: Iterable[Edit]) -> str:
    """Insertions at one place keep the order in which they are given."""
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [sql[position : edit.start], edit.text]
        position = edit.end
    return "".join(pieces) + sql[position:]


def with_ctes(ctes: Sequence[str], sql: str, dialect: str) -> str:
    """The query with these first in its WITH."""
    if not ctes:
        return sql
    head = tree_of(sql, dialect)[:2] if sql[:4].upper() == "WITH" else []
    if key_at(head, 0) != "WITH":
        return f"WITH {', '.join(ctes)} {sql}"
    place = head[key_at(head, 1) == "RECURSIVE"].end
    return f"{sql[:place]} {', '.join(ctes)}, {sql[place:]}"
