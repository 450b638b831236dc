"""How a NULL travels through an expression, going by the expression alone."""

from collections.abc import Callable

from sqlglot import exp

# A column, by its source's name and its own.
Name = tuple[str, str]

# These may give a value though an operand is NULL. Nothing is known of an anonymous function.
_ABSORBING = (
    *(exp.Coalesce, exp.Case, exp.If, exp.Greatest, exp.Least, exp.Concat, exp.ConcatWs),
    *(exp.Is, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Connector, exp.Exists, exp.Anonymous),
    *(exp.AggFunc, exp.Window, exp.Query, exp.Array, exp.Struct),
)


def name_of(column: exp.Column) -> Name:
    return column.table, column.name


def nulling(node: exp.Expr | None) -> set[Name]:
    """The columns of which one NULL makes the whole NULL."""
    if node is None or isinstance(node, _ABSORBING):
        return set()
    if isinstance(node, exp.Column):
        return {name_of(node)}
    if isinstance(node, exp.In | exp.Nullif):
        return nulling(node.this)
    return set().union(*map(nulling, node.iter_expressions()))


def rejects(test: exp.Expr, is_null: Callable[[Name], bool]) -> bool:
    """Whether no row meets the condition while all the columns that `is_null` picks are NULL."""
    test = test.unnest()
    if isinstance(test, exp.Connector):
        sides = (rejects(each, is_null) for each in (test.this, test.expression))
        return any(sides) if isinstance(test, exp.And) else all(sides)
    if isinstance(test, exp.Is) and isinstance(test.expression, exp.Boolean):
        return not test.args.get("negate") and any(map(is_null, nulling(test.this)))
    return any(map(is_null, nulling(tested_for_a_value(test) or test)))


def tested_for_a_value(test: exp.Expr) -> exp.Expr | None:
    """The `x` of `x IS NOT NULL`."""
    return _null_tested(test, wants_null=False)


def tested_for_null(test: exp.Expr) -> exp.Expr | None:
    """The `x` of `x IS NULL`."""
    return _null_tested(test, wants_null=True)


def _null_tested(test: exp.Expr, *, wants_null: bool) -> exp.Expr | None:
    test, is_not = test.unnest(), False
    if isinstance(test, exp.Not):
        test, is_not = test.this.unnest(), True
    is_null_test = isinstance(test, exp.Is) and isinstance(test.expression, exp.Null)
    is_wanted = (is_not == bool(test.args.get("negate"))) == wants_null
    return test.this if is_null_test and is_wanted else None
