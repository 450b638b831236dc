"""Builds sqlglot trees from pieces of SQL, and names the values that several pieces use."""

from collections import defaultdict
from functools import cache

import sqlglot
from sqlglot import exp

from sqlassay_server.matching.in_warehouse.inputs import EmbeddedQuery
from sqlassay_server.matching.matcher import Unsettled
from sqlassay_server.sql.dialects.record import InWarehouse

Part = exp.Expr | str | int


def fill(template: str, dialect: str | None = None, /, **parts: Part) -> exp.Expr:
    """Each part takes the place of the column or the table of its name. A str is a literal."""

    def replace(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column | exp.Table) or node.name not in parts:
            return node
        if isinstance(node, exp.Table):
            return exp.Subquery(this=parts[node.name], alias=exp.TableAlias(this=node.this))
        part = exp.convert(parts[node.name], copy=True)
        return exp.Paren(this=part) if isinstance(part, exp.Binary | exp.Not | exp.In) else part

    return _parsed(template, dialect).transform(replace)


def named(**values: Part) -> list[exp.Expr]:
    return [exp.alias_(exp.convert(value), name, copy=False) for name, value in values.items()]


def flag(conditions: list[exp.Expr]) -> exp.Expr:
    """1 if any of them holds, else 0."""
    if not conditions:
        return exp.convert(0)
    return fill("CASE WHEN x THEN 1 ELSE 0 END", x=exp.or_(*conditions))


class Layers:
    """A user's query, under layers of SELECT that each add values to its rows."""

    def __init__(self, source: EmbeddedQuery, engine: InWarehouse) -> None:
        self.source, self.engine = source, engine
        self.columns: list[exp.Expr] = [
            exp.column(f"c{index}") for index in range(len(source.head.columns))
        ]
        self._name = f"sqlassay_{source.role}"
        self._depths: dict[str, int] = {}
        self._layers: dict[int, list[exp.Expr]] = defaultdict(list)

    def let(self, value: exp.Expr) -> exp.Column:
        """A column that holds the value, so that it is written and computed once."""
        below = (self._depths.get(column.name, 0) for column in value.find_all(exp.Column))
        name = f"v{len(self._depths)}"
        self._depths[name] = max(below, default=0) + 1
        self._layers[self._depths[name]] += named(**{name: value})
        return exp.column(name)

    def own(self, template: str, **parts: Part) -> exp.Expr:
        """Fills in one of the engine's own pieces."""
        return fill(template, self.engine.dialect, **parts)

    def select(self, *values: exp.Expr) -> exp.Select:
        rows: exp.Expr = exp.to_table(self._name)
        fence = self.own(f"SELECT * {self.engine.fence}")
        assert isinstance(fence, exp.Select)
        for depth, added in sorted(self._layers.items()):
            layer = fence.copy().select(*added, copy=False).from_(rows, copy=False)
            rows = layer.subquery(f"layer{depth}", copy=False)
        return exp.select(*values).from_(rows, copy=False)

    def cte(self) -> exp.CTE:
        """The user's text as it is. Its columns are named by place, since two may share a name."""
        if "sqlassay_" in self.source.sql.lower():
            raise Unsettled("a query has a name that the comparison needs for itself")
        names = [exp.to_identifier(column.name) for column in self.columns]
        alias = exp.TableAlias(this=exp.to_identifier(self._name), columns=names)
        return exp.CTE(this=exp.Var(this=self.source.sql), alias=alias)


class Steps:
    """Queries that each read the one before, as CTEs. SQLite cannot parse them nested as deep."""

    def __init__(self, first: exp.Expr, engine: InWarehouse) -> None:
        self._engine = engine
        self.ctes: list[exp.Expr] = []
        self._keep(first)

    def then(self, values: str, rest: str = "") -> None:
        self._keep(self.select(values, f"{rest} {self._engine.fence}"))

    def select(self, values: str, rest: str) -> exp.Expr:
        sql = f"SELECT {values} FROM {self.ctes[-1].alias} {rest}"
        return fill(sql, self._engine.dialect)

    def _keep(self, query: exp.Expr) -> None:
        alias = exp.TableAlias(this=exp.to_identifier(f"sqlassay_step{len(self.ctes)}"))
        self.ctes.append(exp.CTE(this=query, alias=alias))


def as_sql(query: exp.Expr, *sides: Layers, steps: Steps | None = None) -> str:
    ctes = [*(side.cte() for side in sides), *(steps.ctes if steps else ())]
    query.set("with_", exp.With(expressions=ctes))
    dialect = sides[0].engine.dialect
    return query.sql(dialect, copy=False, unsupported_level=sqlglot.ErrorLevel.RAISE)


@cache
def _parsed(template: str, dialect: str | None) -> exp.Expr:
    return sqlglot.parse_one(template, read=dialect)
