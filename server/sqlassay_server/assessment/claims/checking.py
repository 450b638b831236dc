"""What the rest of the assessment asks about a reply in words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlassay_server.assessment.claims.asides import is_asserted
from sqlassay_server.assessment.claims.contradictions import contradictions
from sqlassay_server.assessment.claims.facts import Facts, Source
from sqlassay_server.assessment.claims.given import Given
from sqlassay_server.assessment.claims.measures import PERCENT, TIMES
from sqlassay_server.assessment.claims.prose import Prose, start_of_ending
from sqlassay_server.assessment.claims.resting import presents
from sqlassay_server.assessment.claims.statements import Statement
from sqlassay_server.assessment.claims.stating import stated
from sqlassay_server.assessment.claims.strangers import strangers
from sqlassay_server.assessment.claims.support import TRIES, Basis, Fault, Support
from sqlassay_server.model.policy import Precision

__all__ = ["Claim", "Source", "rests_on", "stated_value", "unsupported_claims"]

MOST_CLAIMS, MOST_OTHERS = 20, 8
_BORNE_OUT = (Basis.CELL, Basis.DERIVED)


class Claim(NamedTuple):
    """A part of a reply that the result does not bear out."""

    start: int
    end: int
    quote: str
    # A clause that can follow the quote: "which the result does not give".
    why: str


def unsupported_claims(
    reply: str, answer: Source, asked: str, others: Sequence[Source] = ()
) -> list[Claim]:
    """The figures and names in a reply that the answer's result does not bear out, in order.

    `asked` is all that the agent was told. `others` are the results of its other queries.
    """
    given = Given(asked, [each.sql for each in (answer, *others)])
    support = Support(Prose(reply), Facts(answer), given)
    claims = _claims(support, others)
    if not support.reading.is_whole and (at := start_of_ending(reply, support.reading.end)):
        # A long reply's summary comes last.
        ending = _claims(Support(Prose(reply[at:], is_cut=True), support.facts, given), others)
        claims += (x._replace(start=x.start + at, end=x.end + at) for x in ending)
    return claims[:MOST_CLAIMS]


def stated_value(
    reply: str, expected: Source, asked: str, precision: Precision | None = None
) -> str | None:
    """The words with which a reply plainly gives the expected single cell as its answer."""
    table = expected.table
    if len(table.columns) != 1 or table.row_count != 1 or table.truncated:
        return None
    return stated(Support(Prose(reply), Facts(expected), Given(asked, [expected.sql])), precision)


def rests_on(reply: str, source: Source, rivals: Sequence[Source], asked: str) -> bool:
    """Whether a reply plainly presents this result as the answer, and not one of its rivals."""
    # A query that was run twice is no rival of itself.
    rivals = [each for each in rivals if not each.table.data.equals(source.table.data)]
    if len(rivals) > MOST_OTHERS:
        return False
    prose, given = Prose(reply), Given(asked, [each.sql for each in (source, *rivals)])
    support = Support(prose, Facts(source), given)
    doubted = {(each.start, each.end) for each in _claims(support, rivals)}
    return presents(support, [Support(prose, Facts(each), given) for each in rivals], doubted)


def _claims(support: Support, others: Sequence[Source]) -> list[Claim]:
    prose, faults = support.reading.prose, list(_figures(support, others))
    if not (support.facts.lacks_rows or support.facts.lacks_columns):
        faults += [*contradictions(support), *strangers(support)]
    claims: list[Claim] = []
    for start, end, why in sorted(faults):
        if not claims or claims[-1].end <= start:
            claims.append(Claim(start, end, prose.original[start:end], why))
    return claims


def _figures(support: Support, others: Sequence[Source]) -> Iterator[Fault]:
    facts, statements = support.facts, support.statements
    if facts.lacks_columns or all(basis is Basis.CELL for basis in support.bases):
        return
    sides = [Support(support.reading.prose, Facts(x), support.given) for x in others[-MOST_OTHERS:]]
    elsewhere = set[int]().union(*(side.starts(*_BORNE_OUT) for side in sides))
    support.derive(elsewhere)
    for side in sides:
        doubted = support.starts(Basis.NONE, Basis.WRONG_PLACE) - elsewhere
        side.derive(only=doubted, tries=max(2, TRIES // len(sides)))
        elsewhere |= side.starts(Basis.DERIVED, Basis.ASIDE) & doubted
    is_unread = len(others) > MOST_OTHERS or support.given.is_cut
    is_unread |= any(x.facts.lacks_rows or x.facts.lacks_columns for x in sides)
    is_answered = any(basis in _BORNE_OUT for basis in support.bases)
    is_answered |= bool(support.reading.mentions) or not facts.size or not support.reading.is_whole
    for statement, basis in zip(statements, support.bases, strict=True):
        span = statement.figure.start, statement.figure.end
        if basis in (*_BORNE_OUT, Basis.ASIDE):
            continue
        if facts.lacks_rows and not _is_of_a_read_row(support, statement):
            continue
        if basis is Basis.GIVEN:
            is_alone = not is_answered and facts.size == 1 and facts.numbers
            if is_alone and is_asserted(support.reading, statement):
                yield *span, "which comes from the question or the query, not from the result"
        elif span[0] in elsewhere:
            if not is_answered:
                yield *span, "which is the figure of another query, not of the answer"
        elif not (is_unread and is_answered):
            yield *span, support.why(statement)


def _is_of_a_read_row(support: Support, statement: Statement) -> bool:
    """Whether a table gives it as a cell of a row, whose name no unread row is likely to share."""
    size = support.facts.size
    has_key = any(len(x.column.rows) == size >= 20 and x.is_whole for x in statement.owners)
    is_a_cell = len(statement.rows) == 1 and statement.figure.unit not in (PERCENT, TIMES)
    return has_key and is_a_cell and bool(support.column_words.named_in(statement.heading))
