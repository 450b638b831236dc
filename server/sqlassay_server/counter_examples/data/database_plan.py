"""The tables and columns that a search needs, and the rules that their rows must keep."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlassay_server.counter_examples.data.clues import Clues
from sqlassay_server.counter_examples.data.domains import NULL, exactly, identity
from sqlassay_server.counter_examples.data.table_profiles import TableProfile
from sqlassay_server.counter_examples.shadowing import Shadowed
from sqlassay_server.model.schema import SchemaTable

# Cells by folded column name.
Record = dict[str, str]
# Rows by table name.
Database = dict[str, list[Record]]


@dataclass(frozen=True, slots=True)
class TablePlan:
    profile: TableProfile
    # The columns that get values, and those of them that a person needs to see.
    drawn: tuple[str, ...]
    shown: tuple[str, ...]
    keys: tuple[tuple[str, ...], ...]


class DatabasePlan:
    def __init__(
        self, queries: list[Shadowed], profile_of: Callable[[SchemaTable], TableProfile]
    ) -> None:
        read = {name: table for query in queries for name, table in query.tables.items()}
        # Tables that no query reads get rows too, so that chains of foreign keys hold.
        profiles = _parents_first([read[name] for name in sorted(read)], profile_of)
        trees = [query.tree for query in queries]
        self.clues = Clues(trees, [each for each in profiles if each.name in read])
        targets = {
            (key.parent.name, name)
            for profile in profiles
            for key in profile.foreign_keys
            for name in key.targets
        }
        self.parts = {each.name: self._part(each, each.name in read, targets) for each in profiles}
        self.read = [self.parts[name] for name in sorted(read)]
        for profile in profiles:
            for key in profile.foreign_keys:
                for own, target in zip(key.columns, key.targets, strict=True):
                    self.clues.link(profile.fields[own], profile_of(key.parent).fields[target])

    def _part(
        self, profile: TableProfile, is_read: bool, targets: set[tuple[str, str]]
    ) -> TablePlan:
        named = set(profile.fields) if self.clues.reads_every_column else self.clues.named
        seen = {*(profile.primary_key or list(profile.fields)[:1]), *(named if is_read else ())}
        if profile.definition.formulas:
            seen |= profile.definition.mentioned
        needed = seen.union(
            profile.definition.mentioned,
            *(key for key in profile.keys if len(key) > 1),
            *(key.columns for key in profile.foreign_keys),
            (name for table, name in targets if table == profile.name),
        )
        drawn = tuple(name for name in profile.fields if name in needed)
        keys = [key for key in profile.keys if len(key) > 1]
        keys += [(name,) for name in drawn if profile.is_unique(name)]
        return TablePlan(profile, drawn, tuple(name for name in drawn if name in seen), tuple(keys))

    def pruned(self, database: Database) -> Database:
        """Without the rows that break NOT NULL or a key, nor those that then lack a parent."""
        return self.without_orphans(
            {name: _fit_rows(part, database[name]) for name, part in self.parts.items()}
        )

    def without_orphans(self, database: Database) -> Database:
        database, size = dict(database), -1
        while size != (size := sum(map(len, database.values()))):
            for name, part in self.parts.items():
                for columns, parent, targets in part.profile.foreign_keys:
                    known = {_key(row, targets, exactly) for row in database[parent.name]} | {None}
                    database[name] = [
                        row for row in database[name] if _key(row, columns, exactly) in known
                    ]
        return database

    def widened(self, database: Database) -> Database:
        """With a real value, or NULL where there is none, in every column that had no value."""
        return {
            name: [
                {
                    column: (real := field.domain.real or [NULL])[place % len(real)]
                    for column, field in part.profile.fields.items()
                }
                | row
                for place, row in enumerate(database[name])
            ]
            for name, part in self.parts.items()
        }


def _parents_first(
    tables: Iterable[SchemaTable], profile_of: Callable[[SchemaTable], TableProfile]
) -> list[TableProfile]:
    ordered: list[TableProfile] = []
    entered: set[str] = set()

    def enter(table: SchemaTable) -> None:
        if table.name not in entered:
            entered.add(table.name)
            for key in profile_of(table).foreign_keys:
                enter(key.parent)
            ordered.append(profile_of(table))

    for table in tables:
        enter(table)
    return ordered


def _fit_rows(part: TablePlan, rows: list[Record]) -> list[Record]:
    for name in part.drawn:
        if not part.profile.columns[name].nullable:
            rows = [row for row in rows if row[name] != NULL]
    for key in part.keys:
        # DISTINCT would take two NULLs for a repeat, so only data that has NULLs gets several.
        has_nulls = any(part.profile.fields[name].has_nulls for name in key)
        rows = list(
            {
                _key(row, key, identity) or (place if has_nulls else None): row
                for place, row in enumerate(rows)
            }.values()
        )
    return rows


def _key(
    row: Record, columns: tuple[str, ...], value_of: Callable[[str], object]
) -> tuple[object, ...] | None:
    cells = [row[name] for name in columns]
    return None if NULL in cells else tuple(map(value_of, cells))
