"""Parses a query with sqlglot, within a budget, and notes where each node stands in the text.

sqlglot itself keeps the positions of names and literals only, and prints forms that nobody wrote.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from sqlglot import Dialect, exp

# The rules of sqlglot's grammar whose nodes are given a span. Those between them are operators.
_RULES = """statement select with cte from table table_sample join where group grouping_element
    having named_window qualify order ordered limit offset expression equality unary
    function_call"""
_MOST_TOKENS = 20_000
# A query takes a few steps for each token. But sqlglot backtracks, and its steps double with
# each level of some nestings, so a limit on length is not enough.
_STEPS_PER_TOKEN = 30
_grammar = cache(Dialect.get_or_raise)


class Span(NamedTuple):
    """A piece of the text, as a slice."""

    start: int
    end: int


class _Overrun(Exception):
    """No ParseError, which sqlglot would take as a reason to try another way."""


def parse(sql: str, dialect: str) -> exp.Expr | None:
    """The tree of one statement, or None where sqlglot cannot make one in time."""
    grammar = _grammar(dialect)
    try:
        tokens = grammar.tokenize(sql)
        if len(tokens) > _MOST_TOKENS:
            return None
        parser = _spanning_parser(grammar.parser_class)(dialect=grammar)
        parser.steps_left = _STEPS_PER_TOKEN * len(tokens)
        (root,) = filter(None, parser.parse(tokens, sql))
    # On odd input it also fails with Python's own errors.
    except Exception:
        return None
    return root if isinstance(root, exp.Expr) else None


def span_of(*nodes: exp.Expr | None) -> Span | None:
    """From the first of these to the last. None for what sqlglot made up, such as `*`'s columns."""
    spans: list[Span] = []
    waiting = list(filter(None, nodes))
    for node in waiting:
        if node.meta_get("to"):
            spans.append(Span(node.meta["from"], node.meta["to"]))
        elif isinstance(node, exp.Identifier | exp.Literal) and node.meta_get("start") is not None:
            spans.append(Span(node.meta["start"], node.meta["end"] + 1))
        # A column that sqlglot made up may hold names from elsewhere in the text.
        elif not isinstance(node, exp.Column):
            waiting += node.iter_expressions()
    return Span(min(s.start for s in spans), max(s.end for s in spans)) if spans else None


def keep_span(column: exp.Column) -> None:
    """Gives it the span of its names, before qualifying adds one from elsewhere in the text."""
    if not column.meta_get("to") and (span := span_of(*column.iter_expressions())):
        column.meta.update({"from": span.start, "to": span.end})


def is_within(node: exp.Expr, outer: exp.Expr) -> bool:
    """Whether it is written there. What stands in for an alias is written elsewhere."""
    inner, around = span_of(node), span_of(outer)
    return bool(inner and around and around.start <= inner.start and inner.end <= around.end)


@cache
def _spanning_parser(base: Any) -> Any:
    def parse_window(parser: Any, call: exp.Expr | None, *more: Any, **named: Any) -> Any:
        # The call has been read by now, and its FILTER or OVER has not.
        if isinstance(call, exp.Func | exp.IgnoreNulls):
            _note_span(call, parser)
        return base._parse_window(parser, call, *more, **named)

    def parse_query_modifiers(parser: Any, query: exp.Expr | None) -> Any:
        # The LIMIT of `(SELECT ...) LIMIT 1` is read after the rule for the brackets has ended.
        query = base._parse_query_modifiers(parser, query)
        if isinstance(query, exp.Subquery) and query.meta_get("to"):
            query.meta["to"] = parser._prev.end + 1
        return query

    names = [f"_parse_{rule}" for rule in _RULES.split()]
    rules = {name: _spanning(getattr(base, name)) for name in names}
    rules |= {"_parse_window": parse_window, "_parse_query_modifiers": parse_query_modifiers}
    return type(base.__name__, (base,), rules | {"rule_start": 0})


def _spanning(rule: Callable[..., Any]) -> Callable[..., Any]:
    def spanning(parser: Any, *arguments: Any, **named: Any) -> Any:
        parser.steps_left -= 1
        if parser.steps_left < 0:
            raise _Overrun
        index, outer_start = parser._index, parser.rule_start
        parser.rule_start = parser._curr.start
        try:
            node = rule(parser, *arguments, **named)
            if parser._index > index and isinstance(node, exp.Expr):
                _note_span(node, parser)
            return node
        finally:
            parser.rule_start = outer_start

    return spanning


def _note_span(node: exp.Expr, parser: Any) -> None:
    node.meta.update({"from": parser.rule_start, "to": parser._prev.end + 1})
