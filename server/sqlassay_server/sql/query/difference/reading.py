"""Lays sqlglot's tree over a query's tokens. What the tree leaves out stays in as plain words."""

from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp

from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.difference.forms import formed, glued, listed, row_pickers, terms_of
from sqlassay_server.sql.query.difference.parts import (
    ALIAS,
    ALL_OF,
    NAME,
    QUERY,
    Block,
    Order,
    Part,
    Reading,
    Unreadable,
)
from sqlassay_server.sql.query.difference.references import References
from sqlassay_server.sql.query.difference.scopes import Scopes, is_bare_values, is_block
from sqlassay_server.sql.query.tree import QueryTree
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.names import as_name
from sqlassay_server.sql.text.tokens import TokenKind

_NAMES = (exp.Identifier, exp.Literal, exp.TableAlias)
# What may read several rows, give several, or give another value at each call.
_BEYOND_A_ROW = (
    *(exp.AggFunc, exp.Window, exp.Anonymous, exp.Query),
    *(exp.UDTF, exp.Explode, exp.GenerateSeries, exp.Rand, exp.Uuid),
)
_OF_ANY_JOIN = ("FROM", "JOIN", "INNER", "OUTER")
_OF_A_CTE = ("WITH", "AS", "(", ")", ",")


def read(tree: QueryTree, schema: SchemaIndex) -> Reading:
    """Raises Unreadable."""
    return _Reader(tree, schema).reading()


class _Reader:
    def __init__(self, tree: QueryTree, schema: SchemaIndex) -> None:
        self._root, self._tokens = tree.root, tree.tokens
        self._dialect = dialect_named(tree.dialect)
        self._scopes = Scopes(schema)
        self._references = References(tree, self._scopes)
        self._blocks: list[Block] = []
        # The names that are left as written.
        self._written: set[str] = set()
        # Of each SELECT that is being read: its conditions, and its sources by their nodes' ids.
        self._conditions: list[list[Part]] = []
        self._sources = {
            id(entry.node): entry.source
            for select in tree.root.find_all(exp.Select)
            for entry in self._scopes.entries(select)
        }

    def reading(self) -> Reading:
        if not is_block(self._root):
            raise Unreadable
        places = range(len(self._tokens))
        inner = self._places(self._root)
        around = (*self._words(places[: inner.start]), *self._words(places[inner.stop :]))
        rest = [word for word in around if word.label not in ("(", ")", ";")]
        top = Part("", [self._part(self._root, inner), *rest])
        queries = self._root.find_all(exp.Select, exp.SetOperation)
        is_whole = all(self._scopes.block(query) in self._blocks for query in queries)
        if not (is_whole and all(each.value for b in self._blocks for each in b.outputs)):
            raise Unreadable
        self._drop_free_aliases()
        return Reading(self._tokens, top, self._blocks, self._scopes.result(self._root))

    def _drop_free_aliases(self) -> None:
        """An alias says nothing once every use of its name is known."""
        if self._references.reads_names:
            return
        for part in [part for block in self._blocks for part in block.body.walk()]:
            part.children = [
                child
                for child in part.children
                if child.label != ALIAS or child.names[0] in self._written
            ]

    def _places(self, node: exp.Expr) -> range:
        places = self._references.places(node)
        if not (places and is_block(node)) or node.meta_get("to") or node.args.get("with_"):
            return places
        # The first operand of a set operation is known only by what it holds.
        if isinstance(node, exp.SetOperation):
            return range(self._places(node.this).start, places.stop)
        opener = "VALUES" if is_bare_values(node) else "SELECT"
        before = (n for n in range(places.start, -1, -1) if self._word(n) == opener)
        return range(next(before, places.start), places.stop)

    def _word(self, place: int) -> str:
        return self._tokens[place].text.upper()

    def _pieces(self, node: exp.Expr, places: range) -> list[Part]:
        """The parts for a node's children, and its own words between them, as they are written."""
        children = (each for each in node.iter_expressions() if not isinstance(each, _NAMES))
        placed = [(self._places(child), child) for child in children]
        placed = [each for each in placed if each[0] and each[0].start in places]
        if isinstance(node, exp.Select):
            placed += [(self._places(x), x) for x in node.expressions if isinstance(x, _NAMES)]
        placed.sort(key=lambda each: each[0].start)
        pieces: list[Part] = []
        position = places.start
        for (own, child), (following, _) in pairwise([*placed, (range(places.stop, 0), node)]):
            # The last operand of a set operation seems to reach over the ORDER BY of the whole.
            own = range(own.start, min(own.stop, following.start))
            if own and own.start >= position:
                pieces += self._words(range(position, own.start))
                pieces.append(self._part(child, own))
                position = own.stop
        return [*pieces, *self._words(range(position, places.stop))]

    def _words(self, places: range) -> Iterator[Part]:
        names, position = self._references, places.start
        while position < places.stop:
            token, leaf = self._tokens[position], names.leaves.get(position)
            if leaf and leaf.tokens[-1] in places:
                position = leaf.tokens[-1]
                yield leaf
            elif position in names.aliases:
                yield Part(ALIAS, tokens=[position], names=(names.aliases[position],))
            elif position in names.identifiers and as_name(token):
                self._written.add(name := names.identifiers[position])
                is_plain = token.key == token.text.upper() and token.kind is TokenKind.WORD
                yield Part(NAME, tokens=[position], names=(name if is_plain else token.text,))
            elif not (self._word(position) == "AS" and position + 1 in names.aliases):
                yield Part(token.key, tokens=[position])
            position += 1

    def _part(self, node: exp.Expr, places: range) -> Part:
        if is_block(node):
            return self._block(node, places)
        if node.arg_key == "expressions" and isinstance(node.parent, exp.Select):
            return self._item(node, node.parent, places)
        is_negated = isinstance(node, exp.Not) and isinstance(node.this, exp.In | exp.Between)
        if is_negated and self._word(places.start) != "NOT":
            # The NOT stands amid the test's own words.
            node = node.this
        pieces = self._pieces(node, places)
        if id(node) in self._sources:
            return self._source(node, pieces)
        if isinstance(node, exp.From | exp.Join):
            return self._join(node, pieces)
        if isinstance(node, exp.CTE):
            return self._cte(node, pieces)
        return formed(node, pieces, self._dialect)

    def _item(self, node: exp.Expr, select: exp.Select, places: range) -> Part:
        output = self._scopes.block(select).outputs[node.index or 0]
        pieces = self._pieces(node, places)
        aliases = [piece for piece in pieces if piece.label == ALIAS]
        output.value = formed(node, [p for p in pieces if p not in aliases], self._dialect)
        if isinstance(node, exp.Alias | exp.Column):
            output.place = aliases[0].tokens[0] if aliases else places[-1]
        return Part("item", [output.value, *aliases], names=(output,))

    def _source(self, node: exp.Expr, pieces: list[Part]) -> Part:
        source = self._sources[id(node)]
        if not isinstance(source.target, Block):
            return Part("source", pieces, names=(source,))
        # A subquery here is as good as the name of a CTE.
        for piece in (each for each in pieces if each.label == QUERY):
            piece.label, piece.names = "table", (source.target, "")
        words = [piece for piece in pieces if piece.label in ("(", ")", ",")]
        return glued(Part("source", [p for p in pieces if p not in words], names=(source,)), *words)

    def _cte(self, node: exp.CTE, pieces: list[Part]) -> Part:
        block = self._scopes.block(node.this)
        if block not in self._blocks:
            raise Unreadable
        block.name = node.alias
        # The parser does without the AS, and few engines do.
        silent = (*_OF_A_CTE, QUERY) if any(p.label == "AS" for p in pieces) else (QUERY,)
        block.body.children += [p for p in pieces if p.label not in silent]
        return Part("cte")

    def _join(self, node: exp.Expr, pieces: list[Part]) -> Part:
        """Its conditions join those of WHERE, and remember where they stood."""
        select, source = node.parent_select, self._sources.get(id(node.this))
        if not (select and source):
            return Part("join", pieces)
        is_free = self._has_free_joins(select)
        source.keeps_conditions = not is_free or bool(node.text("side"))
        if len(pieces) > 2 and pieces[-2].label == "ON":
            *pieces, on, condition = pieces
            for term in terms_of(condition, ALL_OF, on):
                term.names = (source.on,)
                self._conditions[-1].append(term)
        silent = (*_OF_ANY_JOIN, "CROSS", ",") if is_free else _OF_ANY_JOIN
        words = [piece for piece in pieces if piece.label in silent]
        return glued(Part("join", [piece for piece in pieces if piece not in words]), *words)

    def _has_free_joins(self, select: exp.Expr) -> bool:
        """Whether it has only inner and left joins by ON, which mean the same in any order."""
        joins = select.args.get("joins") or []
        entries = self._scopes.entries(select)
        return (
            len(entries) == len(joins) + 1
            and all(each.source.target for each in entries)
            and not any(join.method or join.args.get("using") for join in joins)
            and all(join.side in ("", "LEFT") for join in joins)
            and all(join.kind in ("", "INNER", "CROSS", "OUTER") for join in joins)
        )

    def _block(self, node: exp.Expr, places: range) -> Part:
        block = self._scopes.block(node)
        self._conditions.append([])
        pieces = []
        for piece in self._pieces(node, places):
            if piece.label == "with":
                pieces += [p for p in piece.children if p.label not in (*_OF_A_CTE, "cte")]
            else:
                pieces.append(piece)
        conditions = self._conditions.pop()
        words = [piece for piece in pieces if piece.tokens and piece.label != QUERY]
        if isinstance(node, exp.Select):
            block.sources = [entry.source for entry in self._scopes.entries(node)]
            block.is_row_by_row = not any(item.find(*_BEYOND_A_ROW) for item in node.expressions)
            if self._dialect.takes_first_row:
                block.row_pickers = [block.outputs[index] for index in row_pickers(node)]
            if is_bare_values(node):
                block.outputs[0].value = Part("*")
            block.body = Part("select", self._clauses(node, pieces, conditions))
        else:
            block.body = Part("set operation", self._operation(node, pieces))
        self._blocks.append(block)
        return Part(QUERY, tokens=words[0].tokens if words else places[:1], names=(block,))

    def _operation(self, node: exp.Expr, pieces: list[Part]) -> list[Part]:
        """Gathers two bare operands and the words between them into one part."""
        places = [place for place, piece in enumerate(pieces) if piece.label == QUERY]
        if len(places) != 2 or places[0]:
            return pieces
        # Engines differ in which of several set operations binds first.
        is_chained = any(isinstance(x, exp.SetOperation) for x in (node.parent, node.this))
        is_fixed = is_chained or isinstance(node, exp.Except) or node.args.get("by_name")
        end, order = places[1] + 1, Order.FIXED if is_fixed else Order.MIRRORED
        return [Part("operation", pieces[:end], order=order), *pieces[end:]]

    def _clauses(self, select: exp.Select, pieces: list[Part], terms: list[Part]) -> list[Part]:
        """Gathers the items, the sources and the conditions into one part each."""
        places = [place for place, piece in enumerate(pieces) if piece.label == "item"]
        if places:
            order = Order.ANY if self._has_free_items(select) else Order.FIXED
            items = slice(places[0], places[-1] + 1)
            pieces[items] = [listed("items", pieces[items], order)]
        sources = Part("sources", order=Order.ANY if self._has_free_joins(select) else Order.FIXED)
        conditions = Part(ALL_OF, terms, order=Order.ANY)
        clauses: list[Part] = []
        for piece in pieces:
            # The parser takes clauses in any order, and the engine does not.
            is_in_place = sources not in clauses or clauses[-1] is conditions
            if is_in_place and piece.label == "join":
                sources.children.append(piece)
            elif is_in_place and piece.label == "where" and len(piece.children) == 2:
                terms += terms_of(piece.children[1], ALL_OF, piece.children[0])
            else:
                clauses.append(piece)
                continue
            if sources not in clauses:
                clauses += [sources, conditions]
        return clauses

    def _has_free_items(self, select: exp.Select) -> bool:
        """Whether nothing reads its columns by their order. Grading never does."""
        if self._references.reads_order:
            return False
        holder = select.parent
        is_source = isinstance(holder, exp.CTE) or id(holder) in self._sources
        is_by_name = is_source and holder and not holder.alias_column_names
        return select is self._root or bool(is_by_name and not self._references.has_star)
