"""What CREATE TABLE says beyond the schema's record: collations, checks and whole keys.

It is read by tokens, because a rule that is missed makes a false counter-example. sqlglot cannot
parse `UNSIGNED BIG INT` or `NOT VALID`, and takes a COLLATE after a DEFAULT for the default's.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlassay_server.sql.text.brackets import (
    Nodes,
    find,
    inside,
    key_at,
    keys_of,
    split_at_commas,
    text_of,
    tree_of,
)
from sqlassay_server.sql.text.names import folded, name_if_any, names_in, path_at, unquoted

_CONSTRAINTS = {"CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN"}


class Reference(NamedTuple):
    columns: tuple[str, ...]
    path: tuple[str, ...]
    # Empty for the primary key.
    targets: tuple[str, ...]


@dataclass(slots=True)
class TableDefinition:
    """Columns go by their folded names."""

    collations: dict[str, str] = field(default_factory=dict)
    # The expression of each generated column.
    formulas: dict[str, str] = field(default_factory=dict)
    # The expression of each CHECK, with the names in it.
    checks: dict[str, set[str]] = field(default_factory=dict)
    # The strings in the checks on each column, as in `status IN ('paid', 'void')`.
    listed: dict[str, list[str]] = field(default_factory=dict)
    # The names in the checks and the formulas.
    mentioned: set[str] = field(default_factory=set)
    primary_key: tuple[str, ...] = ()
    # The names in each UNIQUE constraint or index.
    uniques: list[set[str]] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    is_strict: bool = False


def read_definition(sql: str, indexes: Iterable[str], dialect: str) -> TableDefinition:
    nodes = tree_of(sql, dialect)
    place = find(nodes, "(") or 0
    definition = TableDefinition(is_strict=find(nodes[place:], "STRICT") is not None)
    for item in split_at_commas(inside(nodes, place)):
        _read_item(item, definition, dialect)
    for index in indexes:
        nodes = tree_of(index, dialect)
        if key_at(nodes, 1) == "UNIQUE":
            definition.uniques.append(names_in(inside(nodes, find(nodes, "(") or 0), dialect))
    return definition


def _read_item(item: Nodes, definition: TableDefinition, dialect: str) -> None:
    own = () if item[0].key in _CONSTRAINTS else _names(item[:1], dialect)
    for index, node in enumerate(item):
        brackets = inside(item, index + 1)
        if node.key == "COLLATE" and own:
            parts = max(len(path_at(item, index + 1, dialect)), 1)
            definition.collations[own[0]] = text_of(item[index + 1 : index + 2 * parts])
        elif node.key == "AS" and own and brackets:
            definition.formulas[own[0]] = text_of(brackets)
            definition.mentioned |= names_in(brackets, dialect)
        elif node.key == "CHECK" and brackets:
            definition.checks[text_of(brackets)] = names = names_in(brackets, dialect)
            strings = [unquoted(key) for key in keys_of(brackets) if key[0] == "'"]
            for name in names:
                definition.listed.setdefault(name, []).extend(strings)
            definition.mentioned |= names
        elif node.key == "PRIMARY":
            definition.primary_key = own or _listed(item, dialect)
        elif node.key == "UNIQUE":
            definition.uniques.append(set(own or _listed(item, dialect)))
        elif node.key == "REFERENCES":
            path = path_at(item, index + 1, dialect) or _names(item[index + 1 :][:1], dialect)
            targets = _names(inside(item, index + 2 * len(path)), dialect)
            definition.references.append(Reference(own or _listed(item, dialect), path, targets))


def _listed(item: Nodes, dialect: str) -> tuple[str, ...]:
    return _names(inside(item, find(item, "(") or 0), dialect)


def _names(nodes: Nodes, dialect: str) -> tuple[str, ...]:
    """SQLite also takes a string for a name."""
    return tuple(
        name_if_any(item[0], dialect) or folded(unquoted(item[0].key), dialect)
        for item in split_at_commas(nodes)
    )
