"""Finds the pairings of columns under which two results have the same rows.

Equal column fingerprints propose partners. Each choice is joined into the row keys, which
narrows the partners of the columns that are left, and the keys of whole rows confirm.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, reduce

from sqlassay_server.matching.columns import (
    KeyedColumn,
    Link,
    Results,
    RowKeys,
    fingerprint,
)
from sqlassay_server.matching.equality import SPELLS_OTHER_KINDS, Rule, rule_for
from sqlassay_server.matching.matcher import OutOfBudget, Pairing
from sqlassay_server.matching.vectors import Vector, sequence

# Columns that can stand in for each other, under the first of them.
Twins = dict[KeyedColumn, list[KeyedColumn]]
# For each expected column that is still unpaired, the links that it could take.
Options = dict[KeyedColumn, list[Link]]

# The search is graph isomorphism at its worst, so its work is bounded. A step is one pass over
# a column, which costs about as much as this many rows before it reads any.
_STEP_OVERHEAD_ROWS = 5_000
_BUDGET_ROWS = 200_000_000
_LEAST_STEPS_PER_COLUMN = 10


@dataclass(frozen=True, slots=True)
class _State:
    options: Options
    # How many twins of each column, expected or generated, are unpaired.
    unpaired: Counter[KeyedColumn]
    chosen: tuple[Link, ...] = ()
    rows: RowKeys | None = None


class PairingSearch:
    def __init__(
        self,
        results: Results,
        rounded: frozenset[int],
        admits: Callable[[Link], bool] | None = None,
        *,
        names_matter: bool = False,
    ) -> None:
        """`admits` may turn down links by their exact values. If names matter, twins share one."""
        self._names_matter = names_matter
        self._results, self._rounded, self._admits = results, rounded, admits
        rows = max(results.expected_table.row_count, results.generated_table.row_count)
        self._steps_left = max(
            _BUDGET_ROWS // (rows + _STEP_OVERHEAD_ROWS),
            _LEAST_STEPS_PER_COLUMN * (len(results.expected) + len(results.generated)),
        )

    def pairings(self) -> Iterator[Pairing]:
        """Pairings that match, but for those that only swap twins. Raises OutOfBudget."""
        expected, generated = self._results.expected, self._results.generated
        twins, partners = self._twins(expected, generated), self._twins(generated, expected)
        options = {column: self._links(column, partners) for column in twins}
        twins |= partners
        state = _State(options, Counter({first: len(group) for first, group in twins.items()}))
        if _has_enough_partners(state):
            for chosen in self._extend(_with_row_contents(state)):
                yield _spread_over_twins(chosen, twins)

    def _twins(self, columns: list[KeyedColumn], others: list[KeyedColumn]) -> Twins:
        """Columns with the same keys under every rule that a link could give them."""
        always_rounded = (
            self._rounded == self._results.number_columns
            and self._admits is None
            and not any(o.kind in SPELLS_OTHER_KINDS and o.may_read_as(Rule.NUMBER) for o in others)
        )

        def keys(column: KeyedColumn) -> Vector:
            return column.keys(rule_for(column.kind, column.kind, always_rounded))

        def nature(column: KeyedColumn) -> Hashable:
            # A double is rounded in two steps and a decimal in one, so equal ones may round apart.
            is_double = column.is_double and not always_rounded
            name = self._names_matter and column.name
            return column.kind, is_double, column.zoning, name, keys(column).bag()

        groups = [
            twins
            for alike in _grouped(columns, nature)
            for twins in (_grouped(alike, lambda c: sequence(keys(c))) if alike[1:] else [alike])
        ]
        return {group[0]: group for group in groups}

    def _links(self, column: KeyedColumn, partners: Twins) -> list[Link]:
        rounded = column.index in self._rounded
        links = [Link.of(column, partner, rounded=rounded) for partner in partners]
        links = [link for link in links if link.agrees()]
        return sorted(filter(self._admits, links), key=_strangeness)

    def _extend(self, state: _State) -> Iterator[tuple[Link, ...]]:
        narrowed = self._narrow(state)
        if narrowed is None:
            return
        if not narrowed.options:
            yield narrowed.chosen
            return
        for link in min(narrowed.options.values(), key=len):
            yield from self._extend(self._choose(narrowed, [link]))

    def _narrow(self, state: _State) -> _State | None:
        """Takes every link that has no alternative. None at a dead end."""
        while _has_enough_partners(state):
            forced = [
                links[0]
                for column, links in state.options.items()
                if len(links) == 1
                for _ in range(state.unpaired[column])
            ]
            if forced:
                state = self._choose(state, forced)
                continue
            if state.rows and not state.rows.agree(self._results.policy):
                break
            state = self._without_misfits(state)
            if all(len(links) > 1 for links in state.options.values()):
                return state if _has_enough_partners(state) else None
        return None

    def _choose(self, state: _State, links: list[Link]) -> _State:
        unpaired = state.unpaired.copy()
        unpaired.subtract(column for link in links for column in (link.expected, link.generated))
        options = {
            column: [link for link in candidates if unpaired[link.generated] > 0]
            for column, candidates in state.options.items()
            if unpaired[column]
        }
        self._spend(2 * len(set(links)))
        keys = self._results.row_keys(list(dict.fromkeys(links)))
        rows = state.rows.joined(keys) if state.rows else keys
        return _State(options, unpaired, (*state.chosen, *links), rows)

    def _without_misfits(self, state: _State) -> _State:
        """Keeps the links whose values fall in the same rows as far as those are known."""
        if state.rows is None or not state.options:
            return state
        rows = state.rows

        @cache
        def in_rows(side: int, column: KeyedColumn, rule: Rule) -> Hashable:
            self._spend(1)
            return fingerprint(rows[side].joined(column.keys(rule)), self._results.policy)

        options = {
            column: [
                link
                for link in links
                if in_rows(0, column, link.rule) == in_rows(1, link.generated, link.rule)
            ]
            for column, links in state.options.items()
        }
        return _State(options, state.unpaired, state.chosen, rows)

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise OutOfBudget


def _grouped(
    columns: list[KeyedColumn], key: Callable[[KeyedColumn], Hashable]
) -> list[list[KeyedColumn]]:
    groups = defaultdict(list)
    for column in columns:
        groups[key(column)].append(column)
    return list(groups.values())


def _rivals(state: _State) -> dict[frozenset[KeyedColumn], list[KeyedColumn]]:
    """The expected columns, grouped by the partners that they could take."""
    rivals = defaultdict(list)
    for column, links in state.options.items():
        rivals[frozenset(link.generated for link in links)].append(column)
    return rivals


def _count(state: _State, columns: Iterable[KeyedColumn]) -> int:
    return sum(state.unpaired[column] for column in columns)


def _has_enough_partners(state: _State) -> bool:
    return all(
        _count(state, columns) <= _count(state, partners)
        for partners, columns in _rivals(state).items()
    ) and all(count >= 0 for count in state.unpaired.values())


def _with_row_contents(state: _State) -> _State:
    """Where look-alike columns use up their partners, a row holds the same values in both.

    That is so however they are paired, and it tells rows apart before any choice is made.
    """

    def contents(columns: Iterable[KeyedColumn], rule: Rule) -> Vector:
        keys = (column.keys(rule) for column in columns for _ in range(state.unpaired[column]))
        return reduce(lambda total, more: total.added(more), keys)

    known = []
    for partners, columns in _rivals(state).items():
        rules = {link.rule for column in columns for link in state.options[column]}
        used_up = _count(state, columns) == _count(state, partners)
        if len(partners) > 1 and len(rules) == 1 and used_up:
            (rule,) = rules
            known.append(RowKeys(contents(columns, rule), contents(partners, rule)))
    return _State(
        state.options, state.unpaired, (), reduce(RowKeys.joined, known) if known else None
    )


def _strangeness(link: Link) -> tuple[bool, bool, bool, int]:
    expected, generated, _ = link
    return (
        expected.name != generated.name,
        expected.name.casefold() != generated.name.casefold(),
        expected.kind is not generated.kind,
        abs(expected.index - generated.index),
    )


def _spread_over_twins(chosen: tuple[Link, ...], twins: Twins) -> Pairing:
    """Turns links between groups of twins into pairs of columns, namesakes first."""
    wanted = Counter(chosen)
    pairs = [
        (Link(column, partner, link.rule), link)
        for link in wanted
        for column in twins[link.expected]
        for partner in twins[link.generated]
    ]
    pairing: dict[int, int] = {}
    taken = set()
    for (column, partner, _), link in sorted(pairs, key=lambda pair: _strangeness(pair[0])):
        if wanted[link] and column.index not in pairing and partner not in taken:
            wanted[link] -= 1
            pairing[column.index] = partner.index
            taken.add(partner)
    return tuple(pairing[index] for index in range(len(pairing)))
