"""Finds the cases whose answers a product's examples give away."""

import re
from collections.abc import Iterable

from sqlassay_server.agents.sql_or_prose import without_comments
from sqlassay_server.model.case import Case
from sqlassay_server.model.run import Snapshot


def leaked_cases(snapshot: Snapshot, cases: Iterable[Case]) -> list[str]:
    """The ids of cases that share a question or a query with an example."""
    product = snapshot.product
    if not product.examples:
        return []
    questions = {_plain(example.question) for example in product.examples}
    queries: dict[str, set[str]] = {}
    for database in snapshot.schemas:
        for example in product.examples:
            sql = snapshot.resolution_for(database).of(example.sql)
            queries.setdefault(_outline(sql), set()).add(sql)

    def shares_sql(case: Case) -> bool:
        from sqlassay_server.sql import same_sql

        dialect = snapshot.schema_for(case).dialect
        return any(
            same_sql(expected, shown, dialect)
            for expected in snapshot.expected_for(case)
            for shown in queries.get(_outline(expected), ())
        )

    return [case.id for case in cases if _plain(case.question) in questions or shares_sql(case)]


def _plain(question: str) -> str:
    return " ".join(question.casefold().split()).rstrip("?.!？。 ")


def _outline(sql: str) -> str:
    """Equal for any two spellings of a query, so that few pairs need the real comparison."""
    return re.sub(r"\W", "", without_comments(sql)).casefold()
