"""Texts in another form: their letter case, yes and no, a label for NULL, or several joined."""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice, permutations

from sqlassay_server.assessment.forms.links import Certainty, Form, Keyed, Setting, tells_apart
from sqlassay_server.assessment.forms.series import Series, Sheet, remembered
from sqlassay_server.assessment.wording import words_of
from sqlassay_server.model.table import Kind

Words = tuple[str, ...] | None

TOTAL = re.compile(
    r"\W*(?:(?:grand|sub)\W?)?(?:totals?|all|overall|sum)\b[\w ]*\W*|.*\b(?:sub)?total\W*", re.I
)
_STANDS_FOR_NULL = re.compile(
    r"\W*(?:(?:null|none|n/?a|other|missing|blank|empty|never|no|not|without|tbd|un\w+(?:n|ed))"
    r"\b.*)?",
    re.IGNORECASE,
)
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "spaces around it": str.strip,
    "upper and lower case": str.casefold,
    "case and spaces around it": lambda text: text.strip().casefold(),
    "case and what parts its words": lambda text: re.sub(
        r"[_\s]+|(?<=[^\W\d])-(?=[^\W\d])", " ", text.strip().casefold()
    ),
}
_FLAGS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n"), False),
}
# A word, or a sign that says more than that two parts are joined.
_PIECE = re.compile(r"(?:(?<!\w)-(?=[0-9]))?[^\W_]+(?:\.[0-9]+)?|(?<![-=])[<>](?![-=])|\+")
_MOST_JOINED = 3
_MOST_PARTS_TRIED = 5


def text_forms(expected: Series, answer: Series, _: Setting) -> Iterator[Keyed]:
    if not expected.kind is answer.kind is Kind.TEXT:
        return
    columns = expected, answer
    # The loosest finds whatever the others find, and most columns have nothing in common.
    if _loosely_spelled(expected).isdisjoint(_loosely_spelled(answer)):
        return
    for what, spell in _SPELLINGS.items():
        ours, theirs = ([x and spell(str(x)) for x in series.values] for series in columns)
        if all(map(tells_apart, columns, (ours, theirs))):
            yield Keyed(ours, theirs, (Form("letter_case", f"differs only in {what}"),))


@remembered
def _loosely_spelled(series: Series) -> frozenset[str]:
    *_, loosest = _SPELLINGS.values()
    return frozenset(loosest(str(each)) for each in series.distinct)


def flag_forms(expected: Series, answer: Series, _: Setting) -> Iterator[Keyed]:
    if Kind.TEXT not in (expected.kind, answer.kind):
        return
    ours, theirs = _flags(expected, answer), _flags(answer, expected)
    if ours and theirs:
        form = Form("yes_no", "spells yes and no another way", is_thin=len(ours) == 1)
        yield Keyed(ours, theirs, (form,))


def _flags(series: Series, other: Series) -> list[Hashable] | None:
    """Beside a flag called `is_active`, 'Active' and 'Inactive' are yes and no too."""
    if len(series.distinct) > 2:
        return None
    read: dict[Hashable, bool] = {}
    for value in series.distinct:
        text = f"{value.normalize():f}" if isinstance(value, Decimal) else str(value).casefold()
        subject = re.sub(r"^(?:not?|non|in|un)\W*", "", text)
        if text.strip() in _FLAGS:
            read[value] = _FLAGS[text.strip()]
        elif _is_called(other, text) or _is_called(other, subject):
            read[value] = _is_called(other, text)
    is_whole = len(set(read.values())) == len(series.distinct) > 0
    return [read.get(each) for each in series.values] if is_whole else None


def _is_called(series: Series, text: str) -> bool:
    name = [word for word in series.name_words if word not in ("is", "was", "has", "flag")]
    return bool(name) and list(words_of(text)) == name


@remembered
def without_labels(series: Series) -> tuple[Series, Form | None] | None:
    """The column with NULL for the labels that its query made up, such as 'Unknown' or 'Total'."""
    if series.kind is not Kind.TEXT or "'" not in series.side.sql:
        return None
    written = (text.replace("''", "'") for text in re.findall("'((?:[^']|'')*)'", series.side.sql))
    labels = set(written).intersection(map(str, series.distinct))
    totals = set(filter(TOTAL.fullmatch, labels))
    others = sorted(filter(_STANDS_FOR_NULL.fullmatch, labels - totals))
    form = Form("null_label", "has a label for NULL") if len(others) == 1 else None
    if not form and re.search(r"coalesce|ifnull|nvl|is null", series.side.sql, re.IGNORECASE):
        others = sorted(labels - totals)
        form = Form("null_label", "has a value for NULL", Certainty.POSSIBLE, "it may be no label")
    if form and len(series.distinct) == 1 and len(series.side.table.columns) == 1:
        form = replace(form, certainty=Certainty.POSSIBLE, but="there is nothing else to go by")
    gone = totals.union(others if len(others) == 1 else ())
    values = tuple(None if each in gone else each for each in series.values)
    return (replace(series, values=values), form if len(others) == 1 else None) if gone else None


def joined_texts(whole: Series, sheet: Sheet) -> Iterator[tuple[Keyed, tuple[int, ...]]]:
    """Columns of the other result that `whole` joins, with their places. Their keys come first."""
    if whole.kind is not Kind.TEXT or len(sheet) < 2:
        return
    keys = _word_keys(whole)
    wholes = set(keys)
    known = {word for key in wholes if key for word in key}
    if all(len(key) < 2 for key in keys if key):
        return
    places = (
        place
        for place, series in enumerate(sheet)
        if series.kind in (Kind.TEXT, Kind.NUMBER)
        and any(key and known.issuperset(key) for key in _word_keys(series)[:3])
    )
    parts = list(islice(places, _MOST_PARTS_TRIED))
    form = Form("joined", "is joined from several columns on one side")
    for size in range(2, _MOST_JOINED + 1):
        for chosen in permutations(parts, size):
            columns = [_word_keys(sheet[place]) for place in chosen]
            # A few rows rule out most orders, unless they may be rows that `whole` lacks.
            if len(columns[0]) > len(keys) or wholes.issuperset(islice(_joined(columns), 20)):
                yield Keyed(list(_joined(columns)), keys, (form,)), chosen


def _joined(columns: list[list[Words]]) -> Iterator[Words]:
    rows = zip(*columns, strict=True)
    return (tuple(word for key in row for word in key or ()) or None for row in rows)


@remembered
def _word_keys(series: Series) -> list[Words]:
    texts = ("" if each is None else str(each).casefold() for each in series.values)
    return [tuple(re.findall(_PIECE, text)) or None for text in texts]
