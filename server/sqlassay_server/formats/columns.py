"""Which of a file's headers stands for which known column."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain

from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.phrases import naming

_LIKE_SQL = re.compile(
    r"[\s(]*(--|/\*|```sql|(select|with\s.+\sas|values)\b)", re.IGNORECASE | re.DOTALL
)
_MOST_UNUSED = 1000
# High enough that `history` is not taken for a misspelt `category`.
_NEARNESS = 0.75

Layout = Mapping[str, Sequence[str]]
# Each call goes through a file's rows anew, giving their cells by header.
Records = Callable[[], Iterable[Mapping[object, object]]]


def plain(header: object) -> str:
    return "".join(filter(str.isalnum, str(header)[:200].lower()))


def looks_like_sql(cell: object) -> bool:
    first = cell[0] if isinstance(cell, list) and cell else cell
    return isinstance(first, str) and bool(_LIKE_SQL.match(first[:2000]))


class MissingColumns(InvalidInput):
    """Raised before any row is given."""


class Columns:
    """The columns that a kind of file may have, as the options of one file change them.

    `layout` has each column's headers in tiers: a later tier counts only where no earlier one does.
    Columns choose in its order, and a header stands for one of them at most. A file needs one of
    `keys`, and `sql` or else one of `instead_of_sql`.
    """

    # Whether `sql` is meant rather than `SQL` beside it, where --column does not say.
    _prefers_own_spelling = True

    def __init__(
        self, source: InputFile, layout: Layout, keys: Sequence[str], instead_of_sql: Sequence[str]
    ) -> None:
        self._source, self._layout, self._keys = source, layout, keys
        self._instead_of_sql = instead_of_sql
        self.needs_sql = True
        self._unused: dict[str, None] = {}
        # By column, headers that differ from the one meant only in case or punctuation.
        self._misspelt: dict[str, set[str]] = {}
        chosen = source.options.columns
        if unknown := chosen.keys() - layout.keys():
            raise InvalidInput(f"--column takes one of {', '.join(layout)}; not `{min(unknown)}`.")
        self._chosen = {plain(header) for header in chosen.values()}
        self._tiers = {
            column: [{plain(chosen[column])}]
            if column in chosen
            else [set(map(plain, tier.split())) - self._chosen for tier in tiers]
            for column, tiers in layout.items()
        }

    def unfolded(self, record: dict[object, object]) -> dict[object, object]:
        """The record, with a key of its own for whatever nested value may be a column."""
        return record

    def settle_spellings(self, shapes: Collection[Sequence[object]]) -> None:
        """For the whole file, so that an entry without the chosen key does not take its twin."""
        for column, header in self._source.options.columns.items():
            for shape in shapes:
                twins = {str(each).strip() for each in self._headers_for(column, shape)}
                if header.strip() in twins:
                    self._misspelt.setdefault(column, set()).update(twins - {header.strip()})

    def sql_places(self, headers: Sequence[object]) -> list[int]:
        """Those of the columns that may hold SQL, by their names alone."""
        known = {*map(plain, " ".join(self._layout["sql"]).split()), *self._tiers["sql"][0]}
        return [at for at, header in enumerate(headers) if plain(header) in known]

    def survey(self, shapes: Collection[Sequence[object]], records: Records) -> None:
        """A look at the whole file, for a choice that headers alone cannot settle."""

    def do_without_sql(self) -> None:
        """For another reading of a file in which no `sql` was found."""
        self.needs_sql = False
        self._unused.clear()

    def suffice(self, headers: Collection[object], *, without_sql: bool = False) -> bool:
        names = set(map(plain, headers))
        wanted = ("sql", *(self._instead_of_sql if without_sql or not self.needs_sql else ()))
        for_sql = names.intersection(chain(*(t for k in wanted for t in self._tiers[k])))
        for_key = names.intersection(chain(*(t for k in self._keys for t in self._tiers[k])))
        return bool(for_sql and for_key and len(for_sql | for_key) > 1) and self._chosen <= names

    def missing(self, found: str) -> InvalidInput:
        keys = " or ".join(f"`{key}`" for key in self._keys)
        return MissingColumns(
            f"{self._source.name} needs the columns `sql`, and {keys}. {found} If they go by other "
            "names, say so, as in --column sql=HEADER."
        )

    def places(self, headers: Sequence[object], holds_sql: Callable[[int], bool]) -> dict[str, int]:
        names, spelt = list(map(plain, headers)), [str(header).strip() for header in headers]
        places: dict[str, int] = {}
        for column, tiers in self._tiers.items():
            free = [at for at in range(len(names)) if at not in places.values()]
            free = [at for at in free if spelt[at] not in self._misspelt.get(column, ())]
            found = next(filter(None, ([at for at in free if names[at] in t] for t in tiers)), [])
            if column == "sql" and len(found) > 1:
                found = list(filter(holds_sql, found)) or found
            if len({names[at] for at in found}) == 1 and self._prefers_own_spelling:
                found = [at for at in found if spelt[at] == column] or found
            if len(found) > 1:
                raise self._ambiguous(column, [spelt[at] for at in found])
            if found:
                places[column] = found[0]
        for at, column in enumerate(map(self._open_column, headers)):
            if column and places.setdefault(column, at) != at:
                raise self._ambiguous(column, [column, column])
        self.leave_out(header for at, header in enumerate(headers) if at not in places.values())
        return places

    def leave_out(self, headers: Iterable[object]) -> None:
        """Remembers what the file has and nothing reads."""
        for header in headers:
            if len(self._unused) < _MOST_UNUSED and (shown := str(header).strip()[:60]):
                self._unused[shown] = None

    def unused_note(self) -> tuple[str, ...]:
        """Names what was left out so far, first whatever seems misspelt. Empty if nothing was."""
        meant = {header: self._meant(header) for header in self._unused}
        named = [
            f"`{header}`" + (f" (did you mean `{meant[header]}`?)" if meant[header] else "")
            for header in sorted(meant, key=lambda header: not meant[header])
        ]
        return naming(f"Ignored in {self._source.name}", named)

    def _open_column(self, header: object) -> str:
        """The column that a header stands for, of those that no layout can list. Or empty."""
        return ""

    def _headers_for(self, column: str, headers: Iterable[object]) -> list[object]:
        return [each for each in headers if any(plain(each) in t for t in self._tiers[column])]

    def _meant(self, header: str) -> str:
        name = plain(header.rpartition(".")[2])
        if name in map(plain, " ".join(chain(*self._layout.values())).split()):
            return ""
        # The question has so many other names that one is near to anything.
        tiers = (self._layout[each][: 1 if each == "question" else None] for each in self._layout)
        known = {plain(each): each for each in " ".join(chain(*tiers)).split()}
        # Two swapped letters leave too little alike in a short word.
        swapped = [each for each in known if sorted(each) == sorted(name)]
        near = swapped or get_close_matches(name, known, n=1, cutoff=_NEARNESS)
        return known[near[0]] if near else ""

    def _ambiguous(self, column: str, headers: list[str]) -> InvalidInput:
        first, second = headers[:2]
        remedy = f"Choose with --column '{column}={first}'."
        if first == second:
            remedy = "Rename or remove one."
        elif plain(first) == plain(second):
            remedy = f"Choose with --column '{column}={first}' or '{column}={second}'."
        return self._source.error(f"has two columns for `{column}`: {first} and {second}. {remedy}")
