"""The single comparisons of WHERE, HAVING, QUALIFY and ON, whichever way they are spelled."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from sqlglot import exp

from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.lineage import Lineage, Term
from sqlassay_server.sql.query.row_limits import RANKS

_OPERATORS: dict[type[exp.Expr], str] = {
    **{exp.EQ: "=", exp.NEQ: "<>", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="},
    **{exp.In: "IN", exp.Between: "BETWEEN", exp.Is: "IS"},
    **{exp.NullSafeEQ: "IS", exp.NullSafeNEQ: "NOT IS"},
    **{exp.Like: "LIKE", exp.ILike: "ILIKE", exp.Glob: "GLOB"},
}
_MIRRORED = {"=": "=", "<>": "<>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_OPPOSITE = {"=": "<>", "<>": "=", "<": ">=", ">": "<=", "<=": ">", ">=": "<", "NOT IS": "IS"}
_STEPS = {">": 1, "<": -1}
_WHOLE_TYPE = re.compile(r"u?(tiny|small|medium|big|huge)?int(eger|\d*)", re.IGNORECASE)
_NUMBER = re.compile(r"(-?[0-9]+)(?:\.0*|(\.[0-9]*[1-9])0*)?")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True, eq=False)
class Condition:
    node: exp.Expr
    lineage: Lineage
    # A constant is always on the right. Without an operator, all is on the left.
    left: Term
    # With a NOT in front of the comparison worked in.
    operator: str
    right: tuple[Term, ...]
    # A row that meets it counts against the result: it is under NOT, or after EXCEPT.
    is_negated: bool
    # An OR joins it to others.
    is_optional: bool

    @property
    def text(self) -> str:
        return self.lineage.tree.quote(self.node)

    @property
    def is_filter(self) -> bool:
        """Whether it compares something with constants."""
        is_subject = not self.left.is_constant and not self.left.has(exp.Exists)
        return is_subject and all(each.is_constant for each in self.right)

    @property
    def is_on_groups(self) -> bool:
        """Whether it tests an aggregate or a window, here or in a CTE."""
        return any(each.is_of_many_rows for each in (self.left, *self.right))

    @cached_property
    def tests(self) -> frozenset[tuple[str, str]]:
        """An operator and a value each, which are equal for the usual ways to write one test."""
        operators = [{"IN": "=", "NOT IN": "<>"}.get(self.operator, self.operator)]
        operators = [">=", "<="] if self.operator == "BETWEEN" else operators * len(self.right)
        return frozenset(map(self._test, operators, self.right))

    def _test(self, operator: str, term: Term) -> tuple[str, str]:
        if isinstance(term.node, exp.Boolean) and operator in ("=", "<>"):
            return "=", str(int(term.node.this == (operator == "=")))
        value = self._plain(term)
        if operator in _STEPS and (bound := self._next(value, _STEPS[operator])):
            return f"{operator}=", bound
        return operator, value

    def _plain(self, term: Term) -> str:
        """Engines take '1970' and 1970.0 for 1970, and text for the date that it spells."""
        node = term.node
        if node.is_string and node.name.isdecimal():
            return node.name
        if node.is_number and (number := _NUMBER.fullmatch(node.sql())):
            return number[1] + (number[2] or "")
        is_day = isinstance(node, exp.Date | exp.Timestamp | exp.TsOrDsToDate)
        if isinstance(node, exp.Cast) and node.is_type("date", "timestamp", "timestampntz"):
            # SQLite casts a date to its year.
            is_day = not self._is_loosely_typed
        elif len(list(node.iter_expressions())) > 1:
            is_day = False
        return f"'{node.name}'" if is_day and _DAY.fullmatch(node.name) else term.key

    def _next(self, value: str, step: int) -> str | None:
        """The value beside it, where the subject can hold none in between."""
        declared = field.type if (field := self.left.as_field) else ""
        call = self.left.node
        while isinstance(call, exp.Window | exp.Filter):
            call = call.this
        is_counted = isinstance(call, (exp.Count, *RANKS))
        with suppress(ValueError, OverflowError):
            if is_counted or _WHOLE_TYPE.fullmatch(declared):
                return str(int(value) + step)
            # SQLite's dates may have a time of day.
            if declared.upper() == "DATE" and not self._is_loosely_typed:
                return f"'{date.fromisoformat(value[1:-1]) + timedelta(step)}'"
        return None

    @property
    def _is_loosely_typed(self) -> bool:
        return dialect_named(self.lineage.tree.dialect).is_loosely_typed


def conditions_in(
    node: exp.Expr, lineage: Lineage, *, negated: bool, optional: bool = False
) -> Iterator[Condition]:
    whole, is_not = node.unnest() if isinstance(node, exp.Paren) else node, False
    node = whole
    while isinstance(node, exp.Not | exp.Paren | exp.Escape):
        node, is_not = node.this, is_not != isinstance(node, exp.Not)
    if isinstance(node, exp.And | exp.Or):
        optional |= isinstance(node, exp.Or)
        for part in node.flatten(unnest=False):
            yield from conditions_in(part, lineage, negated=negated or is_not, optional=optional)
        return
    left, operator, right = _sides(node, lineage)
    if not operator:
        negated |= is_not
    elif is_not != bool(node.args.get("negate")):
        operator = _OPPOSITE.get(operator, f"NOT {operator}")
    yield Condition(whole, lineage, left, operator, right, negated, optional)


def _sides(node: exp.Expr, lineage: Lineage) -> tuple[Term, str, tuple[Term, ...]]:
    if not (operator := _OPERATORS.get(type(node), "")):
        alone = lineage.term(node)
        return (alone, "=", (lineage.term(exp.true()),)) if alone.as_field else (alone, "", ())
    left = lineage.term(node.this)
    right = tuple(lineage.term(each) for each in node.iter_expressions() if each is not node.this)
    if left.is_constant and operator in _MIRRORED:
        return right[0], _MIRRORED[operator], (left,)
    return left, operator, right
