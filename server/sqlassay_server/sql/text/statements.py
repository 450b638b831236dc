"""What tokens alone can tell of SQL text. All of it takes linear time."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.clickhouse_clauses import refuse_unsafe_clauses
from sqlassay_server.sql.text.token_gate import refuse_other_statements, refuse_unsafe_functions
from sqlassay_server.sql.text.tokens import Token, places_of, respell, tokenize

# A driver would cut the query short at the first, and cannot encode the others.
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")


def split_queries(text: str, dialect: str) -> list[str]:
    """Each statement as written. Text that cannot be tokenised is one piece."""
    try:
        return [text[start:end] for start, end in statement_spans(text, dialect)]
    except InvalidSql:
        return [text.strip()]


def statement_spans(text: str, dialect: str) -> list[tuple[int, int]]:
    """Where each statement starts and ends. Raises InvalidSql."""
    return [(each[0].start, each[-1].end) for each in _statements(tokenize(text, dialect))]


# Each layer that runs a query asks again.
@lru_cache(maxsize=8)
def single_query(text: str, dialect: str) -> str:
    """The one query in `text`, from its first token to its last. Else raises InvalidSql."""
    tokens = tokenize(text, dialect)
    statements = _statements(tokens)
    if not statements:
        raise InvalidSql("There is no query here. Write one SELECT.")
    refuse_other_statements(statements[0], dialect)
    if len(statements) > 1:
        raise InvalidSql(f"Only one query may run, and this is {len(statements)} statements.")
    refuse_unsafe_functions(tokens, dialect)
    if dialect_named(dialect).gate.has_clickhouse_clauses:
        refuse_unsafe_clauses(tokens)
    # Where a generic record ends a comment is a guess, so the engine is sent none.
    is_generic = dialect_named(dialect).is_generic
    query = respell(statements[0]) if is_generic else _as_written(text, statements[0])
    if found := _UNSENDABLE.search(query):
        raise InvalidSql(f"SQL cannot hold the character U+{ord(found[0]):04X}. Remove it.")
    return query


def same_sql(a: str, b: str, dialect: str) -> bool:
    """Equal but for layout, comments, a last semicolon and case where it means nothing."""
    try:
        first, second = _keys(a, dialect), _keys(b, dialect)
    except InvalidSql:
        return False
    return bool(first) and first == second


def differ_in_telling_case(a: str, b: str, dialect: str) -> bool:
    """For two texts of the same SQL: whether their letter case may still give them other rows."""
    if not (rule := dialect_named(dialect).case_may_count):
        return False
    first, second = (_statements(tokenize(text, dialect))[0] for text in (a, b))
    return any(first[n].text != second[n].text for n in places_of(rule, first))


def _statements(tokens: Sequence[Token]) -> list[list[Token]]:
    ends = [place for place, token in enumerate(tokens) if token.key == ";"]
    spans = pairwise([-1, *ends, len(tokens)])
    return [list(tokens[before + 1 : end]) for before, end in spans if end > before + 1]


def _as_written(text: str, statement: list[Token]) -> str:
    return text[statement[0].start : statement[-1].end]


def _keys(text: str, dialect: str) -> list[list[str]]:
    statements = _statements(tokenize(text, dialect))
    return [[token.key for token in statement] for statement in statements]
