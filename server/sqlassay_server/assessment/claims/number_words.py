"""Reads numbers, fractions and multiples that are spelled out, in English."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_DENOMINATORS = {word: parts for parts, word in enumerate(_PARTS.split(), 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
TIMES = {"twice": 2, "doubl": 2, "tripl": 3, "quadr": 4}

_UNIT = "|".join(sorted(_VALUES, key=len, reverse=True))
_SCALE = "|".join(SCALES)
_PART = "|".join(_DENOMINATORS)
# Patterns without groups, to be put into a larger one.
WHOLE = (
    rf"(?:{_UNIT}|(?:(?:half|(?:a )?quarter(?: of)?) )?an?(?= (?:{_SCALE})\b))\b"
    rf"(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and |(?<=thousand), )(?:{_UNIT}|{_SCALE})\b"
    r"| and a half\b){0,12}"
)
FRACTION = rf"(?:(?:a|an|one|two|three|four|five|seven|nine)[ -](?:{_PART})s?|half)\b"
MULTIPLE = r"(?:twice|doubled?|tripled?|quadrupled?)\b"


def whole_number(words: str) -> tuple[float, float]:
    """The value of a match of `WHOLE`, and the size of its last word's place."""
    total = part = 0.0
    place = 1.0
    for word in re.findall("[a-z]+", words.lower().replace("and a half", "plus")):
        if word in _VALUES:
            part, place = part + _VALUES[word], 1
        elif word in _DENOMINATORS:
            part = 1 / _DENOMINATORS[word]
        elif word == "plus":
            part += place / 2
        elif word in SCALES:
            part, place = (part or 1) * SCALES[word], SCALES[word]
            if place >= 1000:
                total, part = total + part, 0
    return total + part, place


def fraction(words: str) -> float:
    """The value of a match of `FRACTION`."""
    *count, part = re.findall("[a-z]+", words.lower())
    return _VALUES.get("".join(count), 1) / _DENOMINATORS[part.removesuffix("s")]
