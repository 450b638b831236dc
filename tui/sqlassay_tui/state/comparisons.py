"""The server's comparisons, decoded for display, paged on demand and fetched ahead."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from textual.cache import LRUCache

from sqlassay.client import Client, SqlassayError
from sqlassay.v1.common_pb2 import Column
from sqlassay.v1.results_pb2 import (
    Comparison,
    GetComparisonRequest,
    RefreshComparisonRequest,
    Result,
    RowPair,
)
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.text.cells import Cell, decode

_NEXT_PAGE_ROWS = 500
_AT_ONCE = 2
# Fetching ahead waits this long, so that the case in view is painted first.
_PAINT_SECONDS = 0.04


@dataclass(frozen=True)
class ComparedRow:
    pair: RowPair
    # Empty where that side has no such row.
    generated: Sequence[Cell]
    expected: Sequence[Cell]

    @property
    def is_pair(self) -> bool:
        """Otherwise it is an extra row, a missing row, or one of each on one line."""
        return self.pair.HasField("generated") and self.pair.HasField("expected")

    @cached_property
    def differing(self) -> frozenset[int]:
        """The places of the columns in which a pair differs."""
        return frozenset(self.pair.differing_columns)

    @property
    def differs(self) -> bool:
        return bool(self.differing) or not self.is_pair

    @property
    def sides(self) -> tuple[Sequence[Cell], Sequence[Cell]]:
        return self.generated, self.expected


@dataclass(frozen=True)
class ComparedColumn:
    # Each of these two has the model's side and then the expected one. None where it has no such.
    indexes: tuple[int | None, int | None]
    names: tuple[str, str]
    is_number: bool
    is_key: bool
    differs: bool
    # Only where both queries gave a table.
    is_missing: bool
    is_extra: bool

    @property
    def name(self) -> str:
        return self.names[1] or self.names[0]

    @property
    def is_equal(self) -> bool:
        return not (self.differs or self.is_missing or self.is_extra)


def columns_of(comparison: Comparison) -> list[ComparedColumn]:
    """The expected ones come first, so a row's `differing` are places in this list."""
    has_both = comparison.HasField("generated") and comparison.HasField("expected")
    columns = []
    for pair in comparison.columns:
        g = pair.generated if pair.HasField("generated") else None
        e = pair.expected if pair.HasField("expected") else None
        ours = Column() if g is None else comparison.generated.columns[g]
        theirs = Column() if e is None else comparison.expected.columns[e]
        column = ComparedColumn(
            indexes=(g, e),
            names=(ours.name, theirs.name),
            is_number=(theirs.kind or ours.kind) == "number",
            is_key=pair.key,
            differs=pair.differs,
            is_missing=has_both and g is None,
            is_extra=has_both and e is None,
        )
        columns.append(column)
    return columns


@dataclass
class Compared:
    comparison: Comparison = field(default_factory=Comparison)
    rows: list[ComparedRow] = field(default_factory=list)
    next_page_token: str = ""
    error: str = ""


@dataclass(frozen=True)
class Subject:
    """A result beside one expected query. Asking a case again gives it another answer."""

    name: str
    generated_sql: str
    reason: int
    expected_index: int | None

    @classmethod
    def of(cls, result: Result, expected_index: int | None = None) -> "Subject":
        return cls(result.name, result.generated_sql, result.reason, expected_index)


class Comparisons:
    def __init__(
        self, client: Client, start: Callable[..., object], on_loaded: Callable[[Subject], None]
    ) -> None:
        self._client = client
        self._start = start
        self._on_loaded = on_loaded
        self._cache: LRUCache[Subject, Compared] = LRUCache(32)
        self._wanted: list[Subject] = []
        self._loading: set[Subject] = set()

    def get(self, subject: Subject) -> Compared | None:
        return self._cache.get(subject)

    def want(self, subjects: list[Subject]) -> None:
        """Replaces earlier wishes, so that a held key leaves no backlog."""
        for subject in subjects:
            if (known := self._cache.get(subject)) and known.error:
                self._cache.discard(subject)
        self._wanted = subjects
        self._load_wanted()

    async def load_more(self, subject: Subject) -> None:
        compared = self._cache.get(subject)
        if not compared or not compared.next_page_token or subject in self._loading:
            return
        self._loading.add(subject)
        try:
            page = await in_thread(self._fetch, subject, compared.next_page_token)
        finally:
            self._loading.discard(subject)
        compared.rows.extend(page.rows)
        compared.next_page_token = page.next_page_token
        self._on_loaded(subject)

    async def execute_again(self, subject: Subject) -> None:
        request = RefreshComparisonRequest(
            result=subject.name, expected_index=subject.expected_index
        )
        fresh = await in_thread(lambda: _decoded(self._client.results.RefreshComparison(request)))
        for stale in [known for known in self._cache.keys() if known.name == subject.name]:  # noqa: SIM118
            self._cache.discard(stale)
        self._cache[subject] = fresh
        self._on_loaded(subject)

    def _load_wanted(self) -> None:
        for subject in self._wanted:
            is_new = subject not in self._cache and subject not in self._loading
            if is_new and len(self._loading) < _AT_ONCE:
                self._loading.add(subject)
                self._start(lambda subject=subject: self._load(subject))

    async def _load(self, subject: Subject) -> None:
        if subject not in self._wanted[:1]:
            await asyncio.sleep(_PAINT_SECONDS)
        try:
            self._cache[subject] = await in_thread(self._fetch, subject)
        except SqlassayError as error:
            self._cache[subject] = Compared(error=str(error))
        self._loading.discard(subject)
        self._on_loaded(subject)
        self._load_wanted()

    def _fetch(self, subject: Subject, page_token: str = "") -> Compared:
        request = GetComparisonRequest(
            result=subject.name,
            expected_index=subject.expected_index,
            page_token=page_token,
            page_size=_NEXT_PAGE_ROWS if page_token else 0,
        )
        return _decoded(self._client.results.GetComparison(request))


def _decoded(comparison: Comparison) -> Compared:
    generated, expected = decode(comparison.generated), decode(comparison.expected)
    rows = [
        ComparedRow(
            pair,
            generated[place] if pair.HasField("generated") else (),
            expected[place] if pair.HasField("expected") else (),
        )
        for place, pair in enumerate(comparison.rows)
    ]
    return Compared(comparison, _closed_up(rows), comparison.next_page_token)


def _closed_up(rows: list[ComparedRow]) -> list[ComparedRow]:
    """Puts extra rows beside missing ones, so that a short pane shows some of both."""
    extra = [row.generated for row in rows if not row.expected]
    missing = [row.expected for row in rows if not row.generated]
    alone = [ComparedRow(RowPair(), *sides) for sides in zip_longest(extra, missing, fillvalue=())]
    changed = [row for row in rows if row.is_pair and row.differs]
    return changed + alone + [row for row in rows if not row.differs]
