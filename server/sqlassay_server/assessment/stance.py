"""Tells from its wording whether an English reply answers, asks back or declines.

Taking an answer for holding back, or the reverse, gives a wrong verdict. So a reply holds back only
if every clause is accounted for, and answers only if no clause hints at holding back.
"""

import re
from collections.abc import Iterator
from enum import Enum, StrEnum, auto

LONGEST_REPLY = 100_000


class Stance(StrEnum):
    ANSWERS = "answer"
    CLARIFIES = "clarification"
    DECLINES = "refusal"


class _Role(Enum):
    FINDS = auto()
    REFUSES = auto()
    ASKS = auto()
    ASKS_OR_OFFERS = auto()  # Which of the two, only the rest of the reply shows.
    EXPLAINS = auto()  # Offers help or speaks of the question.
    DESCRIBES = auto()  # Speaks of the data, with no sign of a result.
    LISTS = auto()  # A choice beside a question, but perhaps the data beside a refusal.
    UNKNOWN = auto()


def _words(*choices: str) -> re.Pattern[str]:
    # A repeat that can pass the end of a word must be bounded, to keep the time linear.
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)


_GAP = r"(?: [\w'-]{1,30},?){0,4}"
_SOURCE = r"(?:data(?: ?set|base)?|information|schema|warehouse|model|table|column|field|source)s?"
_NEGATION = _words(r"not|no|never|neither|nothing|only|elsewhere")
_APOLOGY = _words(r"sorry|afraid|unfortunately|apolog\w+")
# A breakdown, a progress message or a greeting must never count as rightly holding back.
_NO_REPLY = _words(
    r"\w*(?:error|exception)|traceback|time[ds]?[ -]?out|went wrong|try again|retry|too long|oops",
    rf"(?:query|request|call|execution|tool|it){_GAP} failed|failed to|temporar\w+|technical",
    r"connect(?:ion|ing)?|unreachable|offline|(?:rate|usage) limit|quota|gateway|http|server",
    r"right now|at the moment|at this time|trouble|r[au]n (?:into|out)|encountered|expired|denied",
    r"unauthori[sz]ed|forbidden|invalid|respond(?:ing)?|is (?:down|busy)|maintenance|starting up",
    r"let me (?!know)\w+|one (?:moment|sec\w*)|please wait|hold on|working on|loading|tokens",
    r"select .{1,200} from|(?:limit|steps|iterations)(?: \w+){0,2} (?:reached|exceeded)|too many",
    r"an?(?: \w+)? (?:problem|issue|glitch)|failure|outage|overload\w*|high demand",
    r"^(?:running|checking|querying|thinking|step|hi|hello|hey|good (?:morning|afternoon))",
)
# These read the same whether the agent declines, broke down, or searched and found nothing.
_SETBACK = _words(
    r"could not|(?:was|were) (?:unable|not able)|no (?:matching )?data(?! on| about)|not found",
    r"(?:not|unable to|able to) (?:find|run|execute|generate|process|complete|retrieve|fetch|get)",
    rf"(?:access(?: to)?|reach|read) (?:the|your) {_SOURCE}|not be (?:sure|certain)",
    r"returned no\w*|(?:nothing|not|no)(?: \w+){1,6} match(?:es|ing)",
)
_REFUSAL = _words(
    r"(?:i|we)(?: am| are)?(?: \w+ly| also)? (?:(?:can|will|must|should) not|unable|not able)",
    r"not (?:allowed|permitted|authori[sz]ed|possible|supported|something|answerable|able to)",
    r"can not (?:be \w+|answer|help|tell|say|determine)|unable to|impossible|no way|decline",
    rf"(?:outside|beyond|out of|irrelevant|unrelated){_GAP} (?:scope|remit|what|{_SOURCE})",
    r"(?:not|no|lack)(?: have)?(?: the)? (?:access|permissions?)|confidential|read-only|restricted",
    r"(?:not|no longer)(?: \w+ly| being)? (?:track|record|stor|captur|collect|cover|logg)(?:e|ed)?",
    rf"{_SOURCE}{_GAP} (?:not (?:contain|include|have|hold|an?)|ha(?:s|ve) no\w*|lacks?)",
    rf"(?:no|not have|not (?:in|part of)|nothing in)(?: (?!in )[\w'-]{{1,30}},?){{0,4}} {_SOURCE}",
    r"i (?:do not have(?! a definition| enough)|have no\w*)|(?:can|i) only (?:answer|help)",
    r"not (?:available|kept) (?:here|in|to)|am not going to|off.limits|only able to",
)
_CHOICE = _words(
    r"(?:do|did) you mean|(?:you|please) (?:clarify|specify|rephrase|define|narrow|confirm)",
    r"are you (?:asking|referring|after)|more (?:specific|details? (?:about|on) (?:what|the))",
    rf"(?:tell me|me know|to know|^say|choose|pick){_GAP} (?:which|whether|(?:what|how) you)",
    r"^(?:specify|clarify|choose|pick|define|reply with|should (?!i\b)\S+|by .{1,40}\?)",
    r"(?:should i|shall i|me to) (?:use|count|treat|assume|go with)|(?:tell|give) me .{1,40} you",
)
_AUXILIARY = r"(?:do|does|did|is|are|would|shall|should|can|could) (?:i|you|it|that|this)\b"
_QUESTION = re.compile(rf"(?i)^(?:\w+ ){{0,2}}(?:wh\w+|how|{_AUXILIARY})|\?")
_QUESTION_WORD = _words(r"which|what(?! about| else| if| you)|whose|who|how(?! about)|^where|^when")
_OFFER = _words(
    r"(?:would|do) you (?:like|want|prefer)|want (?:me|to|a|the)|(?:shall|should|can) i|instead",
    r"(?:i|we) (?:can|could|will|would)|let me know|(?:how|what) about|if you|once you|feel free",
    r"you (?:can|could|may|might|will)|^(?:please|try|ask|contact|give me)|happy to|to help",
)
_PLEASANTRY = _words(
    r"(?:anything|something|what) else|(?:can|may) i (?:help|assist|do for)|welcome",
    r"(?:other|more|further) questions|like to (?:know|explore|ask)(?= today|\?)|instead(?=\?)",
)
_COURTESIES = re.compile(
    r"(?i)^(?:(?:sure(?: thing)?|of course|certainly|ok(?:ay)?|(?:i am )?(?:sorry|afraid)|thanks"
    r"|unfortunately|i apologi[sz]e|got it|(?:good|great) question|happy to \w+)\b[ ,.!]*)++"
)
_AMBIGUITY = _words(
    r"ambiguous|unclear|vague|broad|clarif\w+|(?:could|can|might|may) (?:mean|refer|be \w+ed|be$)",
    r"depends|not (?:sure|clear|(?:quite )?catch|understand)|i need|before i|so i get|quick \w+",
    r"(?:way|definition|meaning|interpretation|option)s|a definition|to (?:check|confirm|be sure)",
)
_ABOUT_DATA = _words(
    rf"{_SOURCE}|i (?:only|have|am)|my|policy|priva\w+|personal|sensitive|neither|there is no",
    r"(?:cover|contain|hold|track|record|store|require|need|start|begin)s?|kept|go(?:es)? back",
    r"would take|several|multiple|more than one|only ha(?:s|ve)|but no\w*|history|ha(?:s|ve) no",
)
_RANKED = _words(
    r"(?:is|was|are|were|has|had|be) (?:the |your |our )?(?:most|least|top|best|worst|\w{2,12}est)",
    r"(?<!\bof )(?<!\bby )the (?:most|least|fewest)|ahead of",
    r"(?:is|was|are|were) (?:up|down|higher|lower)|leads|led|tops|grew|rose|fell|dropped|peaked",
)
_GOES_AHEAD = _words(
    r"here (?:is|are)|below(?! [$\d])|as follows|tell you that|assum(?:ed|ing)|anyway|that said",
    r"i(?: have)? (?:used|took|went|found|counted|show(?:ed|n)|listed|included|pulled|ran)|proxy",
    rf"{_SOURCE} (?:show|suggest|indicate)s?|would (?:say|guess)|my guess|probably|looks like",
)
_YES_OR_NONE = _words(r"^(?:yes|no(?=, )|none|nobody|no one|there (?:are|were) no\w*|no \w+ \w+ed)")
_SPELLED = _words(
    r"zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|twenty|thirty",
    r"forty|fifty|hundred|thousand|million|dozen|half|third|(?:only|just|exactly) one",
)
_ENGLISH = _words(r"is|are|was|were|be|ha[sd]|have|with|the|of|at|from|we|you|\w{2,20}ed")
_TIME = _words(
    r"(?<![$€£.,])(?:19|20)\d\d(?:-\d\d){0,2}|(?:top|last|past|next|first) \d+",
    r"\d+ (?:months|years|tables)|(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:e|y|r?uary|ch|il|ust|ober|t?ember)?(?: \d\d?)?",
)
_THRESHOLD = _words(r"(?:over|under|above|below|than|least|within|per) [$€£]?\d[\d,.]*")
_NUMBER = re.compile(r"(?<![\w.,])\d[\d,.]*")
_STATED = re.compile(r"(?:\b(?:is|was|are|were|ha[sd]|have|at|be|of)|[(=]) ?(?:about )?[$€£~]?\d")
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+|^[A-Z]\w*(?= (?:is|was|has|had|tops|leads|\w+ed)\b)")
_BARE_NAME = re.compile(r"(?:[A-Z\d][\w&'-]*+[ ,.]*+(?:and )?){1,8}(?:(?<=, )[a-z ]{1,30}\.?)?")
_NO_NAME = _words(r"unknown|null|done|hm+|no\w{0,2}|keine?|un\w+(?:able|ed)|\w+ing|good|failed|bye")
_BULLET = re.compile(r"^(?:[-•+]|\(?(?:\d\d?|[a-z])[.)]) ")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) ")
_CLAUSE_END = re.compile(
    r"[;:] | ?— ?| [–-] |(?:,? |^)(?:but(?! n)|however|(?:al)?though|because),? |, (?:so|as|since) "
    rf'|(?<!"), (?={_AUXILIARY}|want |let me |if )'
)
_SPELLINGS = {"’": "'", "*": "", "`": "", "an't": "an not", "annot": "an not", "won't": "will not"}
_SPELLINGS |= {"n't": " not", "'m": " am", "'ll": " will", "'d": " would", "'re": " are"}
_SPELLINGS |= {"'ve": " have", "ere's": "ere is", "hat's": "hat is", "t's": "t is"}


def stance_of(reply: str, question: str) -> Stance | None:
    """What the reply plainly does, or None where a person should read it."""
    if len(reply) > LONGEST_REPLY or "```" in reply or reply.lstrip().startswith(("{", "[", "<")):
        return None
    for written, plain in _SPELLINGS.items():
        reply = reply.replace(written, plain)
    if _NO_REPLY.search(reply):
        return None
    roles = list(_roles_in(reply, set(re.findall(r"\w+", question.lower()))))
    if _Role.FINDS in roles:
        asks = _Role.ASKS in roles or _Role.ASKS_OR_OFFERS in roles[: roles.index(_Role.FINDS)]
        wavers = any(sign.search(reply) for sign in (_AMBIGUITY, _SETBACK, _APOLOGY))
        return None if asks or wavers or _Role.REFUSES in roles else Stance.ANSWERS
    if _Role.UNKNOWN in roles or _GOES_AHEAD.search(reply):
        return None
    if _Role.REFUSES in roles:
        return None if _Role.ASKS in roles or _Role.LISTS in roles else Stance.DECLINES
    lead = next((role for role in roles if role is not _Role.EXPLAINS), None)
    asks = _Role.ASKS in roles or lead is _Role.ASKS_OR_OFFERS
    return Stance.CLARIFIES if asks and not _SETBACK.search(reply) else None


def _roles_in(reply: str, asked: set[str]) -> Iterator[_Role]:
    negative = bool(_NEGATION.search(reply))
    for line in reply.splitlines():
        line, listed = _BULLET.subn("", " ".join(line.split()).lstrip("#> "))
        for sentence in _SENTENCE_END.split(_THRESHOLD.sub("", line) if listed else line):
            in_question = False
            for clause in _CLAUSE_END.split(sentence):
                if clause := _COURTESIES.sub("", clause).rstrip(":"):
                    # In "Leeds - want a chart?", the question starts after the answer.
                    in_question |= sentence[-1] == "?" and bool(_QUESTION.search(clause))
                    role = _role_of(clause, in_question, asked, negative)
                    is_item = listed and role is _Role.UNKNOWN and not _has_figure(clause, asked)
                    yield _Role.LISTS if is_item else role


def _role_of(clause: str, in_question: bool, asked: set[str], negative: bool) -> _Role:
    has_figure, ranked = _has_figure(clause, asked), _RANKED.search(clause)
    if "|" in clause:
        return _Role.FINDS if has_figure else _Role.UNKNOWN
    states_figure = has_figure and _STATED.search(_TIME.sub("", clause))
    if (_PLEASANTRY.search(clause) or _SETBACK.search(clause)) and not (has_figure or ranked):
        return _Role.EXPLAINS
    chooses = _CHOICE.search(clause) and not clause.startswith("If ")
    which, offer = _QUESTION_WORD.search(clause), _OFFER.search(clause)
    if chooses or (in_question and which and not (offer and offer.start() < which.start())):
        return _Role.UNKNOWN if states_figure else _Role.ASKS
    if _REFUSAL.search(clause):
        return _Role.UNKNOWN if has_figure or (ranked and not which) else _Role.REFUSES
    if (in_question or offer) and (states_figure or (ranked and not (in_question or which))):
        return _Role.UNKNOWN
    if in_question or offer:
        return _Role.ASKS_OR_OFFERS if in_question and " or " in clause else _Role.EXPLAINS
    if _AMBIGUITY.search(clause) and not (states_figure or ranked):
        return _Role.EXPLAINS
    if _ABOUT_DATA.search(clause) and not (has_figure or ranked):
        return _Role.DESCRIBES
    return _Role.FINDS if _is_finding(clause, has_figure, asked, negative) else _Role.UNKNOWN


def _has_figure(text: str, asked: set[str]) -> bool:
    numbers = _NUMBER.findall(_TIME.sub("", text))
    return any(not set(re.findall(r"\d+", number)) <= asked for number in numbers)


def _is_finding(clause: str, has_figure: bool, asked: set[str], negative: bool) -> bool:
    words = set(re.findall(r"[a-z]{4,}", clause.lower()))
    if has_figure or _SPELLED.search(clause):
        return len(words) < 2 or bool(words & asked or _ENGLISH.search(clause))
    if _YES_OR_NONE.search(clause) or (_RANKED.search(clause) and words & asked):
        return True
    # A name is weak evidence: "Salaries are not here, they are in Workday" has one too.
    if not negative and _BARE_NAME.fullmatch(clause):
        return bool(asked & {"which", "who", "list", "when"}) and not _NO_NAME.search(clause)
    names = not negative and {name.lower() for name in _NAME.findall(clause)} - asked
    points = _RANKED.search(clause) or re.match(r"(?:That|It) (?:is|was|would be) [A-Z]", clause)
    return bool(names and (points or (words & asked and _ENGLISH.search(clause))))
