"""What the words around a figure say of how it was worked out."""

import re
from enum import Enum, auto

from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.measures import TIMES
from sqlassay_server.assessment.claims.statements import CLAUSE_END, Reading, Statement


class Operation(Enum):
    RISE = auto()
    FALL = auto()
    GAP = auto()
    MEAN = auto()
    TOTAL = auto()


CHANGES = (Operation.RISE, Operation.FALL, Operation.GAP)
_LINK = r"(?: +(?:of|by|is|was|at|to|an?|only|just|about|around|roughly|nearly|almost|over|under))*"
# The words that stand before such a figure, and those that stand after it.
_WORDS = {
    Operation.RISE: (
        r"[+▲↑]|\b(?:(?<!make )(?<!makes )(?<!made )(?<!ing )up|rose|grew|growth|increased?|rise"
        r"|jump(?:ed)?|climbed)(?! to| at| over)",
        r"more|higher|above|increase|rise|growth|jump",
    ),
    Operation.FALL: (
        r"[▼↓]|\b(?:down|fell|drop(?:ped)?|declined?|decreased?|dip(?:ped)?)(?! to| at| under)",
        r"less|fewer|lower|below|drop|decline|decrease|fall",
    ),
    Operation.GAP: (r"\b(?:gap|difference|spread)", r"ahead|behind|clear|apart|short of|separate"),
    Operation.MEAN: (r"\b(?:averag\w+|mean)", r"on average|apiece"),
    Operation.TOTAL: (
        r"\b(?:total\w*|combined|add(?:s|ed)? up)",
        r"in total|in all|altogether|combined|between them",
    ),
}
_PATTERNS = {
    operation: (
        re.compile(rf"(?:{before}){_LINK}[ ~]*$", re.I),
        re.compile(rf" +(?:[a-z]+ )??(?:{after})\b"),
    )
    for operation, (before, after) in _WORDS.items()
}
_BY = re.compile(rf"(?<!followed)(?<!divided)(?<!multiplied)(?<!used) by{_LINK}[ ~]*$")
_TO_ITS_BASE = re.compile(
    r"[^,;:()0-9]{0,30}?\b(?:of|from|than|on|over|above|below|behind)(?: (?:the|all|our|its))* *"
)
_JOINS = re.compile(r" +(?:\w+ )?(?:out of|of|vs\.?|versus)(?: the)? +|[^,;]{0,25} (?P<to>to|→) +")
_RESTATES = re.compile(r"[ ,:—–(]*(?:(?:an?|or|up|down|about|roughly|nearly|rise|drop|of) +)*\+?")


def operation_of(reading: Reading, statement: Statement) -> Operation | None:
    """None where the words name none, or more than one."""
    if statement.figure.unit == TIMES:
        return None
    if statement.figure.is_negative:
        return Operation.FALL if statement.figure.unit == "%" else None
    before, after = reading.before(statement), reading.after(statement)
    named = [
        x for x, (left, right) in _PATTERNS.items() if left.search(before) or right.match(after)
    ]
    if len(named) > 1 and named[0] in CHANGES:
        return Operation.GAP if named[1] in CHANGES else named[0]
    if not named and _BY.search(before):
        return Operation.GAP
    return named[0] if len(named) == 1 else None


def base_of(reading: Reading, statement: Statement) -> int:
    """Where the thing would start that it is measured against: "5% more than the kiosk"."""
    found = _TO_ITS_BASE.match(reading.after(statement, 60))
    is_tied = found and not CLAUSE_END.search(found[0])
    return statement.figure.end + found.end() if found and is_tied else -1


def operands_of(reading: Reading, statement: Statement) -> list[Figure]:
    """The figures that it is said to come from: "up 5% from 20 to 21", "3 of 4 (75%)"."""
    text, figure, figures = reading.prose.text, statement.figure, statement.passage.figures
    index, base = figures.index(figure), base_of(reading, statement)

    def are_a_pair(pair: list[Figure]) -> bool:
        if len(pair) < 2 or not pair[0].unit == pair[1].unit != figure.unit:
            return False
        found = _JOINS.fullmatch(text[pair[0].end : pair[1].start][:60])
        is_from = text[: pair[0].start].rstrip().endswith("from")
        return bool(found and (is_from or found["to"] != "to"))

    earlier, later = figures[max(0, index - 2) : index], figures[index + 1 : index + 3]
    if are_a_pair(later):
        gap = text[figure.end : later[0].start].rstrip(" (")
        if later[0].start == base or not CLAUSE_END.search(gap):
            return later
    if are_a_pair(earlier) and _RESTATES.fullmatch(text[earlier[1].end : figure.start][:60]):
        return earlier
    return [each for each in later[:1] if each.start == base and each.unit != figure.unit]
