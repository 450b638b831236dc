"""What the words around a figure say of how it was worked out."""

import re
from enum import Enum

from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.measures import PERCENT, TIMES
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.statements import CLAUSE_END, Reading, Statement

Operation = Enum("Operation", "RISE FALL GAP MEAN TOTAL")
CHANGES = (Operation.RISE, Operation.FALL, Operation.GAP)
_LINK = r"(?: +(?:of|by|is|was|at|to|an?|only|just|about|around|roughly|nearly|almost|over|under))*"
# The words that stand before such a figure, and those that stand after it.
_WORDS = {
    Operation.RISE: (
        r"[+▲↑]|\b(?:(?<!make )(?<!makes )(?<!made )(?<!ing )up|rose|grew|growth|increased?|rise"
        r"|jump(?:ed)?|climbed)(?! to| at| over)",
        r"more|higher|longer|larger|bigger|above|increase|rise|growth|jump",
    ),
    Operation.FALL: (
        r"[▼↓]|\b(?:down|fell|drop(?:ped)?|declined?|decreased?|dip(?:ped)?)(?! to| at| under)",
        r"less|fewer|lower|shorter|smaller|cheaper|below|drop|decline|decrease|fall",
    ),
    Operation.GAP: (
        r"\b(?:gap|difference|spread)|(?<!followed)(?<!divided)(?<!multiplied)(?<!used) by",
        r"ahead|behind|clear|apart|short of|separate",
    ),
    Operation.MEAN: (r"\b(?:averag\w+|mean)", r"on average|apiece"),
    Operation.TOTAL: (
        r"\b(?:total\w*|combined|add(?:s|ed)? up)",
        r"in total|in all|altogether|combined|between them",
    ),
}
_PATTERNS = {
    operation: (
        re.compile(rf"(?:{before}){_LINK}[ ~]*$", re.I),
        re.compile(rf" +(?! |is |are |was |were )(?:[a-z]+ )?(?:{after})\b"),
    )
    for operation, (before, after) in _WORDS.items()
}
_TO_ITS_BASE = re.compile(
    r"(?! to )[^,;:()0-9]{0,30}?\b(?:of|from|than|on|over|above|below|behind)"
    r"(?: (?:the|all|our|its))* *"
)
_JOINS = re.compile(r" +(?:\w+ )?(?:out of|of|vs\.?|versus)(?: the)? +|[^,;]{0,25} (?:to|→) +")


def operation_of(reading: Reading, statement: Statement) -> Operation | None:
    """The first that its words name."""
    if statement.figure.unit == TIMES or statement.figure.is_negative:
        return Operation.FALL if statement.figure.unit == PERCENT else None
    before, after = reading.before(statement), reading.after(statement)
    named = (x for x, (one, two) in _PATTERNS.items() if one.search(before) or two.match(after))
    return None if is_a_share(reading, statement) else next(named, None)


def is_a_share(reading: Reading, statement: Statement) -> bool:
    return statement.figure.unit == PERCENT and reading.after(statement).split()[:1] == ["of"]


def base_of(reading: Reading, statement: Statement) -> int:
    """Where the thing would start that it is measured against: "5% more than the kiosk"."""
    found = _TO_ITS_BASE.match(reading.after(statement, 60))
    is_tied = found and not CLAUSE_END.search(found[0])
    return statement.figure.end + found.end() if found and is_tied else -1


def operands_of(reading: Reading, statement: Statement) -> list[Figure]:
    """The figures that it is said to come from: "up 5% from 20 to 21", "75% (3 of 4)"."""
    text, figure = reading.prose.text, statement.figure
    later = within(statement.passage.figures, figure.end, len(text))[:2]
    if not later or later[0].unit == figure.unit:
        return []
    is_base = later[0].start == base_of(reading, statement)
    is_aside = text[: later[0].start].endswith("(")
    is_aside &= not CLAUSE_END.search(text, figure.end, later[0].start - 1)
    one, other = later[0], later[-1]
    is_pair = one.unit == other.unit and _JOINS.fullmatch(text[one.end : other.start][:60])
    return list(later) if is_pair and (is_base or is_aside) else list(later[:1]) * is_base
