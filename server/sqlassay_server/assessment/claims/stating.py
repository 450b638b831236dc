"""Whether a reply plainly gives a single value as its answer."""

import re
from collections.abc import Iterator

from sqlassay_server.assessment.claims.asides import is_asserted
from sqlassay_server.assessment.claims.dates import agree
from sqlassay_server.assessment.claims.facts import Numbers
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.hedges import Hedge
from sqlassay_server.assessment.claims.measures import PERCENT, factors, families_of, unit_named
from sqlassay_server.assessment.claims.names import COMMON, stems_of
from sqlassay_server.assessment.claims.plainness import (
    WAVERS,
    covered,
    is_about_the_question,
    is_of_another_time,
    says_beyond,
    says_only_what_was_asked,
    takes_it_back,
)
from sqlassay_server.assessment.claims.statements import Statement
from sqlassay_server.assessment.claims.strangers import NONE_OF, SINGLES_OUT, YES_OR_NO
from sqlassay_server.assessment.claims.support import Basis, Support
from sqlassay_server.assessment.wording import words_of
from sqlassay_server.matching.equality import rounded_number
from sqlassay_server.model.policy import Precision

_SPARE = re.compile(
    r" *(?:(?:just )?let me know|would you like|(?:do you )?want (?:me|to)|anything else"
    r"|(?:this|that) (?:is based on|covers|counts|excludes|includes)|I (?:ranked|counted"
    r"|excluded))",
    re.I,
)
_IN_PASSING = re.compile(
    r"\b(?:checked|at|through|among|across|on|from|all|the|(?<!total )(?<!average )(?<!rate )"
    r"(?<!value )(?<!revenue )(?<!count )(?<!sum )of)(?<!stands at)(?<!out at)(?<!in at) +$",
    re.I,
)
_COUNTED = re.compile(r"(?:how many|number of|count(?: of| the)?|total) ((?:[\w-]+ ?){1,3})", re.I)
_NOT = re.compile(r"\b(?:no|not|never)\b|n['’]t", re.I)
_LEAST_DIGITS = 3


def stated(support: Support, precision: Precision | None) -> str | None:
    facts, reading = support.facts, support.reading
    if not reading.is_whole or says_beyond(WAVERS, reading.prose.text, support.given.asked):
        return None
    if is_of_another_time(support):
        return None
    if facts.flags:
        found = _yes_or_no(support)
    elif facts.labels and (facts.labels[0].is_timed or not facts.numbers):
        found = _date(support) if facts.labels[0].is_timed else _name(support)
    else:
        found = _number(support, facts.numbers[0], precision) if facts.numbers else iter(())
    start, end = next(found, (0, 0))
    return reading.prose.original[start:end] if end and not takes_it_back(support, start) else None


def _number(
    support: Support, column: Numbers, precision: Precision | None
) -> Iterator[tuple[int, int]]:
    value = column.values[0]
    if value is None:
        return
    if value == 0 and not support.statements:
        yield from _none(support)
    support.derive()
    hits: list[Statement] = []
    for statement, basis in zip(support.statements, support.bases, strict=True):
        if _turns_a_bound(support, statement.figure):
            return
        if basis is Basis.CELL:
            hits.append(statement)
        elif basis is Basis.ASIDE or (
            basis is Basis.GIVEN and not is_asserted(support.reading, statement)
        ):
            continue
        elif not hits or not (basis is Basis.DERIVED or _is_a_whole(support, statement, hits[0])):
            return
    for hit in hits:
        figure = hit.figure
        is_repeated = support.given.has(figure) and len(hit.passage.text.strip()) > 20
        if is_repeated or _IN_PASSING.search(support.reading.before(hit)):
            continue
        is_due = _is_its_unit(support, figure, column) and _counts_what_was_asked(support, hit)
        if is_due and _proves(figure, column, value, precision):
            span = figure.start, figure.end
            yield from [span] if is_about_the_question(support, hit.passage, *span) else []


def _none(support: Support) -> Iterator[tuple[int, int]]:
    """As in "There are no late invoices", with every word of the question."""
    for passage in support.reading.passages[:1]:
        found = NONE_OF.match(passage.text)
        if found and covered(support, passage.text) >= covered(support, support.given.asked):
            start, end = (passage.sentence.start + place for place in found.span("no"))
            yield from [(start, end)] if is_about_the_question(support, passage, start, end) else []


def _is_a_whole(support: Support, statement: Statement, hit: Statement) -> bool:
    """As in "991, out of 1,200" and "991 (83%)"."""
    is_share = statement.figure.unit == PERCENT != hit.figure.unit
    is_of = re.search(r"\bof (?:(?:the|a|our|all|total) )* *$", support.reading.before(statement))
    return statement.passage is hit.passage and bool(is_share or is_of)


def _turns_a_bound(support: Support, figure: Figure) -> bool:
    """As "under $200" does, if the question says "over $200"."""
    asked = {x.hedge for x in support.given.figures if x.is_bound and x.value == figure.value}
    return figure.is_bound and bool(asked) and figure.hedge not in asked


def _counts_what_was_asked(support: Support, hit: Statement) -> bool:
    """It is no answer to "How many orders did customers place?" that there are 991 customers."""
    asked = _COUNTED.findall(support.given.asked)
    nouns = stems_of(" ".join([support.facts.numbers[0].name, *asked]))
    named = re.search(r"(\w+[^s\W]) +$", support.reading.before(hit))
    if named and asked and covered(support, named[1]) & nouns and not named[1].endswith("ed"):
        # "Order 991" is one of them.
        return False
    counted = re.match(r" +((?:[a-z-]+ +){0,2}?[a-z]{2,}[^\Ws]s)\b", support.reading.after(hit))
    if hit.figure.unit or not counted or not COMMON.isdisjoint(counted[1].split()):
        return True
    return stems_of(counted[1].split()[-1]) <= nouns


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
    """One figure may be the name's own, as in "Porto, with 61 shops"."""
    return len(support.starts(Basis.NONE)) > 1


def _name(support: Support) -> Iterator[tuple[int, int]]:
    reading, label = support.reading, words_of(support.facts.labels[0].cells[0] or "")
    start, end = next((each[:2] for each in reading.mentions if each.is_whole), (0, 0))
    is_repeated = f" {' '.join(label)} " in f" {' '.join(words_of(support.given.asked))} "
    if not label or words_of(reading.prose.text[start:end]) != label:
        return
    passage = next(each for each in reversed(reading.passages) if each.sentence.start <= start)
    is_chosen = re.search(r"(?:\b(?:is|was|be)|['’]s|:) +(?:the )?\W*$", reading.prose.text[:start])
    is_singled_out = SINGLES_OUT.search(passage.text) or not covered(support, passage.text)
    if (is_chosen or is_singled_out) and not is_repeated and not _has_rival_figures(support):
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
        is_spare = passage.sentence.start > start and _SPARE.match(passage.text)
        span = (start, end) if is_own else (passage.sentence.end,) * 2
        if not is_spare and not is_about_the_question(support, passage, *span):
            return
    yield start, end


def _yes_or_no(support: Support) -> Iterator[tuple[int, int]]:
    reading, (value,) = support.reading, support.facts.flags[0]
    said = YES_OR_NO.match(reading.prose.text[:200])
    if not said or value is not bool(said["yes"]) or _NOT.search(support.given.asked):
        return
    first, end = reading.passages[0], said.end()
    rest = reading.prose.text[end : first.sentence.end]
    # After "No", the question's words must be denied, and after "Yes" they must not.
    is_denied = bool(_NOT.search(rest))
    if (is_denied and value) or (covered(support, rest) and not is_denied and not value):
        return
    if says_only_what_was_asked(support, _NOT.sub("", rest)):
        yield said.start("word"), end
