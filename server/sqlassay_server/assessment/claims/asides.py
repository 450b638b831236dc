"""Tells a figure that is stated about the data from one that is only talked about."""

import re

from sqlassay_server.assessment.claims.statements import Reading, Statement

# An offer, a question or an example states nothing about the data.
SUPPOSES = re.compile(
    r"\?\s*$|\b(?:let me know|if you|you (?:can|could|may|might)|i (?:can|could)|want me|happy to"
    r"|would (?!be\b)|e\.g\.|say,|suppose|something like|feel free)",
    re.I,
)
EXPLAINS = re.compile(
    r"\b(?:filter\w*|join\w*|divid\w+|convert\w*|multipl[iy]\w*|stored|scale|assum\w+|defin\w+"
    r"|threshold|cutoff|limit\w*|clause|means|treat\w+|sort\w*|group(?:s|ed|ing)|where|whose"
    r"|(?:query|sql|this|it) (?:will|counts|sums|selects|calculates|computes|lists|finds|keeps))\b",
    re.I,
)
_OF_THE_WORK = re.compile(
    r"[- ]+(?:\w+ )?(?:decimals?|dp|digits?|tables?|columns?|quer(?:y|ies)|steps?|things?|caveats?"
    r"|notes?|ways?|options?|joins?|ctes?|filters?|assumptions?|reasons?|takeaways?|checks?|parts?"
    r"|observations?|patterns?|highlights?|fields?|conditions?|stars?|rows? (?:per|for each))\b",
    re.I,
)
_PICKS = re.compile(r"\b(?:top|bottom|first|last|past|next|latest|these|those|recent)[- ]+$", re.I)
_OUT_OF = re.compile(r"(?:out of|of|to|[0-9][-–]|per) *$")
_ASSERTS = re.compile(
    r"(?:^|[:|=]|\b(?:is|are|was|were|ha[sdve]{1,2}|total(?:l?ed|s| of)?|found|count(?:ed)?|made"
    r"|c[ao]mes? (?:out )?(?:to|at)|got|see)) *(?:about |around |roughly |exactly |only "
    r"|just )? *$",
    re.I,
)
_CONSTANTS = frozenset({0, 1, 7, 12, 24, 30, 60, 100, 365, 1000, 1024, 3600, 86_400, 1e6})
_PERIODS = ("day", "week", "month", "year", "hour")
_LASTS = re.compile(r"\b(?:in|after|every|for|over|covers|spans) $")
_OF_TIME = re.compile(
    r"how (?:long|old|soon|many (?:day|week|month|year|hour))|days|hours|weeks|months|years"
    r"|minutes|seconds|duration|\btime\b|\bage|tenure|interval|date_?diff",
    re.I,
)
_DENIED = re.compile(r"\b(?:no|none|never|not|neither) [^,;:.]*$|n['’]t[^,;:.]*$", re.I)


def is_asserted(reading: Reading, statement: Statement) -> bool:
    """Whether it stands where an answer would, and not where a condition would."""
    if statement.figure.is_bound or EXPLAINS.search(statement.passage.text[:600]):
        return False
    return bool(_ASSERTS.search(reading.before(statement)))


def is_aside(reading: Reading, statement: Statement, asked: str) -> bool:
    figure, text = statement.figure, statement.passage.text[:600]
    if statement.heading:
        return False
    before, after = reading.before(statement), reading.after(statement)
    turn = text.rfind(", but ", 0, figure.start - statement.passage.sentence.start)
    if SUPPOSES.search(text, turn + 1) and not is_asserted(reading, statement):
        return True
    is_a_scale = figure.value in (5, 10, 100) and not figure.unit and _OUT_OF.search(before)
    if is_a_scale or re.match(r"[- ](?:points? )?scale", after):
        return True
    if figure.value in _CONSTANTS and (EXPLAINS.search(text) or "=" in text):
        return True
    if figure.value % 10 == 0 and not figure.is_exact and _DENIED.search(before):
        # "No month reached 60."
        return True
    if figure.unit in _PERIODS and _LASTS.search(before):
        # "In 30 days" is no finding, unless the result is a time.
        return not _OF_TIME.search(f"{reading.facts.sql[:2000]} {asked[:2000]}")
    # As in "the top 3" and "2 decimals".
    is_of_the_work = _PICKS.search(before) or (figure.value <= 10 and _OF_THE_WORK.match(after))
    if is_of_the_work and figure.step == 1 and figure.unit in ("", *_PERIODS):
        return True
    if figure.is_spelled and figure.value <= 2 and not figure.unit:
        # "One" and "two" have many uses, so they count only as the whole answer.
        is_answer = reading.facts.size == 1 and is_asserted(reading, statement)
        return not is_answer or bool(re.match(r" of\b", after))
    return False
