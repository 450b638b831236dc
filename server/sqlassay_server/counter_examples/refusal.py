"""The way out of a search whose finds could not be trusted, and a tree that can be."""

from sqlglot import exp

from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.parsing import Span, span_of
from sqlassay_server.sql.query.tree import QueryTree, tree_of_query


class NoSearch(Exception):
    """The message ends the sentence "no search was made: ..."."""


def whole_tree(sql: str, dialect: str) -> QueryTree:
    """A query's tree, if it has every subquery of the text. sqlglot drops some arguments."""
    if not (tree := tree_of_query(sql, dialect)):
        raise NoSearch("a query or one of its views has syntax that sqlassay cannot parse")
    start, end = sure_span(tree.root)
    names, queries = starts_of(tree, exp.Identifier), starts_of(tree, exp.Query)
    openers = ("SELECT", "WITH", *dialect_named(dialect).gate.openers.split())
    before = "("
    for token in tree.tokens:
        # sqlglot reads `TABLE t` as a SELECT, but that takes no alias.
        is_lost = token.start not in queries or token.key == "TABLE"
        is_outside = not start <= token.start < end and token.key not in "();"
        opens = before == "(" and token.key in openers and token.start not in names
        if is_outside or (opens and is_lost):
            raise NoSearch(f"the tables that {token.key} reads cannot be replaced")
        before = token.key
    return tree


def starts_of(tree: QueryTree, *kinds: type[exp.Expr]) -> dict[int, exp.Expr]:
    """The innermost node of those kinds at each place in the text where one begins."""
    return {span.start: node for node in tree.root.find_all(*kinds) if (span := span_of(node))}


def sure_span(*nodes: exp.Expr | None) -> Span:
    if not (span := span_of(*nodes)):
        raise NoSearch("a part of a query cannot be found in its text")
    return span
