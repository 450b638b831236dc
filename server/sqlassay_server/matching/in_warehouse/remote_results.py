"""An expected result and a generated one, as the warehouse reports them. Nothing is asked twice."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sqlassay_server.matching import equality
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.in_warehouse.inputs import Links, Reading, RemoteLink, RunQuery
from sqlassay_server.matching.in_warehouse.keys import has_keys
from sqlassay_server.matching.in_warehouse.queries import Queries, RowHash
from sqlassay_server.matching.matcher import Unsettled
from sqlassay_server.matching.time_zones import Zoning, zone_aware, zoning_of
from sqlassay_server.model.table import Kind, Table

_UNSURE = "a value is of a sort that this engine cannot compare exactly"
_GLANCE_ROWS = 8


@dataclass(slots=True)
class RowTally:
    same: int = 0
    missing: int = 0
    extra: int = 0
    # Some rows of each sort, by whether the expected result has more (1), as many or fewer (-1).
    hashes: dict[int, set[RowHash]] = field(default_factory=lambda: {1: set(), 0: set(), -1: set()})


class _Group(NamedTuple):
    """A row of `Queries.sums` or `Queries.rows`."""

    label: Any
    expected: int
    generated: int
    unsure: int
    low: RowHash
    high: RowHash


class RemoteResults:
    def __init__(self, queries: Queries, run: RunQuery) -> None:
        self.queries, self.policy, self._run = queries, queries.policy, run
        self.expected, self.generated = (source.head for source in queries.sources)
        self._row_counts: list[int] = []
        # For each side. None where the reading is unsure.
        self._fingerprints: list[dict[Reading, tuple[Any, ...] | None]] = [{}, {}]
        self._known_groups: dict[Hashable, list[_Group]] = {}

    def link(self, expected: int, generated: int, *, rounded: bool) -> RemoteLink:
        kinds = self.kinds(expected, generated)
        is_mixed = set(kinds) == {Kind.TEXT, Kind.NUMBER}
        rule = zone_aware(equality.rule_for(*kinds, rounded), *self._zonings(expected, generated))
        return RemoteLink(expected, generated, rule, is_mixed)

    def _zonings(self, expected: int, generated: int) -> tuple[Zoning, Zoning]:
        return zoning_of(self.expected, expected), zoning_of(self.generated, generated)

    def kinds(self, expected: int, generated: int) -> tuple[Kind, Kind]:
        return self.expected.columns[expected].kind, self.generated.columns[generated].kind

    @cached_property
    def _plausible_links(self) -> list[RemoteLink]:
        """Unrounded, and without those that the first rows already rule out."""
        glances = [_glance(self.expected), _glance(self.generated)]
        links = (
            self.link(expected, generated, rounded=False)
            for expected in range(len(self.expected.columns))
            for generated in range(len(self.generated.columns))
        )
        return [
            link
            for link in links
            if link.rule in glances[0][link.expected] and link.rule in glances[1][link.generated]
        ]

    @cached_property
    def exact_links(self) -> list[RemoteLink]:
        """The columns that may hold the same values. Only the rows can confirm it."""
        return self._agreeing(self._plausible_links)

    @cached_property
    def rounded_links(self) -> list[RemoteLink]:
        """Likewise, with all numbers rounded."""
        links = (self.link(e, g, rounded=True) for e, g, *_ in self._plausible_links)
        return self._agreeing(links)

    @property
    def row_counts(self) -> tuple[int, int]:
        self.exact_links  # noqa: B018 - its query counts the rows.
        return self._row_counts[0], self._row_counts[1]

    def check_nothing_was_passed_over(self) -> None:
        """A miss is proved only if every pairing of columns could be tried."""
        if not all(map(self._has_keys, self._plausible_links)):
            raise Unsettled("lists, structs, JSON, intervals and offsets are not compared there")
        if any(None in known.values() for known in self._fingerprints):
            raise Unsettled(_UNSURE)

    def agree(self, links: Links) -> bool:
        if self.queries.can_sum_rows:
            return all(group.label is None for group in self._groups(self.queries.sums, links))
        tally = self.tally(links)
        return not (tally.missing or tally.extra)

    def tally(self, links: Links) -> RowTally:
        """Only the buckets whose sums differ are counted row by row."""
        summed = self._groups(self.queries.sums, links) if self.queries.can_sum_rows else []
        groups = [group._replace(label=0) for group in summed if group.label is None]
        differing = tuple(sorted(group.label for group in summed if group.label is not None))
        if differing or not summed:
            groups += self._groups(self.queries.rows, links, differing)
        tally = RowTally()
        for surplus, expected, generated, _, *hashes in groups:
            tally.same += int(min(expected, generated))
            tally.missing += int(max(expected - generated, 0))
            tally.extra += int(max(generated - expected, 0))
            tally.hashes[surplus].update(hashes)
        return tally

    def _groups(self, query: Callable[..., str], *arguments: Hashable) -> list[_Group]:
        asked = query.__name__, arguments
        if asked not in self._known_groups:
            self._known_groups[asked] = [_Group(*row) for row in self._rows(query(*arguments))]
        groups = self._known_groups[asked]
        if not groups:
            raise Unsettled("the results changed while they were compared")
        if any(group.unsure for group in groups):
            raise Unsettled(_UNSURE)
        return groups

    def clash(self, links: Links, link: RemoteLink) -> tuple[Any, ...] | None:
        return next(iter(self._rows(self.queries.clash(links, link))), None)

    def close_pair(self, links: Links, link: RemoteLink) -> tuple[Any, ...] | None:
        return next(iter(self._rows(self.queries.close_pair(links, link))), None)

    def sample(self, place: int, links: Links, hashes: Iterable[RowHash]) -> Table:
        return self._run(self.queries.sample(place, links, hashes))

    def _has_keys(self, link: RemoteLink) -> bool:
        kinds = self.kinds(link.expected, link.generated)
        zonings = set(self._zonings(link.expected, link.generated))
        # Text with an offset would have to be moved to the session's zone.
        if link.rule is Rule.INSTANT and zonings == {Zoning.ZONED, Zoning.AS_IT_STANDS}:
            return False
        return link.rule is Rule.APART or all(map(has_keys, kinds))

    def _agreeing(self, links: Iterable[RemoteLink]) -> list[RemoteLink]:
        usable = list(filter(self._has_keys, links))
        self._fetch_fingerprints(usable)
        expected, generated = self._fingerprints
        return [
            link
            for link in usable
            if (found := expected[link.readings[0]]) and found == generated[link.readings[1]]
        ]

    def _fetch_fingerprints(self, links: list[RemoteLink]) -> None:
        wanted = []
        for place, known in enumerate(self._fingerprints):
            # Each column is also read as what it is, which shows if its kind holds throughout.
            own = (
                Reading(index, equality.own_rule(column.kind))
                for index, column in enumerate(self.queries.sources[place].head.columns)
                if has_keys(column.kind)
            )
            readings = dict.fromkeys((*own, *(link.readings[place] for link in links)))
            wanted.append([reading for reading in readings if reading not in known])
        if self._row_counts and not any(wanted):
            return
        values = iter(self._rows(self.queries.columns(wanted))[0])
        self._row_counts = []
        for known, fetched in zip(self._fingerprints, wanted, strict=True):
            self._row_counts.append(int(next(values)))
            for reading in fetched:
                unsure, *fingerprint = (next(values) for _ in range(4))
                known[reading] = None if unsure else tuple(fingerprint)
            next(values)

    def _rows(self, sql: str) -> list[tuple[Any, ...]]:
        table = self._run(sql)
        if table.truncated:
            raise Unsettled("even the counts are past the size limit")
        return list(zip(*table.data.to_pydict().values(), strict=True))


def _glance(table: Table) -> list[set[Rule]]:
    """For each column, the rules under which it may equal another."""
    glances = []
    for column, values in zip(table.columns, table.data.columns, strict=True):
        rules = {equality.own_rule(column.kind)}
        if column.kind is Kind.INSTANT:
            rules.add(Rule.WALL_CLOCK)
        if values.null_count == len(values):
            rules.add(Rule.APART)
        if column.kind in equality.SPELLS_OTHER_KINDS:
            texts = list(map(str, values.drop_null()[:_GLANCE_ROWS].to_pylist()))
            rules |= equality.rules_at_a_glance(column.kind, texts)
        glances.append(rules)
    return glances
