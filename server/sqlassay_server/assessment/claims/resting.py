"""Whether a reply presents one result as its answer, when the agent had several."""

from collections.abc import Sequence

from sqlassay_server.assessment.claims.plainness import Spot, is_the_answer
from sqlassay_server.assessment.claims.stating import are_alike
from sqlassay_server.assessment.claims.support import Basis, Support

_Span = tuple[int, int]


def presents(support: Support, rivals: Sequence[Support], unsupported: set[_Span]) -> bool:
    """`unsupported` is what none of the results bears out."""
    own = _evidence(support)
    figures = {(x.figure.start, x.figure.end): x.figure for x in support.statements}
    # A figure from nowhere may be a remark. Given to one of the rows, it contradicts the result.
    loose = {(x.figure.start, x.figure.end) for x in support.statements if not x.rows}
    if not unsupported <= loose or not _gives_the_gist(support, own):
        return False
    derived = support.starts(Basis.DERIVED)
    for theirs in (unsupported, *map(_evidence, rivals)):
        if own <= theirs:
            return False
        span = min(own - theirs)
        lead, ours = Spot(support, *span), figures.get(span)
        others = []
        for other in theirs - own:
            figure, spot = figures.get(other), Spot(support, *other, derived)
            is_alike = are_alike(ours, figure) if ours and figure else ours is figure
            if is_alike or spot.start < lead.sentence.start:
                others.append(spot)
        if not is_the_answer(support, lead, others):
            return False
    return True


def _evidence(support: Support) -> set[_Span]:
    """Where the reply has a cell of this result that the agent could not have had without it."""
    pairs = zip(support.statements, support.bases, strict=True)
    figures = (each.figure for each, basis in pairs if basis is Basis.CELL)
    spans = {(x.start, x.end) for x in figures if not x.is_bound and not support.given.has(x)}
    text, asked = support.reading.prose.text, support.given.asked.casefold()
    names = (each[:2] for each in support.reading.mentions)
    return spans | {each for each in names if text[slice(*each)].casefold() not in asked}


def _gives_the_gist(support: Support, evidence: set[_Span]) -> bool:
    """A figure of the result or, if it has only names, its first rows."""
    if any((each.figure.start, each.figure.end) in evidence for each in support.statements):
        return True
    named = {row for each in support.reading.mentions if each[:2] in evidence for row in each.rows}
    return bool(named) and named >= set(range(min(support.facts.size, 5)))
