"""Draws databases. Few values to a column make duplicates, joins and matches likely."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from sqlassay_server.counter_examples.data.database_plan import (
    Database,
    DatabasePlan,
    Record,
    TablePlan,
)
from sqlassay_server.counter_examples.data.domains import (
    NULL,
    Categories,
    Days,
    Texts,
    identity,
    plain,
)
from sqlassay_server.counter_examples.data.table_profiles import ColumnProfile, ForeignKey

Item = TypeVar("Item")

_MOST_ROWS = 24
_SIZES = (3, 5, 4, 8, 6)


@dataclass(frozen=True, slots=True)
class _Choices:
    # The queries' literals, their neighbours, untidy forms of them, and values of the column.
    literals: list[str]
    near: list[str]
    odd: list[str]
    usual: list[str]
    is_unique: bool


class DatabaseGenerator:
    def __init__(self, plan: DatabasePlan, random: Random) -> None:
        self._plan, self._random = plan, random
        self._choices = {
            field: self._choices_for(field, part)
            for part in plan.parts.values()
            for name, field in part.profile.fields.items()
            if name in part.drawn
        }
        self._spans = plan.clues.spans()
        # `HAVING count(*) > 10` needs more than ten rows.
        counts = [int(text) for text in plan.clues.loose if text.isdecimal() and len(text) < 3]
        self._sizes = [*_SIZES, *sorted({n + 2 for n in counts if 2 < n <= _MOST_ROWS - 2})]

    def draw(self, trial: int, *, untidy: bool) -> Database:
        """Only an untidy one has NULLs where today's data has none, or text in another case."""
        size = self._sizes[trial % len(self._sizes)]
        drawn: dict[ColumnProfile, list[str]] = {}
        database: Database = {}
        for name, part in self._plan.parts.items():
            count = size - self._random.choice((0, 0, 1, 2))
            fields = [part.profile.fields[column] for column in part.drawn]
            referring = {column for key in part.profile.foreign_keys for column in key.columns}
            cells = []
            for field in fields:
                if field.name not in referring:
                    drawn[field] = self._column(field, count, drawn, untidy)
                cells.append(drawn.get(field) or [NULL] * count)
            database[name] = [
                dict(zip(part.drawn, row, strict=True)) for row in zip(*cells, strict=True)
            ]
        for part in self._plan.parts.values():
            filled: set[str] = set()
            for key in part.profile.foreign_keys:
                self._refer(part, key, database, filled, untidy)
                filled.update(key.columns)
        return self._plan.pruned(database)

    def _choices_for(self, field: ColumnProfile, part: TablePlan) -> _Choices:
        domain, clues = field.domain, self._plan.clues
        is_unique = (field.name,) in part.keys

        def cells(texts: Iterable[str]) -> list[str]:
            return [cell for text in texts if (cell := domain.fit(text))]

        texts = clues.literals_around(field)
        usual = [*domain.real, *cells(part.profile.definition.listed.get(field.name, ()))]
        if len(usual) < (_MOST_ROWS if is_unique else 2):
            near_real = cells(text for cell in usual for text in domain.near(plain(cell))[:2])
            usual += near_real + cells(map(domain.spare, range(_MOST_ROWS if is_unique else 3)))
        odd = [each for text in texts for each in domain.odd(text)]
        if not is_unique:
            odd += [near for cell in domain.real[:3] for near in domain.near(plain(cell))[:4]]
            if not isinstance(domain, Texts):
                odd += clues.loose
            elif not isinstance(domain, Categories) and set(map(plain, usual)) <= set(texts):
                odd.append(domain.spare(0))
        return _Choices(
            cells(text for text in texts if "%" not in text),
            cells(near for text in texts for near in domain.near(text)),
            cells(odd),
            list({identity(cell): cell for cell in reversed(usual)}.values())[::-1],
            is_unique,
        )

    def _column(
        self, field: ColumnProfile, count: int, drawn: dict[ColumnProfile, list[str]], untidy: bool
    ) -> list[str]:
        random, choices = self._random, self._choices[field]
        joined = [
            cell
            for other in self._plan.clues.links[field]
            for theirs in drawn.get(other, ())
            if theirs != NULL and (cell := field.domain.fit(plain(theirs)))
        ]
        pool = [cell for cell in choices.literals if random.random() < 0.85]
        pool += self._some(choices.near, random.randrange(3))
        pool += self._some(joined, random.choice((1, 2, count)))
        pool += self._some(choices.odd, random.randrange(2)) if untidy else []
        if self._spans and isinstance(field.domain, Days):
            pool += self._some(self._spans_away(field.domain, drawn), random.choice((0, 2, 3)))
        if choices.is_unique:
            # Real values come before made-up ones.
            usual = choices.usual[: max(len(field.domain.real), count)]
            pool += self._some(usual, count)
            cells = list({identity(cell): cell for cell in pool}.values())[:count]
            cells += [NULL] * (count - len(cells))
            random.shuffle(cells)
        else:
            others = (0, 1, 1, 2) if pool else (1, 2, 2, 3, count, count)
            pool += self._some(choices.usual, random.choice(others))
            cells = random.choices(pool or [NULL], k=count)
        return self._with_nulls(cells) if self._may_be_null(field, untidy) else cells

    def _spans_away(self, domain: Days, drawn: dict[ColumnProfile, list[str]]) -> list[str]:
        """From the dates that other columns have."""
        days = self._random.choice(self._spans) + self._random.choice((0, 0, 1))
        days *= self._random.choice((1, 1, -1))
        dates = (cell for other in drawn if isinstance(other.domain, Days) for cell in drawn[other])
        return [cell for each in dates if (cell := domain.shifted(plain(each), days))]

    def _refer(
        self, part: TablePlan, key: ForeignKey, database: Database, filled: set[str], untidy: bool
    ) -> None:
        random, rows = self._random, database[part.profile.name]
        fields = [part.profile.fields[name] for name in key.columns]
        links = list(zip(fields, key.targets, strict=True))
        parents = self._some(database[key.parent.name], _MOST_ROWS)
        is_one_to_one = any(self._choices[field].is_unique for field in fields)
        if not is_one_to_one:
            parents = parents[: random.choice((1, 2, 2, 3, _MOST_ROWS))]
        shared = [(field.name, target) for field, target in links if field.name in filled]
        null_share = 0.3 * all(self._may_be_null(field, untidy) for field in fields)
        is_own = key.parent.name == part.profile.name
        for place, row in enumerate(rows):
            # A row refers only to earlier rows of its own table, so that there is no loop.
            allowed: list[Record] = rows[:place] if is_own else parents
            if is_own and not allowed and not fields[0].column.nullable:
                allowed = [row]
            if shared:
                allowed = [p for p in allowed if all(row[own] == p[to] for own, to in shared)]
            if allowed and random.random() >= null_share:
                parent = allowed[place % len(allowed)] if is_one_to_one else random.choice(allowed)
                for field, target in links:
                    row[field.name] = _copied(parent[target], field)

    def _may_be_null(self, field: ColumnProfile, untidy: bool) -> bool:
        return field.column.nullable and (untidy or field.has_nulls) and self._random.random() < 0.4

    def _with_nulls(self, cells: list[str]) -> list[str]:
        return [NULL if self._random.random() < 0.35 else cell for cell in cells]

    def _some(self, items: list[Item], count: int) -> list[Item]:
        return self._random.sample(items, min(count, len(items))) if items and count else []


def _copied(cell: str, field: ColumnProfile) -> str:
    """A parent's value in the child's own type."""
    if cell == NULL or cell in field.domain.real:
        return cell
    return field.domain.fit(plain(cell)) or NULL
