"""The ways of writing an expression that mean the same, each brought to one form."""

from itertools import groupby

from sqlglot import exp

from sqlassay_server.sql.dialects.record import Dialect
from sqlassay_server.sql.query.difference.parts import ALL_OF, ANY_OF, TERM, Order, Part

_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div)
_OPERATORS = (exp.Binary, exp.Unary, exp.In, exp.Between, exp.Cast, exp.Bracket, exp.AtTimeZone)
_SPELLINGS = {"!=": "<>", "==": "="}


def formed(node: exp.Expr, pieces: list[Part], dialect: Dialect) -> Part:
    """The part for a node, from the words and the parts that it is written with."""
    labels = [piece.label for piece in pieces]
    if isinstance(node, exp.Paren) and labels[::2] == ["(", ")"] and _says_nothing(node):
        if _regroups(node):
            pieces[1].brackets = pieces[::2]
        return glued(pieces[1], pieces[0], pieces[2])
    if isinstance(node, exp.And | exp.Or) and labels[1:-1] == [node.key.upper()]:
        label = ALL_OF if isinstance(node, exp.And) else ANY_OF
        terms = [*terms_of(pieces[0], label), *terms_of(pieces[2], label, pieces[1])]
        return Part(label, terms, order=Order.ANY)
    # In some engines `+` joins texts.
    commutes = isinstance(node, exp.Add | exp.Mul) and not dialect.is_generic
    if (commutes or isinstance(node, _COMPARISONS)) and len(pieces) == 3 and pieces[1].tokens:
        pieces[1].label = _SPELLINGS.get(labels[1], labels[1])
        return Part("operation", pieces, order=Order.MIRRORED)
    if isinstance(node, exp.In) and node.expressions and "(" in labels and labels[-1] == ")":
        start = labels.index("(")
        values = glued(listed("values", pieces[start + 1 : -1]), pieces[start], pieces[-1])
        return Part(node.key, [*pieces[:start], values])
    if isinstance(node, exp.Group) and not any(map(str.isupper, labels[2:])):
        return Part(node.key, [*pieces[:2], listed("keys", pieces[2:])])
    if isinstance(node, exp.Ordered):
        return Part(node.key, [piece for piece in pieces if piece.label != "ASC"])
    if isinstance(node, exp.Not) and labels[:1] == ["NOT"] and labels[1:] in (["in"], ["between"]):
        subject, *rest = pieces[1].children
        return Part(labels[1], [subject, pieces[0], *rest], glue=pieces[1].glue)
    return pieces[0] if len(pieces) == 1 else Part(node.key, pieces)


def listed(label: str, pieces: list[Part], order: Order = Order.ANY) -> Part:
    """The items of a list. A comma that does not stand between two of them is one itself."""
    runs = [list(run) for _, run in groupby(pieces, lambda piece: piece.label == ",")]
    items = [
        run[0] if len(run) == 1 else Part("words", run)
        for place, run in enumerate(runs)
        if [piece.label for piece in run] != [","] or place in (0, len(runs) - 1)
    ]
    return Part(label, items, order=order)


def terms_of(part: Part, label: str, *before: Part) -> list[Part]:
    """What a condition adds to a chain of AND or of OR. `before` is the word that leads to it."""
    terms = part.children if part.label == label else [Part(TERM, [part], names=("",))]
    if part.label == label:
        terms[0].glue += part.glue
    glued(terms[0], *before)
    return terms


def glued(part: Part, *words: Part) -> Part:
    part.glue += [place for word in words for place in word.tokens]
    return part


def row_pickers(select: exp.Select) -> list[int]:
    """The items with MIN or MAX, if another column is neither grouped nor aggregated."""
    group = select.args.get("group")
    grouped = {key.name for key in group.find_all(exp.Column, exp.Literal)} if group else set()
    has_bare_column = any(
        isinstance(node, exp.Column | exp.Star) and node.name not in grouped
        for place, item in enumerate(select.expressions, 1)
        if grouped.isdisjoint([str(place), item.alias])
        for node in item.walk(prune=lambda each: isinstance(each, exp.AggFunc | exp.Filter))
    )
    items = enumerate(select.expressions if has_bare_column else ())
    return [index for index, item in items if item.find(exp.Min, exp.Max)]


def _regroups(brackets: exp.Paren) -> bool:
    """Whether it would be computed in another order without them."""
    inner, outer = brackets.unnest(), brackets.parent
    if isinstance(inner, exp.Connector):
        return isinstance(outer, exp.Not) or (isinstance(outer, exp.And) and inner.key == "or")
    if not (isinstance(inner, _ARITHMETIC) and isinstance(outer, _ARITHMETIC)):
        return False
    inner_rank, outer_rank = (isinstance(each, exp.Mul | exp.Div) for each in (inner, outer))
    return inner_rank < outer_rank or (inner_rank == outer_rank and brackets is outer.expression)


def _says_nothing(brackets: exp.Paren) -> bool:
    """Whether the tree tells all that they do. Engines rank other operators each in their way."""
    inner, outer = brackets.this, brackets.parent
    if not (isinstance(inner, _OPERATORS) and isinstance(outer, _OPERATORS)):
        return not isinstance(inner, exp.Query)
    if isinstance(outer, exp.Connector | exp.Not | exp.Paren) or isinstance(inner, exp.Paren):
        return True
    return isinstance(inner, _ARITHMETIC) and isinstance(outer, _ARITHMETIC + _COMPARISONS)
