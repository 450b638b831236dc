"""A log that was made into a table, with a question, the agent's SQL and perhaps a rating."""

from typing import NamedTuple

from sqlassay_server.agents.extraction import declared_sql, extract_sql
from sqlassay_server.formats.answer_headers import PREDICTIONS
from sqlassay_server.formats.case_columns import QUESTION_HEADERS
from sqlassay_server.formats.columns import plain
from sqlassay_server.formats.sources.conversations.scores import is_rating_key, line_scores
from sqlassay_server.formats.sources.conversations.tool_calls import is_sql
from sqlassay_server.formats.sources.conversations.values import Fields, text

_QUESTIONS = (
    *map(plain, " ".join(QUESTION_HEADERS).split()),
    "usermessage",
    "userinput",
    "userprompt",
)
# Beside a prediction, `sql` is the expected one.
_ONLY_FOR_SQL = (*sorted(PREDICTIONS), "finalsql", "executedsql", "sql", "sqlquery", "sqltext")
_OF_A_HISTORY = ("querytext", "statementtext")
_MAYBE_FOR_SQL = ("query", "statement", *_OF_A_HISTORY)
_REPLIES = ("reply", "answer", "response", "output", "assistantmessage")


class TableRow(NamedTuple):
    question: str
    sql: str
    reply: str


def table_row(fields: Fields) -> TableRow | None:
    cells = {plain(key): text(value) for key, value in fields.items() if isinstance(value, str)}
    reply = next(filter(None, map(cells.get, _REPLIES)), "")
    own = next((key for key in _ONLY_FOR_SQL if key in cells), "")
    others = filter(is_sql, (cells.get(key, "") for key in _MAYBE_FOR_SQL))
    sql = declared_sql(cells[own]) if own else next(others, "")
    named = (cells.get(key, "") for key in (*_QUESTIONS, "message"))
    asking = (x for key, x in cells.items() if x.endswith("?") and not _is_said_later(key))
    question = next((x for x in (*named, *asking) if x and not is_sql(x)), "")
    if sql or (question and (own or reply)):
        return TableRow(question, sql, reply)
    return None


def is_rated_row(fields: Fields) -> bool:
    """Whether the row shows its table to be a log, and neither cases nor a query history."""
    keys = [key for key in fields if is_rating_key(key)]
    if not (keys or line_scores(fields)) or not (row := table_row(fields)):
        return False
    # A history's `score` is no user's.
    return bool(row.sql or extract_sql(row.reply)) and bool(row.question or keys != ["score"])


def is_asking_row(fields: Fields) -> bool:
    """Whether it has SQL and a column for the question. In JSON, only later rows may be rated."""
    names = set(map(plain, fields))
    if not (row := table_row(fields)) or not row.sql or not names.isdisjoint(_OF_A_HISTORY):
        return False
    return row.question in (
        text(x) or None for key, x in fields.items() if plain(key) in _QUESTIONS
    )


def _is_said_later(key: str) -> bool:
    return key in _REPLIES or "comment" in key or "feedback" in key
