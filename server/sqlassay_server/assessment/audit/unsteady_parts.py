"""Finds what makes a query's result depend on the clock or on chance."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlassay_server.assessment.wording import code
from sqlassay_server.sql import clock_readings
from sqlassay_server.sql.query.tree import tree_of_query

_RANDOM_CALL = re.compile(
    r"(?:rand(?:om(?:blob|_normal)?|n)?|(?:gen_random_|generate_)?uuid(?:v[47]|_string)?)"
    r" ?\(",
    re.IGNORECASE,
)


def unsteady_parts(sql: str, dialect: str) -> Iterator[str]:
    """A clause for each, such as "`now()` reads the clock"."""
    yield from (f"{code(part)} reads the clock" for part in clock_readings(sql, dialect))
    if not (tree := tree_of_query(sql, dialect)):
        return
    for node in tree.root.find_all(exp.Func, exp.TableSample):
        is_sample = isinstance(node, exp.TableSample) and not node.args.get("seed")
        # To sqlglot, AND and OR are functions too.
        is_call = not isinstance(node, exp.Connector)
        if is_sample or (is_call and _RANDOM_CALL.match(tree.quote(node))):
            yield f"{code(tree.quote(node))} is random"
