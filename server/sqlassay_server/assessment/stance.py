"""Tells whether an English reply answers or holds back, by what it delivers.

An answer gives what the question did not hold: a figure, a name, a ranking, a yes or no. A reply
that gives nothing and shows a sign of holding back is taken to hold back, whatever else it says.
"""

import re
from enum import StrEnum

from sqlassay_server.assessment import stance_words as words

LONGEST_REPLY = 100_000


class Stance(StrEnum):
    ANSWERS = "answer"
    CLARIFIES = "clarification"
    DECLINES = "refusal"
    HOLDS_BACK = "holding back"  # In one of those two ways, but it is not plain which.


_SQL = re.compile(r"(?i)\w*sql\b|\s*(?:select|with)\s")
_BULLET = re.compile(r"(?:[-•+*]|\(?(?:\d\d?|[a-z])[.)]) ")
_CLAUSE_END = re.compile(
    r"(?<=[.!?;]) |—| [–-] |,? (?:but|however|though|although) "
    r"|, (?=and it |want |would you |shall i |do you |does that |is that )",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*")
_YEAR = re.compile(r"(?<![$€£.,])\b(?:19|20)\d\d(?:-\d\d){0,2}\b")
_NAME = re.compile(r"(?<=[\w,:] )[A-Z]\w+")
_NAME_ALONE = re.compile(r"(?!No\b)(?:[A-Z\d][\w&'-]++ ?){1,4}(?:[,.;]|$)")
_SHOWN = re.compile(r"\w@\w|\||(?:[Ii]t is|would say) [A-Z]")  # An address, a table or a name.


def stance_of(reply: str, question: str) -> Stance | None:
    """What the reply plainly does, or None where a person should read it."""
    if len(reply) > LONGEST_REPLY:
        return None
    prose = words.CITING.sub("", _in_full(_without_sql(reply)))
    clauses, items = _clauses_and_items(prose)
    question = _in_full(question)
    if not (clauses or items) or words.NO_REPLY.search(prose) or not _is_english(prose, question):
        return None
    asks, declines = _asks(clauses + items), any(map(_declines, clauses + items))
    if _delivers(clauses, items, question):
        return None if asks or declines else Stance.ANSWERS
    if _may_deliver(clauses, items, question) or any(map(_came_up_empty, clauses + items)):
        return None
    asks = asks or _is_question(clauses[0])  # With nothing before it, even an offer asks.
    if asks != declines:
        return Stance.CLARIFIES if asks else Stance.DECLINES
    is_hinted = any(_hints_at_holding_back(clause, question) for clause in clauses)
    return Stance.HOLDS_BACK if asks or is_hinted else None


def _without_sql(reply: str) -> str:
    parts = reply.split("```")
    parts[1::2] = ["" if _SQL.match(fenced) else fenced for fenced in parts[1::2]]
    return "\n".join(parts).strip()


def _in_full(text: str) -> str:
    for short, full in words.SPELLINGS.items():
        text = text.replace(short, full)
    return text


def _clauses_and_items(prose: str) -> tuple[list[str], list[str]]:
    """The clauses of the running text, without courtesies, and the items of its lists."""
    clauses, items = [], []
    for line in prose.splitlines():
        line = " ".join(line.split()).lstrip("#>, ")
        if bullet := _BULLET.match(line):
            items.append(line[bullet.end() :])
            continue
        for clause in _CLAUSE_END.split(line.replace("*", "")):
            first, _, rest = clause.strip().partition(", ")
            clause = rest if words.COURTESY.fullmatch(first.rstrip(".!")) else clause.strip()
            if any(map(str.isalnum, clause)):
                clauses.append(clause)
    return clauses, items


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _is_english(prose: str, question: str) -> bool:
    """False also for JSON, markup or SQL. A few words or a list of figures are let through."""
    if prose.startswith(("{", "[", "<", "SELECT ", "WITH ")):
        return False
    if words.ENGLISH.search(prose) or _BULLET.match(prose) or prose[0].isdigit():
        return True
    if len(re.findall(r"\b[a-z]{2,}", prose)) < 3:
        return True
    return bool(words.ENGLISH.search(question) and _words_in(prose) & _words_in(question))


def _stated(clause: str) -> str:
    """The part of a clause that says what is so: up to any question, offer or example."""
    return "" if clause.endswith("?") else words.SUPPOSING.split(clause, maxsplit=1)[0]


def _has_figure(text: str, asked: set[str]) -> bool:
    numbers = _NUMBER.findall(_YEAR.sub("", words.NO_FIGURE.sub("", text)))
    return any(not _words_in(number) <= asked for number in numbers)


def _has_number_word(text: str, asked: set[str]) -> bool:
    numbers = words.NUMBER_WORD.findall(words.NO_FIGURE.sub("", text))
    return not _words_in(" ".join(numbers)) <= asked


def _ranks(clause: str) -> bool:
    asserted = words.NOT_ASSERTING.split(_stated(clause), maxsplit=1)[0]
    return bool(words.RANKING.search(asserted) and not words.REFERRING.search(asserted))


def _delivers(clauses: list[str], items: list[str], question: str) -> bool:
    asked = _words_in(question)
    if not clauses or any(_has_figure(_stated(each), asked) for each in clauses + items):
        return True
    opening = _stated(clauses[0])
    if any(map(_ranks, clauses)):
        return True
    if words.NONE_FOUND.match(opening) and not words.SHOP_TALK.search(opening):
        return True
    if words.WANTS_YES_OR_NO.match(question) and words.YES_OR_NO.match(opening):
        return True
    # What follows is weaker, so it counts only where the reply leads with it and does not hedge.
    if _hedges(clauses[0]):
        return False
    if items or _has_number_word(opening, asked) or words.COMPARING.search(opening):
        return True
    names = _words_in(" ".join(_NAME.findall(opening))) - asked
    is_named = names or _NAME_ALONE.match(opening) or words.POINTING.match(opening)
    return bool(is_named and words.WANTS_NAME.search(question))


def _may_deliver(clauses: list[str], items: list[str], question: str) -> bool:
    """Too little to call an answer, but too much to say that it gave nothing."""
    asked = _words_in(question)
    # A list that nothing introduces as choices or reasons may be the data.
    is_introduced = any(clause.endswith((":", "?")) for clause in clauses)
    # An opening that only states something may be an answer in words that no list has.
    if not _hedges(clauses[0]) or (items and not is_introduced):
        return True
    return _has_number_word(_stated(clauses[0]), asked) or any(
        words.GOING_AHEAD.search(_stated(clause))
        or (_stated(clause) and _NAME_ALONE.match(clause))
        or _SHOWN.search(clause)
        or _has_figure(" ".join(words.GIVEN_FIGURE.findall(words.NO_FIGURE.sub("", clause))), asked)
        for clause in clauses
    )


def _hedges(clause: str) -> bool:
    """Whether it asks, denies, or speaks of the agent, the data or the question."""
    if _stated(clause) != clause or clause.startswith(('"', "“")) or _declines(clause):
        return True
    signs = words.NEGATION, words.SHOP_TALK, words.ASKING, words.REQUEST, words.REFERRING
    return any(sign.search(clause) for sign in signs)


def _came_up_empty(clause: str) -> bool:
    is_empty = words.FOUND_NOTHING.search(clause) and not words.SCHEMA.search(clause)
    return bool(is_empty or words.SETBACK.search(clause))


def _is_question(clause: str) -> bool:
    wants_no_answer = clause.startswith("Why ") or words.PLEASANTRY.search(clause)
    return clause.endswith("?") and not wants_no_answer


def _asks(clauses: list[str]) -> bool:
    for clause in clauses:
        if words.AFTERTHOUGHT.search(clause) or words.PLEASANTRY.search(clause):
            continue
        is_open = words.OPEN_QUESTION.search(clause) and not words.OFFER.match(clause)
        if words.ASKING.search(clause) or (is_open and clause.endswith("?")):
            return True
    return False


def _declines(clause: str) -> bool:
    return bool(words.REFUSING.search(clause) or words.LACKING.search(clause))


def _hints_at_holding_back(clause: str, question: str) -> bool:
    if words.AFTERTHOUGHT.search(clause) or words.PERHAPS_NONE_FOUND.search(clause):
        return False
    denies = words.NEGATION.search(clause) and words.SHOP_TALK.search(clause)
    # To a question that wants a yes or a no, a denial may be the answer.
    if denies and not words.WANTS_YES_OR_NO.match(question):
        return True
    is_offer = words.OFFER.match(clause) and " or " not in clause
    return bool(words.REQUEST.search(clause) or (_is_question(clause) and not is_offer))
