"""How far from the truth a figure may be, given its digits and a word such as "about"."""

import re
from enum import Enum, auto

USUAL_SLACK = 0.1

Span = tuple[float, float]


class Hedge(Enum):
    NONE = auto()
    ABOUT = auto()
    JUST_UNDER = auto()
    JUST_OVER = auto()
    UNDER = auto()
    OVER = auto()


_HEDGES = {
    Hedge.JUST_UNDER: r"(?:just|slightly|a (?:little|bit|touch|shade|hair)) (?:under|below|less"
    r" than|fewer than|shy of|short of)|nearly|almost|approaching|knapp|fast|près de|presque|casi",
    Hedge.JUST_OVER: r"(?:just|slightly|a (?:little|bit|touch|shade|hair)) (?:over|above|more than"
    r"|past|north of)",
    Hedge.ABOUT: r"about|around|roughly|approx\w*\.?|circa|ca\.|some|close to|near|~|≈|ballpark of"
    r"|order of|essentially|basically|virtually|rund|etwa|ungefähr|environ|unos|unas|cerca de"
    r"|aprox\w*|ongeveer",
    Hedge.UNDER: r"under|below|(?:less|fewer|lower|no more|not more) than|at most|within"
    r"|(?<!add )(?<!adds )(?<!ded )(?<!ing )(?<!sum )(?<!sums )(?<!went )up to|[<≤]=?|unter"
    r"|moins de|menos de",
    Hedge.OVER: r"over|above|(?:more|greater|higher) than|at least|exceed\w*|upwards of|north of"
    r"|topp(?:ed|ing)|broke|breaks?|cross(?:ed|es|ing)?|(?:sur)?pass(?:ed|es|ing)|cleared"
    r"|[>≥]=?|über|mehr als|plus de|más de",
}
_HEDGE = re.compile(
    r"(?<!\w)(?:{}) *$".format("|".join(f"(?P<{k.name}>{v})" for k, v in _HEDGES.items())), re.I
)
_HEDGE_AFTER = re.compile(r"(?P<OVER>\+| or more)|(?P<ABOUT>-?ish\b| or so\b)|(?P<UNDER> or less)")


def hedge_before(text: str, start: int) -> Hedge:
    first = max(0, start - 24)
    # Most figures of a long reply open a table's cell.
    found = None if text[first:start].rstrip().endswith("|") else _HEDGE.search(text, first, start)
    return Hedge[found.lastgroup] if found and found.lastgroup else Hedge.NONE


def hedge_after(text: str, end: int) -> Hedge | None:
    found = _HEDGE_AFTER.match(text, end)
    return Hedge[found.lastgroup] if found and found.lastgroup else None


def span_of(value: float, step: float, hedge: Hedge) -> Span:
    digits = str(round(value / step))
    significant = digits.rstrip("0")
    zeros = len(digits) - len(significant) if value else 0
    noise = value * 1e-9
    if hedge is Hedge.NONE:
        slack = step / 2
        # "$116,000" is rounded, but "1,000 orders" for 991 is too bold.
        if zeros >= 2 and step >= 1 and value >= 1000:
            most = 0.03 if value >= 10_000 else 0.01
            rounding = min(step * 10**zeros / 2, value * (most if significant[1:] else 0.005))
            slack = max(slack, rounding)
        elif zeros and len(significant) >= 3 and step >= 1:
            slack *= 10
        # With three digits or more, it does no harm to cut the rest off.
        above = max(slack, step * 0.999 - 2 * noise) if len(digits) >= 3 else slack
        return value - slack - noise, value + above + noise
    # "250" may be rounded to fifties, and "45" to fives.
    place = step * 10**zeros * (2.5 if significant.endswith("5") and len(significant) < 3 else 1)
    low, high = hedged(value, max(step / 2, min(place, value * USUAL_SLACK)) + noise, hedge)
    # "Up to $363.3k" is true of what rounds to it.
    rounding = step / 2 if len(significant) >= 3 and step != 1 else 0
    return min(low, value - rounding), max(high, value + rounding)


def hedged(value: float, slack: float, hedge: Hedge) -> Span:
    noise, one_sided = value * 1e-9, max(slack, min(1.5 * slack, 0.15 * value))
    return {
        Hedge.JUST_UNDER: (value - one_sided, value + noise),
        Hedge.JUST_OVER: (value - noise, value + one_sided),
        Hedge.UNDER: (value / 2, value + noise),
        Hedge.OVER: (value - noise, value * 2),
    }.get(hedge, (value - slack, value + slack))
