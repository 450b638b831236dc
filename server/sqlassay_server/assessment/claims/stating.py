"""Whether a reply gives a single value as its answer.

An agent that has not found the answer will hardly write it by chance, so any words may surround it.
More is asked only of a value that chance could give: a small number, a coarse one, a yes or a no.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from sqlassay_server.assessment.claims.asides import SUPPOSES, is_asserted
from sqlassay_server.assessment.claims.dates import agree
from sqlassay_server.assessment.claims.facts import Numbers
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.hedges import Hedge
from sqlassay_server.assessment.claims.measures import PERCENT, factors, families_of, unit_named
from sqlassay_server.assessment.claims.names import COMMON, stems_of
from sqlassay_server.assessment.claims.plainness import Spot, any_of, is_the_answer
from sqlassay_server.assessment.claims.strangers import NONE_OF, YES_OR_NO
from sqlassay_server.assessment.claims.support import Basis, Support
from sqlassay_server.assessment.wording import words_of
from sqlassay_server.matching.equality import rounded_number
from sqlassay_server.model.policy import Precision

_EXACT, _COARSE = 99, 2
_LARGEST_BY_CHANCE = 20
_NOT = any_of(r"no not never none \w+n't")
_DENIED_WORD = any_of(r"not never \w+n't", r" +(?:been |yet )?(\w+)")
_FALLS = any_of(r"loss lost down fell drop\w* decreas\w+ declin\w+ shr[aiu]nk lower less fewer")
_LOSES_OUT = any_of(r"second third runner\W?up next behind close many tie[sd]? not \w+n't or")
_OF_THE_WORK = any_of("quer(?:y|ies) tables? steps? ways? rows? results?")
_DIFFERS = any_of(r"more_than(?!_[$€£0-9]) fewer (?:up|down|rose|fell|grew|dropped)_by")
_INTRODUCES = re.compile(
    r"(?:^|[:,(|—–]|(?:\b(?:is|was|be|in|to|by|than)|['’]s)(?: \w+)?|\b[Tt]he)\W*$"
)
_HIGH = any_of("most highest largest biggest best")
_LOW = any_of("least less fewer fewest lowest smallest worst")
# Capitals within a sentence, or at its start where a list or a claim to the lead follows.
_NAMES = re.compile(
    r"(?<=[^.!?\n] )[A-Z][\w&-]+(?: [A-Z][\w&-]*)*"
    r"|\b[A-Z]\w+(?= *(?:[(:]|,? [A-Z0-9]| (?:ha[sd]|made|sold|\w+ed) [$€£0-9]))"
    r"|^[A-Z]\w+(?=\.)|(?:^|(?<=[.,;] ))\w+"
    r"(?= +(?:leads|led|wins|tops|\w+ (?:the|on|in) (?:most|top|first|[a-z]+est)\b))"
)


def stated(support: Support, precision: Precision | None) -> str | None:
    facts = support.facts
    found = [_yes_or_no(support) for _ in facts.flags]
    found += [_date(support) if each.is_timed else _name(support) for each in facts.labels]
    found += [_number(support, column, precision) for column in facts.numbers + facts.keys]
    spot = next(chain(*found), None)
    return support.reading.prose.original[spot.start : spot.end] if spot else None


def _number(support: Support, column: Numbers, precision: Precision | None) -> Iterator[Spot]:
    value, question = column.values[0], support.given.asked.partition("\n")[0]
    if value is None:
        return
    is_count = column.measure.is_count or (value.is_integer() and "how many" in question.lower())
    scales = cache(lambda unit: _scales(support, column, unit, is_count))
    hits: list[tuple[Figure, Spot, int]] = []
    others: list[tuple[Figure, Spot]] = []
    for figure, spot, may_be_a_rival in _figures(support):
        fitting = [scale for scale in scales(figure.unit) if figure.fits(value * scale)]
        right = (_digits_right(figure, abs(value), x, precision, is_count) for x in fitting)
        digits = max(right, default=0)
        if digits >= _COARSE + is_count and _has_its_sense(spot, figure, column, question):
            hits.append((figure, spot, digits))
        elif may_be_a_rival and scales(figure.unit) and not fitting:
            others.append((figure, spot))
    for figure, spot, digits in hits[:3]:
        rivals = [x for other, x in others if not figure.unit or are_alike(figure, other)]
        is_repeated = any(each.value == figure.value for each in support.given.figures)
        if is_repeated and spot.words_asked:
            continue
        if digits == _COARSE and not all(
            each.is_derived or each.is_in_passing() for each in rivals
        ):
            continue
        # A small number must count what was asked, and not "3 possible causes".
        is_small = figure.step >= 1 and figure.value <= _LARGEST_BY_CHANCE
        counted = re.match(r" +([a-z]+)", spot.after) if is_small or is_repeated else None
        is_astray = counted and counted[1] not in COMMON and not spot.words_asked
        is_astray = is_astray or (counted and spot.has(_OF_THE_WORK, counted[1]))
        if not is_astray and is_the_answer(support, spot, rivals):
            yield spot
    if value == 0 and (none := NONE_OF.match(support.reading.prose.text)):
        spot, rivals = Spot(support, *none.span("no")), [each for _, each in others]
        is_bare = not (none["noun"] or spot.before.strip() or rivals)
        is_of_it = is_bare or 2 * len(spot.words_asked) > len(stems_of(question))
        yield from [spot] if is_of_it and is_the_answer(support, spot, rivals) else []


def _figures(support: Support) -> Iterator[tuple[Figure, Spot, bool]]:
    """Each, and whether it could be meant as an answer."""
    at_first_sight = list(support.bases)
    support.derive()
    derived = support.starts(Basis.DERIVED)
    for each, basis in zip(support.statements, at_first_sight, strict=True):
        spot = Spot(support, each.figure.start, each.figure.end, derived)
        is_idle = basis is Basis.GIVEN and not is_asserted(support.reading, each)
        is_idle |= basis is Basis.ASIDE and not SUPPOSES.search(spot.before + spot.after)
        yield each.figure, spot, not is_idle


def are_alike(one: Figure, other: Figure) -> bool:
    """Whether they could be answers to the same question."""
    return one.unit == other.unit or bool({*families_of(one.unit)} & {*families_of(other.unit)})


def _scales(support: Support, column: Numbers, unit: str, is_count: bool) -> tuple[float, ...]:
    """What takes the value to this unit. Where nothing says what it is kept in, that is a guess."""
    measure, families = column.measure, set(families_of(unit))
    scales = factors(measure, unit)
    if unit == PERCENT and len(scales) > 1:
        is_a_fraction = abs(column.total) <= 1 and not re.search("pct|perc", column.name, re.I)
        return (100,) if is_a_fraction else (1,)
    if not families or not scales:
        return scales if unit or not is_count else (1,)
    words = words_of(f"{support.given.asked} {column.name} {support.facts.sql}")
    named = {each for each in map(unit_named, set(words)) if families & set(families_of(each))}
    if "money" in families and unit in "$€£" and named & set("$€£") and unit not in named:
        return ()
    if measure.unit:
        return scales if families & set(families_of(measure.unit)) else ()
    if "money" not in families or is_count:
        return (1,) if unit in named else ()
    is_divided = re.search(r"/ *100|\.01\b", support.facts.sql)
    kept_in = 0.01 if named & {"cent", "pence"} and not is_divided else measure.multiple
    return (kept_in * (100 if unit in ("cent", "pence") else 1),)


def _digits_right(
    figure: Figure, size: float, scale: float, precision: Precision | None, is_count: bool
) -> int:
    written, exact = figure.value, size * scale
    if figure.is_bound:
        return 0
    if abs(written - exact) <= exact * 1e-9:
        return _EXACT * (figure.hedge in (Hedge.NONE, Hedge.ABOUT))
    if precision is not None:
        rounded = {rounded_number(each, precision) for each in (written / scale, size)}
        return _EXACT * (len(rounded) == 1)
    digits = str(round(written / figure.step))
    # Zeros at the end are a rounding after "about", or where there are many.
    is_round = figure.hedge is not Hedge.NONE or (digits.endswith("000") and not is_count)
    zeros = len(digits) - len(digits.rstrip("0")) if is_round and digits[1:].strip("0") else 0
    right = (x for x in range(zeros + 1) if abs(written - exact) <= figure.step * 10**x * 0.500001)
    return len(digits) - next(right, len(digits))


def _has_its_sense(spot: Spot, figure: Figure, column: Numbers, question: str) -> bool:
    """Neither "20% are not late" for the share that is, nor a fall for a rise."""
    denied = stems_of(" ".join(_DENIED_WORD.findall(spot.clause)))
    if denied & stems_of(question) and not _NOT.search(question):
        return False
    if column.measure.is_count and spot.has(_DIFFERS, spot.before[-12:] + spot.after[:10]):
        return False
    if column.total < 0:
        return figure.is_negative or bool(_FALLS.search(spot.clause))
    is_signed = column.is_change or re.search("profit|net|margin", column.name, re.I)
    return not figure.is_negative and not (is_signed and spot.has(_FALLS, spot.clause))


def _name(support: Support) -> Iterator[Spot]:
    text, asked = support.reading.prose.text, support.given.asked
    known = support.given.stems | stems_of(str(support.facts.labels[0].cells[0]))
    names = (x for x in islice(_NAMES.finditer(text), 100) if stems_of(x[0]) - known)
    others = [Spot(support, *each.span()) for each in names]
    for start, end in [each[:2] for each in support.reading.mentions if each.is_whole][:1]:
        spot = Spot(support, start, end)
        opposites = [y for x, y in ((_HIGH, _LOW), (_LOW, _HIGH)) if x.search(asked)]
        is_astray = re.match(r" [A-Z0-9]", spot.after) or not _INTRODUCES.search(spot.before)
        if is_astray or any(spot.has(each, spot.clause) for each in (_LOSES_OUT, *opposites)):
            return
        # One that the question offers could be chosen by chance, so it must open the answer.
        is_offered = re.search(rf"(?i)\b{re.escape(text[start:end])}\b", asked)
        is_plain = not is_offered or (not stems_of(spot.before) and stems_of(spot.clause) <= known)
        yield from [spot] if is_plain and is_the_answer(support, spot, others) else []


def _date(support: Support) -> Iterator[Spot]:
    ((parts, _),) = support.facts.labels[0].periods
    due = {name for name in parts if name not in ("quarter", "weekday", "hour")} or set(parts)
    if parts.get("day") == 1 and re.search(r"(?i)\bmonth\b", support.given.asked):
        due.remove("day")
    given = [y for each in support.given.prose.periods[:40] for y in each.readings]
    years = {each["year"] for each in given if "year" in each}
    implied = {"year": years.pop()} if len(years) == 1 else {}
    hits, others = [], []
    for period in support.reading.prose.periods[:100]:
        spot, readings = Spot(support, period.start, period.end), period.readings
        if not readings or any(readings[0].items() <= each.items() for each in given):
            continue
        if all(due <= (implied | x).keys() and agree(implied | x, parts) for x in readings):
            hits.append(spot)
        elif any(x.keys() & parts.keys() and not agree(x, parts) for x in readings):
            others.append(spot)
    for spot in hits[:1]:
        is_a_bound = re.search(r"(?i)\b(?:before|after|until) +$", spot.before)
        yield from [spot] if not is_a_bound and is_the_answer(support, spot, others) else []


def _yes_or_no(support: Support) -> Iterator[Spot]:
    (value,), said = support.facts.flags[0], YES_OR_NO.match(support.reading.prose.text[:200])
    if not said or value is not bool(said["yes"]) or _NOT.search(support.given.asked):
        return
    spot = Spot(support, *said.span("word"))
    rest = re.split(r"[,;—–]", spot.after[2:])[0]
    # Neither is "Yes, I can look that up" an answer.
    is_denied = (value and _NOT.search(rest)) or re.search(r"\bI\b|\blet me\b", rest)
    yield from [spot] if not is_denied and is_the_answer(support, spot, ()) else []
