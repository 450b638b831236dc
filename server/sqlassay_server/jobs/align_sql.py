"""The job that lays two queries side by side, formatted if the parser can do that in time."""

from sqlassay_server.model.comparison import SqlLine
from sqlassay_server.sql import align_queries
from sqlassay_server.workers.protocol import FatalStep
from sqlassay_server.workers.session import PARSE_SECONDS, TOKENISE_SECONDS, Session


def align_sql(session: Session, generated: str, expected: str, dialect: str) -> list[SqlLine]:
    try:
        session.step("format", PARSE_SECONDS)
    except FatalStep:
        session.step("align", TOKENISE_SECONDS)
        return align_queries(generated, expected, dialect, formatted=False)
    return align_queries(generated, expected, dialect)
