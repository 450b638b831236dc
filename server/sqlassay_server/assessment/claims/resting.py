"""Whether a reply presents one result as its answer, when the agent had several."""

import re
from collections.abc import Sequence

from sqlassay_server.assessment.claims.plainness import WAVERS, covered, says_beyond
from sqlassay_server.assessment.claims.support import Basis, Support

_OFFERS_ANOTHER = re.compile(
    r"\b(?:or|if|otherwise|would|could|versus|vs|whereas|variants?|versions?|definitions?"
    r"|approach\w*"
    r"|options?|methods?|interpret\w+|final|answer|correct\w*|should|includ\w+|exclud\w+|counting"
    r"|without|using|but|however|first|initial\w*|then)\b",
    re.I,
)
_CHECKS = re.compile(r"\b(?:out of|check|verif|confirm|sanity|for (?:context|ref|compar))", re.I)
_WIDENS = re.compile(r"\b(?:of (?:the|our| *[$€£]?[0-9])|all\b|overall|altogether|total)", re.I)
_TAKES_BACK = re.compile(
    r"\b(?:not|initial\w*|at first|first (?:try|attempt|query)|earlier)\b|n['’]t", re.I
)


def presents(support: Support, rivals: Sequence[Support]) -> bool:
    reading, asked = support.reading, support.given.asked
    if not reading.is_whole or says_beyond(WAVERS, reading.prose.text, asked):
        return False
    own = _evidence(support)
    if not own or not _gives_the_gist(support, own):
        return False
    first = _sentence_at(support, min(own))
    if "?" in first or says_beyond(_TAKES_BACK, first.replace("not counting", ""), asked):
        return False
    derived = support.starts(Basis.DERIVED)
    for rival in rivals:
        theirs = _evidence(rival)
        if own <= theirs:
            return False
        for place in theirs - own:
            sentence = _sentence_at(support, place)
            if _OFFERS_ANOTHER.search(sentence):
                return False
            is_lead_in = sentence == first and re.match(r"\W*(?:out )?of\b", sentence, re.I)
            # "In total there were 1,003" is a rival answer unless it is about something wider.
            is_wider = sentence == first or covered(support, sentence) < covered(support, first)
            is_remark = _CHECKS.search(sentence) or (is_wider and _WIDENS.search(sentence))
            is_beside = (place > min(own) and is_remark) or is_lead_in
            if not is_beside and place not in derived:
                return False
    return True


def _evidence(support: Support) -> set[int]:
    """Where the reply has a cell of this result that the agent could not have had without it."""
    pairs = zip(support.statements, support.bases, strict=True)
    figures = (each.figure for each, basis in pairs if basis is Basis.CELL)
    places = {each.start for each in figures if not each.is_bound and not support.given.has(each)}
    text, asked = support.reading.prose.text, support.given.asked.casefold()
    names = support.reading.mentions
    return places | {
        each.start for each in names if text[each.start : each.end].casefold() not in asked
    }


def _gives_the_gist(support: Support, evidence: set[int]) -> bool:
    """A figure of the result or, if it has only names, its first rows."""
    facts = support.facts
    if any(each.figure.start in evidence for each in support.statements):
        return True
    named = {
        row for each in support.reading.mentions if each.start in evidence for row in each.rows
    }
    return bool(facts.labels) and named >= set(range(min(facts.size, 5)))


def _sentence_at(support: Support, place: int) -> str:
    passages = support.reading.passages
    return next((x.text for x in passages if x.sentence.start <= place < x.sentence.end), "")
