"""Whether a reply plainly gives a single value as its answer."""

import re
from collections.abc import Iterator

from sqlassay_server.assessment.claims.dates import agree
from sqlassay_server.assessment.claims.facts import Numbers
from sqlassay_server.assessment.claims.figures import Figure, Hedge
from sqlassay_server.assessment.claims.measures import PERCENT, factors, families_of, unit_named
from sqlassay_server.assessment.claims.names import stems_of
from sqlassay_server.assessment.claims.statements import Passage, Statement
from sqlassay_server.assessment.claims.strangers import YES_OR_NO
from sqlassay_server.assessment.claims.support import Basis, Support
from sqlassay_server.assessment.wording import words_of
from sqlassay_server.matching.equality import rounded_number
from sqlassay_server.model.policy import Precision

# Any of these anywhere, and the reply may not stand by its figure.
WAVERS = re.compile(
    r"\b(?:either|maybe|perhaps|possibly|probably|might|guess\w*|estimat\w+|unsure|uncertain|unclear"
    r"|depend\w+|alternativ\w+|unable|cannot|(?:can|could)(?:n['’]|['’]| no)t|wrong|incorrect|mistake\w*"
    r"|outdated|stale|unreliable|ignore|disregard|correction|actually|instead|hypothetical\w*|example"
    r"|placeholder|sample|sorry|failed to|not (?:sure|certain|right|correct|the|able|confident)"
    r"|could be|may be|(?:do|did)(?:n['’]t| not) (?:know|have|trust)|no access|misleading|false"
    r"|too (?:high|low)|(?:real|true|actual) (?:number|figure|answer|total|count))\b",
    re.I,
)
_DENIES = re.compile(
    r"\b(?:not|no|never|nor|neither|or|if|unless|would|than|except|second|third|next|runner|behind"
    r"|after|before|previous\w*|formerly|used to|until|said|says|claim\w*|expected|target|but)\b|n['’]t|\?",
    re.I,
)
# Words that add nothing to what a figure is of.
_NEUTRAL = stems_of(
    """answer result number count figure value amount sum overall altogether exactly precisely
    about around roughly approximately currently now today right so far date present moment
    found find see counted got get gives give shows show returned returns comes came come out
    works stands totals totalled totaled totalling based according data database records record
    looking looks like only just query ran checked sure great question hi s ve re d ll t m
    system file one clear winner top make makes made up exist placed brought generated took takes
    across time good news short dollars euros pounds percent distinct unique different"""
)
_SIDE = re.compile(r"\b(?:out of|of) (?:(?:the|a|our|all|total|of) )* *$")
_LEAST_DIGITS = 3


def stated(support: Support, precision: Precision | None) -> str | None:
    facts, reading = support.facts, support.reading
    text = reading.prose.text
    asked = {word.lower() for word in WAVERS.findall(support.given.asked)}
    if not reading.is_whole or any(word.lower() not in asked for word in WAVERS.findall(text)):
        return None
    if facts.flags:
        found = _yes_or_no(support)
    elif facts.labels and (facts.labels[0].periods or not facts.numbers):
        found = _date(support) if facts.labels[0].periods else _name(support)
    else:
        found = _number(support, facts.numbers[0], precision) if facts.numbers else iter(())
    return next((reading.prose.original[start:end] for start, end in found), None)


def is_about_the_question(support: Support, passage: Passage, start: int, end: int) -> bool:
    """Whether the sentence says of this value what was asked, and neither less nor more."""
    prose, given = support.reading.prose, support.given
    first, last = passage.sentence.start, passage.sentence.end
    rest = f"{prose.text[first:start]} {prose.text[end:last]}"
    asked = {word.lower() for word in _DENIES.findall(given.asked)} - {"?", "or", "if"}
    if any(word.lower() not in asked for word in _DENIES.findall(rest)):
        return False
    for period in prose.periods:
        is_other = first <= period.start < last and not start <= period.start < end
        known = (y for each in given.prose.periods for y in each.readings)
        if is_other and not any(x.items() <= y.items() for y in known for x in period.readings):
            return False
    roots = {each[:5] for each in given.stems}
    words = {each for each in stems_of(rest) - _NEUTRAL if not unit_named(each)}
    return all(each[:5] in roots for each in words)


def _number(
    support: Support, column: Numbers, precision: Precision | None
) -> Iterator[tuple[int, int]]:
    value = column.values[0]
    if value is None:
        return
    hits: list[Statement] = []
    for statement, basis in zip(support.statements, support.bases, strict=True):
        figure = statement.figure
        if column.states(figure, value) and basis is Basis.CELL:
            hits.append(statement)
        elif basis is Basis.ASIDE or (basis is Basis.GIVEN and not support.is_asserted(statement)):
            continue
        elif not hits or not _is_a_side_remark(support, statement, hits[0]):
            return
    for hit in hits:
        figure = hit.figure
        if support.given.has(figure) and not (
            support.is_asserted(hit) and len(hit.passage.text) < 24
        ):
            continue
        if _SIDE.search(support.reading.before(hit)) and "total of" not in support.reading.before(
            hit
        ):
            if not re.search(
                r"(?:average|rate|value|revenue|count|sum) of *$", support.reading.before(hit)
            ):
                continue
        is_proof = _proves(figure, column, value, precision) and _is_its_unit(
            support, figure, column
        )
        if is_proof and is_about_the_question(support, hit.passage, figure.start, figure.end):
            yield figure.start, figure.end


def _is_a_side_remark(support: Support, statement: Statement, hit: Statement) -> bool:
    """As in "991, out of 1,200" and "991 (83%)"."""
    is_share = statement.figure.unit == PERCENT != hit.figure.unit
    before = support.reading.before(statement)
    return is_share or (statement.passage is hit.passage and bool(_SIDE.search(before)))


def _proves(figure: Figure, column: Numbers, value: float, precision: Precision | None) -> bool:
    if figure.hedge not in (Hedge.NONE, Hedge.ABOUT) or figure.is_negative != (value < 0):
        return False
    if len(figure.spans) > 1 and figure.spans[-1][1] - figure.spans[-1][0] >= figure.step * 2:
        return False
    scales = factors(column.measure, figure.unit)
    if not column.measure.unit and figure.unit != PERCENT:
        # Where nothing says what the column is kept in, a conversion is a guess.
        scales = (1,) if scales else ()
    for scale in scales if figure.unit else (1,):
        written, exact = figure.value / scale, abs(value)
        if abs(written - exact) <= exact * 1e-9:
            return figure.hedge is Hedge.NONE or figure.step <= 1
        if precision is not None:
            if rounded_number(written, precision) == rounded_number(exact, precision):
                return True
        elif abs(written - exact) <= figure.step / scale / 2 * (1 + 1e-9):
            digits = len(str(round(figure.value / figure.step)))
            is_decimal = figure.unit == PERCENT and figure.step < 1
            if digits >= _LEAST_DIGITS - is_decimal and not column.measure.is_count:
                return True
    return False


def _is_its_unit(support: Support, figure: Figure, column: Numbers) -> bool:
    families = set(families_of(figure.unit))
    if not families:
        return figure.unit in ("", PERCENT) or support.reading.prose.text[figure.end - 1] == "s"
    words = words_of(f"{support.given.asked} {column.name}")
    asked = {unit for word in words if families & set(families_of(unit := unit_named(word)))}
    if "money" in families:
        currencies = asked & {"$", "€", "£"} or {"cent": {"$", "€"}, "pence": {"£"}}.get(
            column.measure.unit
        )
        is_small = figure.unit in ("cent", "pence")
        if is_small:
            return column.measure.unit == figure.unit
        return not currencies or figure.unit in currencies
    if column.measure.unit:
        return bool(families & set(families_of(column.measure.unit)))
    return figure.unit in asked


def _has_rival_figures(support: Support) -> bool:
    pairs = zip(support.statements, support.bases, strict=True)
    return sum(basis is Basis.NONE for _, basis in pairs) > 1


def _name(support: Support) -> Iterator[tuple[int, int]]:
    reading = support.reading
    mentions = [each for each in reading.mentions if each.is_whole]
    if not mentions or not reading.passages or _has_rival_figures(support):
        return
    start, end = mentions[0][:2]
    label = words_of(support.facts.labels[0].cells[0])
    if (
        words_of(reading.prose.text[start:end]) != label
        or f" {' '.join(label)} " in f" {' '.join(words_of(support.given.asked))} "
    ):
        return
    yield from _if_alone(support, start, end)


def _date(support: Support) -> Iterator[tuple[int, int]]:
    ((parts, _),) = support.facts.labels[0].periods
    due = {name for name in parts if name not in ("quarter", "weekday", "hour")} or set(parts)
    if parts.get("day") == 1 and re.search(r"(?i)\b(?:which|what) month\b", support.given.asked):
        due.remove("day")
    given = [y for each in support.given.prose.periods for y in each.readings]
    for period in support.reading.prose.periods:
        if (
            len(period.readings) != 1
            and len({tuple(sorted(x.items())) for x in period.readings}) != 1
        ):
            return
        said = period.readings[0]
        if any(said.items() <= each.items() for each in given):
            continue
        years = {each["year"] for each in given if "year" in each}
        said = {"year": years.pop()} | said if len(years) == 1 else said
        if due <= said.keys() and agree(said, parts) and not _has_rival_figures(support):
            yield from _if_alone(support, period.start, period.end)
        return


def _if_alone(support: Support, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A rival name cannot be told from any other word, so every sentence must keep to the point."""
    passages = support.reading.passages
    for passage in passages:
        is_own = passage.sentence.start <= start < passage.sentence.end
        is_offer = passage is passages[-1] and re.search(
            r"(?i)let me know|would you|want ", passage.text
        )
        span = (start, end) if is_own else (passage.sentence.end,) * 2
        if (is_own or not is_offer) and not is_about_the_question(support, passage, *span):
            return
    yield start, end


def _yes_or_no(support: Support) -> Iterator[tuple[int, int]]:
    text, (value,) = support.reading.prose.text, support.facts.flags[0]
    said = YES_OR_NO.match(text[:200])
    if not said or value is not bool(said["yes"]):
        return
    contrary = (
        r"\b(?:no|not|none|never|but|however)\b|n['’]t" if value else r"\b(?:yes|but|however)\b"
    )
    if not re.search(contrary, text[said.end() :], re.I) and not re.search(
        r"(?i)\bnot\b|n['’]t", support.given.asked
    ):
        yield said.end() - len(said[0].split()[-1]), said.end()
