"""The mistake of forgetting a CASE or an IF that chooses between two values."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from sqlassay_server.assessment.strength.bearing import Graded
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.assessment.strength.mistake import Mistake
from sqlassay_server.assessment.strength.nulls import tested_for_a_value, tested_for_null
from sqlassay_server.assessment.strength.value_mistakes import swapped, unwrapped, written


def forgotten_choices(query: Graded) -> Iterator[Mistake]:
    """One of two values for all rows, as in `sum(amount)` for the sum of those that are paid."""
    for block, choice in (*written(query, exp.Case), *written(query, exp.If)):
        branches = choice.args.get("ifs") or [choice] * (choice.arg_key != "ifs")
        if len(branches) != 1 or _is_decided(branches[0].this, Guarantees(block)):
            continue
        value, other = (
            branches[0].args["true"],
            choice.args.get("default") or choice.args.get("false"),
        )
        is_counted = isinstance(choice.parent, exp.Count | exp.Sum)
        # Made-up rows do not take the constant of `CASE status WHEN 'void'`.
        is_simple = isinstance(choice, exp.Case) and bool(choice.this)
        for kept in filter(None, (value, other)):
            # Nobody gives every row one constant, but to count them all.
            is_plausible = kept.find(exp.Column, exp.AggFunc) or (is_counted and kept.name == "1")
            if is_plausible:
                for each in unwrapped(query, block, choice, kept):
                    yield replace(each, is_hard_to_show=is_simple)
    for block, call in written(query, exp.CountIf):
        if query.text(call).endswith(")") and not _is_decided(call.this, Guarantees(block)):
            yield swapped(query, block, call, "count(*)")


def _is_decided(test: exp.Expr, sure: Guarantees) -> bool:
    """Whether it asks if a value is NULL that never is."""
    value = tested_for_null(test) or tested_for_a_value(test)
    return bool(value and sure.is_never_null(value))
