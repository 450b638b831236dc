"""One wrong query that an agent might write in place of an expected one."""

from dataclasses import dataclass

from sqlglot import exp

from sqlassay_server.assessment.repairs.changes import Rewrite


@dataclass(frozen=True, slots=True)
class Mistake:
    # The part of the expected query that it gets wrong.
    node: exp.Expr
    rewrite: Rewrite
    # It shows only on a tie, on many rows or on one exact sum, which made-up rows seldom have.
    is_hard_to_show: bool = False
