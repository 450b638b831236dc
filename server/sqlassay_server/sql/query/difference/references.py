"""Turns each name in a query into a leaf for what it stands for. One in doubt stays as written."""

from bisect import bisect_left
from collections.abc import Hashable

from sqlglot import exp

from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.blocks import plain_name
from sqlassay_server.sql.query.difference.parts import COLUMN, Output, Part
from sqlassay_server.sql.query.difference.scopes import (
    Entry,
    Scopes,
    first_select,
    is_named,
    listed_names,
)
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.tree import QueryTree
from sqlassay_server.sql.text.names import sql_string, unquoted
from sqlassay_server.sql.text.tokens import TokenKind, places_of

# With these, a query's columns meet or become values by their names.
_READ_NAMES = (exp.Pivot, exp.Columns)
_SERIES = (exp.GenerateSeries, exp.Unnest)
_LATE_CLAUSES = (exp.Group, exp.Having, exp.Qualify, exp.Order)
# A table may have these though no schema lists them.
_HIDDEN_COLUMNS = ("rowid", "_rowid_", "oid", "ctid")


class References:
    def __init__(self, tree: QueryTree, scopes: Scopes) -> None:
        self._tokens, self._scopes = tree.tokens, scopes
        self._starts = [token.start for token in self._tokens]
        self._dialect = dialect_named(tree.dialect)
        rules = self._dialect.case_counts, self._dialect.case_may_count
        # The places of the words whose case the engine may heed.
        self._cased = {place for rule in rules for place in places_of(rule, self._tokens)}
        # Both by the place of a token. A leaf has that of its first.
        self.leaves: dict[int, Part] = {}
        self.aliases: dict[int, str] = {}
        # Every name by its place, to tell which ones are left as written.
        self.identifiers: dict[int, str] = {}
        # Whether all columns' names may count, their order, or that of a subquery's alone.
        self.reads_names = self.reads_order = self.has_star = False
        for node in tree.root.walk():
            self._note(node)

    def places(self, *nodes: exp.Expr) -> range:
        """The places of the tokens that they are written with."""
        span = span_of(*nodes)
        return range(*(bisect_left(self._starts, at) for at in span)) if span else range(0)

    def _note(self, node: exp.Expr) -> None:
        if isinstance(node, exp.Identifier):
            self.identifiers |= dict.fromkeys(self.places(node), node.name)
        elif isinstance(node, exp.Column):
            self._column(node)
        elif isinstance(node, exp.Literal):
            self._number(node)
        elif isinstance(node, exp.Star) and not isinstance(node.parent, exp.Count):
            self.has_star = True
            if isinstance(select := node.parent, exp.Select) and not any(node.args.values()):
                self._leaf(node, "*", *(each.source for each in self._scopes.entries(select)))
        elif isinstance(node, exp.Select):
            self._select(node)
        elif isinstance(node, exp.Window):
            self._window(node)
        elif isinstance(node, exp.PositionalColumn) or _is_all(node):
            self.reads_order = True
        elif isinstance(node, exp.CTE):
            self._alias(node.args["alias"].this)
        is_by_name = node.args.get("by_name") or node.args.get("method") == "NATURAL"
        self.reads_names |= bool(is_by_name) or isinstance(node, _READ_NAMES)

    def _select(self, select: exp.Select) -> None:
        for item in select.expressions:
            if isinstance(item, exp.Alias):
                self._alias(item.args["alias"])
        for entry in self._scopes.entries(select):
            node = entry.node
            for holder in filter(None, (node, entry.heading)):
                if alias := holder.args.get("alias"):
                    self._alias(alias.this)
                for name in listed_names(holder) if self._scopes.columns(entry) else ():
                    self._alias(name)
            # The CTE itself does not tell that its columns are taken by their places.
            self.reads_order |= bool(entry.query and is_named(node) and listed_names(node))
            if is_named(node) and (places := self.places(*node.parts)):
                is_cased = places[-1] in self._cased and not entry.query
                spelling = self._tokens[places[-1]].text.strip('"`').rpartition(".")[2]
                names = entry.source.target, spelling * is_cased
                self.leaves[places[0]] = Part("table", tokens=places, names=names)

    def _window(self, window: exp.Window) -> None:
        """A named window is told by its place in its WINDOW clause."""
        select = window.parent_select
        defined = [each.name for each in select.args.get("windows") or ()] if select else []
        for name in (window.this, window.args.get("alias")):
            if isinstance(name, exp.Identifier) and defined.count(name.name) == 1:
                self._leaf(name, "window name", defined.index(name.name))

    def _alias(self, name: exp.Expr | None) -> None:
        if not name or len(places := self.places(name)) != 1:
            return
        token = self._tokens[places[0]]
        stored = self._dialect.stored_name(name.name)
        # The parser takes numbers and keywords for aliases too, and the engine does not.
        is_plain = plain_name(stored, self._dialect.name) == stored or not stored.isascii()
        if is_plain or token.kind in (TokenKind.QUOTED_NAME, TokenKind.STRING):
            self.aliases[places[0]] = name.name

    def _leaf(
        self, node: exp.Expr, label: str, *names: Hashable, stands_for: Output | None = None
    ) -> None:
        places = self.places(node)
        # The parser passes over an AS that no alias follows.
        if places and self._tokens[places[-1]].key != "AS":
            self.leaves[places[0]] = Part(label, tokens=places, names=names, stands_for=stands_for)

    def _number(self, node: exp.Literal) -> None:
        if node.is_string or not node.name.isdecimal() or len(node.name) > len("9999"):
            return
        if isinstance(node.parent, exp.Count):
            self._leaf(node, "*")
        elif isinstance(query := _sorted_or_grouped_by(node), exp.SetOperation):
            self._leaf(node, "position", int(node.name))
        elif query and (items := query.expressions[: int(node.name)]):
            if len(items) == int(node.name) and not any(item.is_star for item in items):
                self._item(node, query, len(items) - 1)
            else:
                self.reads_order = True
        elif node.find_ancestor(exp.Rollup, exp.Cube, exp.GroupingSets, exp.Distinct) or (
            isinstance(node.parent, exp.Collate | exp.Paren) and node.find_ancestor(exp.Ordered)
        ):
            # It may be a position.
            self.reads_order = True

    def _item(self, node: exp.Expr, select: exp.Expr, index: int) -> None:
        # Only some engines take an alias in other places, and chance falls anew for each call.
        is_as_good = _sorted_or_grouped_by(node) and not select.expressions[index].find(exp.Rand)
        output = self._scopes.block(select).outputs[index]
        self._leaf(node, "" if is_as_good else "alias", stands_for=output)

    def _column(self, node: exp.Column) -> None:
        if isinstance(query := _sorted_or_grouped_by(node), exp.SetOperation):
            names = first.named_selects if (first := first_select(query)) else []
            is_told = first and len(names) == len(first.expressions) and "*" not in names
            if is_told and not node.table and names.count(node.name) == 1:
                self._leaf(node, "position", names.index(node.name) + 1)
        elif node.table:
            self._qualified(node)
        else:
            self._bare(node)

    def _qualified(self, node: exp.Column) -> None:
        for _, entries in self._scopes.visible(node):
            if named := [each for each in entries if each.name == node.table]:
                if len(named) == 1 and node.db in ("", named[0].node.text("db")):
                    self._of_source(node, named[0])
                return
            # The alias of BigQuery's UNNEST names an element, whose fields follow the dot.
            for entry in (each for each in entries if not (each.name or node.db)):
                if column := (self._scopes.columns(entry) or {}).get(node.table):
                    first = self.places(node)[:1]
                    self.leaves[first[0]] = Part(COLUMN, tokens=first, names=(entry.source, column))
                    return

    def _of_source(self, node: exp.Column, entry: Entry) -> None:
        if isinstance(node.this, exp.Star):
            if not any(node.this.args.values()):
                self._leaf(node, "*", entry.source)
            return
        places, known = self.places(node), self._scopes.columns(entry)
        is_table = is_named(entry.node) and not (entry.query or entry.node.alias_column_names)
        # A table that the schema does not list is taken to have the column.
        if known is None and is_table and not entry.node.args.get("pivots"):
            known = {node.name: node.name}
        hidden = node.name if is_table and node.name in _HIDDEN_COLUMNS else None
        if column := (known or {}).get(node.name, hidden):
            self._leaf(node, COLUMN, entry.source, column)
        elif places[2:]:
            # Only the source is known, so the name after the dot is left as written.
            self.leaves[places[0]] = Part("of", tokens=places[:-1], names=(entry.source,))

    def _bare(self, node: exp.Column) -> None:
        for depth, (select, entries) in enumerate(self._scopes.visible(node)):
            columns = [(each, self._scopes.columns(each)) for each in entries]
            having = [each for each, known in columns if known and node.name in known]
            is_known = all(known is not None for _, known in columns)
            items = _aliased(select, node)
            is_column = having and (not items or self._prefers_column(node, select))
            if items and not is_column:
                is_sorted = isinstance(node.parent, exp.Ordered) and _sorted_or_grouped_by(node)
                is_plain = not having and (is_known or _is_only_alias(node, select))
                is_sure = is_sorted or is_plain or self._cannot_be_column(node, select)
                if len(items) == 1 and not depth and is_sure:
                    self._item(node, select, items[0])
                return
            if having and all(_shares(each, node.name) for each in having[1:]):
                self._of_source(node, having[0])
            elif rows := [each for each in entries if each.name == node.name]:
                self._whole_row(node, rows[0])
            elif len(entries) == 1 and (
                node.name in _HIDDEN_COLUMNS or not (is_known or select.parent_select)
            ):
                self._of_source(node, entries[0])
            elif is_known and not having:
                continue
            return
        text = "".join(self._tokens[place].text for place in self.places(node))
        if text[:1] == '"' and self._dialect.quoted_names_may_be_strings:
            self._leaf(node, sql_string(unquoted(text)))

    def _whole_row(self, node: exp.Column, entry: Entry) -> None:
        if isinstance(entry.node, exp.Unnest) or isinstance(entry.node.this, _SERIES):
            self._leaf(node, COLUMN, entry.source, "")
        else:
            # It carries the names of its columns.
            self.reads_names = self.has_star = True

    def _cannot_be_column(self, node: exp.Column, select: exp.Select) -> bool:
        """Whether it stands in HAVING, where a column would have to be grouped or aggregated."""
        clause = node.find_ancestor(exp.AggFunc, exp.Anonymous, exp.Filter, exp.Having, exp.Select)
        if not isinstance(clause, exp.Having) or self._dialect.takes_first_row:
            return False
        # GROUP BY may mean an item, by its position or by ALL.
        items = (item for item in select.expressions if not item.find(exp.AggFunc))
        keys = filter(None, (select.args.get("group"), *items))
        return all(each.name != node.name for key in keys for each in key.find_all(exp.Column))

    def _prefers_column(self, node: exp.Column, select: exp.Select) -> bool:
        """Whether a name that is both a source's column and an alias stands for the column."""
        clause = node.find_ancestor(exp.AggFunc, exp.Group, exp.Order, exp.Having, exp.Qualify)
        if not clause or clause.parent_select is not select:
            return True
        if isinstance(clause, exp.AggFunc) or clause.parent is not select:
            return True
        return isinstance(clause, exp.Group) and self._dialect.has_proven_aliases


def _shares(entry: Entry, name: str) -> bool:
    """Whether USING makes its column of that name one with the earlier source's."""
    join = entry.node.parent
    if not isinstance(join, exp.Join) or join.side not in ("", "LEFT"):
        return False
    return any(each.name == name for each in join.args.get("using") or ())


def _is_only_alias(column: exp.Column, select: exp.Select) -> bool:
    """For sources whose columns are unknown: whether nothing hints that one has this name."""
    if not isinstance(column.find_ancestor(exp.AggFunc, *_LATE_CLAUSES, exp.Select), _LATE_CLAUSES):
        return False
    return not any(
        each.table or not each.find_ancestor(*_LATE_CLAUSES) or each.find_ancestor(exp.AggFunc)
        for each in select.find_all(exp.Column)
        if each.name == column.name
    )


def _is_all(node: exp.Expr) -> bool:
    """ORDER BY ALL."""
    return isinstance(node, exp.Ordered) and node.this.name.upper() == "ALL"


def _aliased(select: exp.Select, column: exp.Column) -> list[int]:
    """The items with a column's name as their alias. An item sees only those before it."""
    node: exp.Expr = column
    while node.parent and node.parent is not select:
        node = node.parent
    items = select.expressions[: node.index if node.arg_key == "expressions" else None]
    return [index for index, item in enumerate(items) if item.alias == column.name]


def _sorted_or_grouped_by(node: exp.Expr) -> exp.Expr | None:
    """The query of whose ORDER BY or GROUP BY the node is one whole key."""
    clause = node.parent.parent if isinstance(node.parent, exp.Ordered) else node.parent
    query = clause.parent if isinstance(clause, exp.Order | exp.Group) else None
    return query if isinstance(query, exp.Select | exp.SetOperation) else None
