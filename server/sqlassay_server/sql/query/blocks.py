"""Each SELECT of a query, with the sources that it reads and the names that it has for them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from sqlglot import Dialect, exp
from sqlglot.optimizer.scope import Scope

from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.sql.query.lineage import Field, Lineage, Term
from sqlassay_server.sql.query.outline import Outline
from sqlassay_server.sql.query.parsing import Span, span_of
from sqlassay_server.sql.text.names import written_name


@dataclass(frozen=True, eq=False)
class Source:
    """A table, a CTE or a subquery in FROM."""

    # Folded, as the qualified tree has it.
    name: str
    written_name: str
    node: exp.Expr
    table: SchemaTable | None
    # The query that gives its rows, if it is no table.
    query: exp.Expr | None

    @property
    def title(self) -> str:
        return self.table.name if self.table else self.node.name or self.written_name

    @cached_property
    def key(self) -> set[str]:
        """The columns that are known to tell its rows apart, in lower case. Empty if none are."""
        if self.table:
            return {each.name.lower() for each in self.table.columns if each.primary_key}
        if not isinstance(self.query, exp.Select) or not (group := self.query.args.get("group")):
            return set()
        return {
            x.output_name.lower() for x in self.query.selects if x.unalias() in group.expressions
        }


@dataclass(frozen=True, eq=False)
class Block:
    select: exp.Select
    lineage: Lineage

    @cached_property
    def sources(self) -> list[Source]:
        scope, found = self.lineage.scope_of(self.select), []
        for clause in filter(None, [self.select.args.get("from_"), *self.joins]):
            node = clause.this
            if scope and (source := scope.sources.get(node.alias_or_name)):
                alias = node.args.get("alias")
                written = self.lineage.tree.written(alias.this if alias else node.this)
                query = source.expression if isinstance(source, Scope) else None
                table = self.lineage.table(source)
                found.append(Source(node.alias_or_name, written, node, table, query))
        return found

    @property
    def joins(self) -> list[exp.Join]:
        return self.select.args.get("joins") or []

    @property
    def rows(self) -> Span | None:
        """Where its FROM, joins and WHERE stand."""
        return span_of(self.select.args.get("from_"), *self.joins, self.select.args.get("where"))

    @property
    def is_grouped(self) -> bool:
        calls = (each for item in self.select.selects for each in item.find_all(exp.AggFunc))
        return bool(self.select.args.get("group")) or any(
            each.parent_select is self.select and not isinstance(each.parent, exp.Window)
            for each in calls
        )

    def columns(self, source: Source) -> Iterator[tuple[Field | Term, str]]:
        """What each of a source's columns means, and SQL for it here."""
        dialect = self.lineage.tree.dialect
        prefix = f"{source.written_name}." if source.written_name and self._qualifies else ""
        if source.table:
            for column in source.table.columns:
                field = Field(source.table.name, column.name, column.type)
                yield field, prefix + plain_name(column.name, dialect)
        elif isinstance(query := source.query and source.query.unnest(), exp.Query):
            for item, term in zip(query.selects, self.lineage.outputs(query), strict=False):
                alias = item.args.get("alias")
                name = self.lineage.tree.written(alias) if alias else ""
                yield (
                    term.as_field or term,
                    prefix + (name or plain_name(item.output_name, dialect)),
                )

    def multiplying(self, start: Source) -> Iterator[Source]:
        """The sources of which its joins may find several rows for one row of `start`."""
        reached = [start]
        for near in reached:
            for far in (each for each in self.sources if each not in reached):
                columns = {
                    b.name.lower()
                    for a, b in self._equal
                    if (a.table, b.table) == (near.name, far.name)
                }
                if columns:
                    reached.append(far)
                    if not (far.key <= columns if far.key else columns == {"id"}):
                        yield far

    def likely_key(self, source: Source) -> str | None:
        """SQL for the name of a column that may tell the source's rows apart."""
        joined = [one.name.lower() for one, _ in self._equal if one.table == source.name]
        names = (sql.removeprefix(f"{source.written_name}.") for _, sql in self.columns(source))
        spelled = {name.strip('"`[]').lower(): name for name in names}
        likely = [*source.key] if len(source.key) == 1 else ["id", *joined]
        return next(filter(None, map(spelled.get, likely)), None)

    @cached_property
    def _equal(self) -> list[tuple[exp.Column, exp.Column]]:
        """The columns that its joins hold equal, each pair both ways round."""
        tests = [self.select.args.get("where"), *(join.args.get("on") for join in self.joins)]
        found = (each for test in tests if test for each in test.find_all(exp.EQ))
        sides = [
            (each.this, each.expression) for each in found if each.parent_select is self.select
        ]
        pairs = [pair for pair in sides if all(isinstance(each, exp.Column) for each in pair)]
        return pairs + [(other, one) for one, other in pairs]

    @cached_property
    def _qualifies(self) -> bool:
        """Whether its columns need the name of their source, or are written with it anyway."""
        own = (
            each for each in self.select.find_all(exp.Column) if each.parent_select is self.select
        )
        return len(self.sources) > 1 or any("." in self.lineage.tree.written(each) for each in own)


@lru_cache(maxsize=16)
def blocks_of(outline: Outline) -> list[Block]:
    """Outermost first."""
    lineage = outline.lineage
    selects = lineage.root.find_all(exp.Select)
    return [Block(each, lineage) for each in selects if span_of(each) and lineage.scope_of(each)]


def plain_name(name: str, dialect: str) -> str:
    """As a person would write it: in quotes only where it needs them."""
    return written_name(name, dialect, _reserved(dialect))


@cache
def _reserved(dialect: str) -> frozenset[str]:
    grammar = Dialect.get_or_raise(dialect)
    kinds, free = grammar.tokenizer_class.KEYWORDS, grammar.parser_class.ID_VAR_TOKENS
    return frozenset(word.lower() for word, kind in kinds.items() if kind not in free)
