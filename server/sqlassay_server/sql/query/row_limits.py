"""How a query sorts its rows, and which of them its LIMIT, OFFSET, FETCH or DISTINCT ON keeps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlglot import exp

from sqlassay_server.sql.query.parsing import Span, span_of
from sqlassay_server.sql.query.tree import QueryTree

RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank)
# A text without one of these has no limit, and needs no tree to tell.
LIMIT_WORDS = re.compile(r"\b(?:limit|offset|fetch)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RowLimit:
    """Equal for two spellings of one limit."""

    offset: int
    # None if it runs to the last row.
    size: int | None
    # False for an expression, a share or WITH TIES, of which the numbers tell nothing.
    is_plain: bool
    # None if the query has no limit.
    span: Span | None = field(compare=False)


def row_limit_of(query: exp.Expr) -> RowLimit:
    limit, offset = query.args.get("limit"), query.args.get("offset")
    span, options = span_of(limit, offset), limit and limit.args.get("limit_options")
    size = limit and limit.expression
    if isinstance(limit, exp.Fetch):
        size = limit.args.get("count") or exp.Literal.number(1)
    kept, skipped = _spelled(size), _spelled(offset and offset.expression)
    is_plain = not (options and (options.args.get("percent") or options.args.get("with_ties")))
    is_plain &= all(re.fullmatch("[0-9]{1,18}|ALL|NULL|-1", each) for each in (kept, skipped))
    if not is_plain:
        return RowLimit(0, None, False, span)
    return RowLimit(
        int(skipped) if skipped.isdigit() else 0, int(kept) if kept.isdigit() else None, True, span
    )


def is_limited(query: exp.Expr) -> bool:
    return bool(query.args.get("limit") or query.args.get("offset"))


def sort_keys_of(node: exp.Expr) -> list[exp.Ordered]:
    """The keys of a query's or a window's own ORDER BY."""
    return order.expressions if (order := node.args.get("order")) else []


def distinct_on(query: exp.Expr) -> list[exp.Expr]:
    """The keys of its DISTINCT ON."""
    distinct = query.args.get("distinct")
    keys = distinct.args.get("on") if isinstance(distinct, exp.Distinct) else None
    return keys.expressions if keys else []


def limited_subqueries(tree: QueryTree) -> Iterator[str]:
    """The subqueries and CTEs whose limit chooses rows, each as SQL that may run alone."""
    for query in tree.root.find_all(exp.Query):
        is_inner = query is not tree.root and is_limited(query)
        if is_inner and not query.find_ancestor(exp.Exists) and not _is_recursive(query):
            yield tree.alone(query)


def _is_recursive(query: exp.Expr) -> bool:
    """Its limit ends the recursion, and drops no row."""
    cte = query.find_ancestor(exp.CTE)
    name = cte.alias if cte and cte.parent and cte.parent.args.get("recursive") else None
    return any(table.name == name for table in query.find_all(exp.Table))


def _spelled(count: exp.Expr | None) -> str:
    if not count:
        return "NULL"
    return count.name if isinstance(count, exp.Literal) else count.unnest().sql()
