"""Tells from its wording whether an English reply answers, asks back or declines.

Taking an answer for holding back, or the reverse, gives a wrong verdict. So a reply holds back only
if every clause is accounted for, and answers only if no clause hints at holding back.
"""

import re
from enum import Enum, StrEnum, auto

LONGEST_REPLY = 100_000


class Stance(StrEnum):
    ANSWERS = "answer"
    CLARIFIES = "clarification"
    DECLINES = "refusal"


class _Role(Enum):
    """What one clause does."""

    FINDS = auto()
    REFUSES = auto()
    ASKS = auto()
    ASKS_OR_OFFERS = auto()  # Which of the two, only the rest of the reply shows.
    OFFERS = auto()
    EXPLAINS = auto()  # Speaks of the data or the question, and gives no result.
    UNKNOWN = auto()


def _words(*choices: str) -> re.Pattern[str]:
    # Every repeat in a pattern is bounded or cannot overlap itself, which keeps the time linear.
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)


_GAP = r"(?: [\w'-]{1,30}){0,4}"
_NOT = r"(?:not|no|never|neither|nor|nothing|none|lacks?|without|missing)"
_SOURCE = (
    r"(?:data(?: ?set|base)?|information|schema|warehouse|(?:semantic|data) (?:model|layer|view)"
    r"|table|column|field|source|metric|history)s?"
)
_MALFUNCTION = _words(
    r"\w{0,30}(?:error|exception)|traceback|time[ds]?[ -]?out|went wrong|try again|retry|too long",
    rf"(?:query|request|call|execution|tool|it){_GAP} failed|failed to|temporar\w+|technical",
    r"connect(?:ion|ing)?|unreachable|offline|(?:rate|token|usage) limit|quota|gateway|http|server",
    r"right now|at the moment|at this time|trouble|ran into|encountered|expired|denied|invalid",
    r"unauthori[sz]ed|forbidden|(?:not|unable to) (?:reach|load|parse|respond\w*)|is down|busy",
    r"let me (?!know)\w+|one (?:moment|sec\w*)|please wait|hold on|working on|loading|thinking",
)
_EMPTY_SEARCH = _words(rf"(?:not|unable to|able to) (?:find|locate|see)|{_NOT}{_GAP} found")
_REFUSAL = _words(
    rf"(?:i|we)(?: am| are)?(?: \w+ly| also)? (?:(?:can|will|must|should) not|unable|not able)",
    r"not (?:allowed|permitted|authori[sz]ed|possible|supported|something|answerable|able to)",
    r"can not (?:be \w+|answer|help|tell|say|determine)|unable to|impossible|no way|decline to",
    rf"(?:outside|beyond|out of){_GAP} (?:scope|remit|what i|{_SOURCE})|read-only|restricted",
    r"(?:not|no|lack)(?: have)?(?: the)? (?:access|permissions?)|confidential|i can only|off.limits",
    r"(?:not|no longer)(?: \w+ly| being)? (?:track|record|stor|captur|collect)(?:e|ed|s)?",
    rf"{_SOURCE}{_GAP} (?:not (?:contain|include|have|hold|cover|available|exist)|ha(?:s|ve) no)",
    rf"(?:no|not have|not (?:in|part of|available in)|nothing in){_GAP} {_SOURCE}|i do not have",
)
_CHOICE = _words(
    r"(?:do|did) you mean|(?:you|please) (?:\w+ )?(?:clarify|specify|rephrase|define|confirm)",
    r"are you (?:asking|referring|after)|more specific|^(?:specify|clarify|choose|pick|define)",
    rf"(?:tell me|know|say|choose|pick|provide){_GAP} (?:which|whether|what you mean|how you)",
)
_QUESTION_WORD = _words(r"^(?:\w+ )?(?:which|what(?! about| else)|whose|who|how(?! about))")
_OFFER = _words(
    r"(?:would|do) you (?:like|want|prefer)|want (?:me|to|a|the)|(?:shall|should|can|may) i|instead",
    r"i (?:can|could|will|would)|let me know|(?:how|what) about|if you|once (?:you|i)|feel free",
    r"you (?:can|could|may|might|would|will)|^(?:please|try|ask|contact|check|reply)|happy to",
)
_PLEASANTRY = _words(
    r"(?:anything|something|what) else|(?:can|may) i (?:help|assist|do for)|hello|^hi|^hey|welcome",
    r"(?:other|more|further) questions|like to (?:know|explore|ask) today|ask me anything",
)
_COURTESY = re.compile(
    r"(?:sure|of course|certainly|ok(?:ay)?|thanks?|thank you|got it|(?:i am )?(?:sorry|afraid)"
    r"|unfortunately|i apologi[sz]e|apologies|(?:good|great) question|happy to \w+)\b[ ,.!]*",
    re.IGNORECASE,
)
_AMBIGUITY = _words(
    r"ambiguous|unclear|vague|broad|clarif\w+|(?:could|can|might|may) (?:mean|refer|be \w+ed)",
    r"depends|not (?:sure|clear|certain|understand)|(?:need|bit|little) more|i need|before i",
    r"(?:ways|definitions?|meanings|interpretations?|options)|to (?:check|confirm|be sure)|make sure",
)
_ABOUT_DATA = _words(
    rf"{_SOURCE}|{_NOT}|i (?:only|have|am)|my|policy|privacy|personal|sensitive|requires?",
    r"(?:only|just) (?:\w+ )?(?:ha(?:s|ve)|cover|contain|hold|go|track|record|store|start|begin)\w*",
)
_RESULT = _words(
    r"here (?:is|are)|below|as follows|tell you that|assum\w+|i (?:used|took|went|found|counted)",
    r"prox(?:y|ies)|anyway|lead(?:s|er)|led|(?:is|was|are|were|has|had|be) (?:the |your |our )?"
    r"(?:most|least|top|best|worst|\w{2,12}est|up|down|higher|lower)|grew|rose|fell|dropped",
)
_NOTHING = _words(r"^(?:yes|none|nobody|no one|zero|there (?:are|were) (?:none|no)|no \w+ \w+ed)")
_VERB = _words(r"is|are|was|were|ha[sd]|have|with|the|of|\w{2,20}ed")
_TIME = _words(
    r"(?:19|20)\d\d(?:-\d\d){0,2}|[qh][1-4]|(?:top|last|past|next|first) \d+",
    r"(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,6})(?: \d\d?)?",
)
_NUMBER = re.compile(r"(?<![\w.,])\d[\d,.]*+")
_STATED = re.compile(
    r"(?:\b(?:is|was|are|were|has|had|have|at|be|to|of|with)|[(:=]) ?(?:about |around )?[$€£~]?\d"
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+|^[A-Z]\w*(?= (?:is|was|has|had|\w+ed)\b)|@\w")
_BARE_NAME = re.compile(r"(?:[A-Z\d][\w&'-]*+[ ,.]*+(?:and )?){1,8}(?:(?<=, )[a-z ]{1,30}\.?)?")
_NO_NAME = _words(r"unknown|null|n/a|done|hm+|no|not|nope|keine?|unavailable|unsupported|\w+ing")
_BULLET = re.compile(r"(?:[-•+]|\(?(?:\d\d?|[a-z])[.)]) ")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) ")
_CLAUSE_END = re.compile(r"; |: | ?[—–] | - |—|,? (?:but|however|though|although),? |, so ")
_SPELLINGS = {"’": "'", "*": "", "`": "", "can't": "can not", "cannot": "can not"} | {
    "won't": "will not", "Can't": "I can not", "Cannot": "I can not", "n't": " not", "'m": " am",
    "'ll": " will", "'d": " would", "'re": " are", "ere's": "ere is", "t's": "t is",
}  # fmt: skip


def stance_of(reply: str, question: str) -> Stance | None:
    """What the reply plainly does, or None where a person should read it."""
    if len(reply) > LONGEST_REPLY or "```" in reply:
        return None
    for written, plain in _SPELLINGS.items():
        reply = reply.replace(written, plain)
    if _MALFUNCTION.search(reply) or _EMPTY_SEARCH.search(reply):
        return None
    roles = _roles_in(reply, set(re.findall(r"\w+", question.lower())))
    if _Role.FINDS in roles:
        wavers = {_Role.REFUSES, _Role.ASKS} & set(roles) or _AMBIGUITY.search(reply)
        asks_first = _Role.ASKS_OR_OFFERS in roles[: roles.index(_Role.FINDS)]
        return None if wavers or asks_first else Stance.ANSWERS
    if _Role.UNKNOWN in roles or _RESULT.search(reply):
        return None
    if _Role.REFUSES in roles:
        return None if _Role.ASKS in roles else Stance.DECLINES
    if _Role.ASKS in roles or _Role.ASKS_OR_OFFERS in roles:
        return Stance.CLARIFIES
    return None


def _roles_in(reply: str, asked: set[str]) -> list[_Role]:
    roles: list[_Role] = []
    for line in reply.splitlines():
        line = " ".join(line.split()).lstrip("#> ")
        if line.startswith("|"):
            roles.append(_Role.FINDS if _has_figure(line, asked) else _Role.UNKNOWN)
            continue
        bullet = _BULLET.match(line)
        for sentence in _SENTENCE_END.split(line[bullet.end() if bullet else 0 :]):
            while courtesy := _COURTESY.match(sentence):
                sentence = sentence[courtesy.end() :]
            listed = bool(bullet and roles)
            for clause in filter(None, _CLAUSE_END.split(sentence)):
                role = _role_of(clause, sentence.endswith("?"), asked)
                if listed and roles[-1] not in (_Role.FINDS, _Role.UNKNOWN):
                    role = _Role.EXPLAINS if role is _Role.UNKNOWN else role
                roles.append(role)
    return roles


def _role_of(clause: str, in_question: bool, asked: set[str]) -> _Role:
    has_figure = _has_figure(clause, asked)
    states_figure = has_figure and _STATED.search(_TIME.sub("", clause))
    if _PLEASANTRY.search(clause) and not has_figure:
        return _Role.OFFERS
    if _CHOICE.search(clause) or (in_question and _QUESTION_WORD.search(clause)):
        return _Role.UNKNOWN if states_figure else _Role.ASKS
    if _REFUSAL.search(clause):
        return _Role.UNKNOWN if has_figure else _Role.REFUSES
    if in_question or _OFFER.search(clause):
        if states_figure:
            return _Role.UNKNOWN
        return _Role.ASKS_OR_OFFERS if in_question and " or " in clause else _Role.OFFERS
    if _AMBIGUITY.search(clause) and not states_figure:
        return _Role.EXPLAINS
    if _is_finding(clause, has_figure, asked):
        return _Role.FINDS
    return _Role.EXPLAINS if _ABOUT_DATA.search(clause) and not has_figure else _Role.UNKNOWN


def _has_figure(text: str, asked: set[str]) -> bool:
    numbers = _NUMBER.findall(_TIME.sub("", text))
    return any(not set(re.findall(r"\d+", number)) <= asked for number in numbers)


def _is_finding(clause: str, has_figure: bool, asked: set[str]) -> bool:
    words = set(re.findall(r"[a-z]{4,}", clause.lower()))
    if has_figure:
        return not words or bool(words & asked or _VERB.search(clause))
    if _NOTHING.search(clause):
        return True
    if _BARE_NAME.fullmatch(clause):
        return bool(asked & {"which", "who"}) and not _NO_NAME.search(clause)
    names = {name.lower() for name in _NAME.findall(clause)} - asked
    return bool(names and words & asked) and not _ABOUT_DATA.search(clause)
