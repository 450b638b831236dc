"""Which of a query's sorted rows its LIMIT, OFFSET or FETCH keeps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlassay_server.sql.text.brackets import Group, Node, keys_of, text_of
from sqlassay_server.sql.text.fingerprint.clauses import Query, query_of, subqueries

CUT_WORDS = re.compile(r"\b(?:limit|offset|fetch)\b", re.IGNORECASE)

_CUT = re.compile(
    r"(?:LIMIT (?P<skipped>[0-9]{1,18}) , (?P<kept>[0-9]{1,18}) "
    r"|LIMIT (?:(?P<limit>[0-9]{1,18})|ALL|NULL|- 1) "
    r"|OFFSET (?P<offset>[0-9]{1,18}) (?:ROWS? )?"
    r"|(?P<fetch>FETCH) (?:FIRST|NEXT) (?:(?P<fetched>[0-9]{1,18}) )?ROWS? ONLY )*"
)


@dataclass(frozen=True, slots=True)
class Window:
    offset: int = 0
    # None if it runs to the last row.
    size: int | None = None


def window_of(query: Query) -> Window | None:
    """None where the cut is no plain number of rows: an expression, a share, or WITH TIES."""
    words = "".join(f"{key} " for key in keys_of(query.cut) if key not in ("(", ")"))
    if not (cut := _CUT.fullmatch(words)):
        return None
    size = cut["kept"] or cut["limit"] or cut["fetched"] or (cut["fetch"] and "1")
    return Window(int(cut["skipped"] or cut["offset"] or 0), int(size) if size else None)


def cut_subqueries(query: Query) -> Iterator[str]:
    """The subqueries and CTEs that have a cut, each as SQL that may run alone."""
    if query.is_recursive:
        return
    for cte in query.ctes:
        earlier = query.with_clause[: query.with_clause.index(cte.name) - 1]
        yield from _cut_within("AS", cte.body, earlier)
    for before, group in subqueries(query.nodes[len(query.with_clause) :]):
        yield from _cut_within(before, group, query.with_clause)


def _cut_within(before: str, group: Group, with_clause: list[Node]) -> Iterator[str]:
    query = query_of(group.inner)
    if before == "EXISTS" or (query.with_clause and with_clause):
        return
    if query.cut:
        yield text_of([*with_clause, *query.nodes])
    if query.with_clause:
        yield from cut_subqueries(query)
    else:
        for word, inner in subqueries(query.nodes):
            yield from _cut_within(word, inner, with_clause)
