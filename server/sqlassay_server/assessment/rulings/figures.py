"""Proves a miss wrong: the same keys, and figures that no form explains."""

import re

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty
from sqlassay_server.assessment.forms.missing_columns import is_named_in
from sqlassay_server.assessment.forms.numbers import numbers_of
from sqlassay_server.assessment.forms.pairing import Pairing
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.forms.reading import Reader
from sqlassay_server.assessment.forms.series import Series, title
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.query.row_limits import RANKS


def differing_figures(reader: Reader) -> str | None:
    """The evidence, for results that have no reading. None if some column may be a form of one."""
    pairings = (each.pairing for each in reader.layouts if any(map(numbers_of, each.pairing.spare)))
    keyed = [x for x in pairings if any(map(numbers_of, x.missing)) and _has_keys(x)]
    # Where one pairing leaves only figures, another may still leave a key.
    fewest = min((len(each.missing) for each in keyed), default=0)
    best = (each for each in keyed if len(each.missing) == fewest > 0)
    pairing = next((x for x in best if all(_is_figure(each, x) for each in x.missing)), None)
    if not pairing:
        return None
    # Such as "2h 15m", which may be the very figure.
    if any(may_hide_a_figure(each) for each in pairing.spare):
        return None
    question = reader.setting.question
    numbers = [each for each in pairing.spare if each.kind is not Kind.NULL and numbers_of(each)]
    for figure in pairing.missing:
        rivals = [each for each in numbers if _is_rank(each) == _is_rank(figure)]
        if not rivals:
            continue
        rival = max(rivals, key=lambda each: _likeness(figure, each, pairing))
        agreeing, is_namesake, nearness = _likeness(figure, rival, pairing)
        # The answer may give the parts of a figure in its place, such as the two counts of a rate.
        is_in_parts = len(rivals) > len(pairing.missing) and nearness < 0.5
        if agreeing or is_namesake or (_is_asked(figure, pairing, question) and not is_in_parts):
            return _evidence(figure, rival, pairing)
    return None


def _is_asked(figure: Series, pairing: Pairing, question: Question) -> bool:
    """Beside a figure that is right, or the rows that "which" asks for, another may be left out."""
    if any(each.is_measure for each in pairing.kept):
        return is_named_in(question, figure)
    asks_for_more = question.asks_for_a_figure or question.asks_for_several_things
    return not (pairing.kept and question.asks_which) or asks_for_more


def _is_rank(series: Series) -> bool:
    window = series.term.node if series.term else None
    return isinstance(window, exp.Window) and isinstance(window.this, RANKS)


def _has_keys(pairing: Pairing) -> bool:
    sizes = [len(rows) for rows in pairing.rows]
    forms = (form for link in pairing.links for form in link.keyed.forms)
    if any(form.certainty < Certainty.SURE for form in forms):
        return False
    if sizes == [1, 1]:
        return True
    if all(each.is_measure for each in pairing.kept):
        return False
    is_unique = all(len(set(rows)) == len(rows) for rows in pairing.rows)
    # Rows that the other side lacks prove nothing, but those that both have still do.
    return 2 * min(sizes) >= max(sizes) if is_unique else sizes[0] == sizes[1]


def _is_figure(series: Series, pairing: Pairing) -> bool:
    if series.kind is not Kind.NUMBER or series.is_flag or not series.term:
        return False
    if series.is_measure:
        return True
    # Beside measures, any other number is part of the key. An id may have another that is as good.
    fields = [each.term.as_field for each in pairing.spare if each.term]
    is_like_for_like = not series.is_id or series.term.as_field in fields
    return is_like_for_like and not any(each.is_measure for each in pairing.expected)


def may_hide_a_figure(series: Series) -> bool:
    """Whether it is a text that a query made, with digits that cannot be read as they stand."""
    if series.kind not in (Kind.TEXT, Kind.TIME, Kind.NESTED):
        return False
    # Each of '1.2M' and '350K' is rounded to a place of its own.
    digits = r"[0-9] ?(?:[kKMB]|bn)\b" if numbers_of(series) and len(series.values) > 1 else "[0-9]"
    is_read = numbers_of(series) and len(series.values) == 1
    has_digits = any(re.search(digits, str(each)) for each in series.distinct[:20])
    return has_digits and not is_read and not (series.term and series.term.as_field)


def _likeness(figure: Series, rival: Series, pairing: Pairing) -> tuple[int, bool, float]:
    """In how many rows they agree, whether in name or formula, and how near their sizes are."""
    agreeing = len(pairing.row_pairs) - len(_differing(figure, rival, pairing))
    ours, theirs = (sum(n.sizes) if (n := numbers_of(each)) else 0 for each in (figure, rival))
    is_namesake = bool(figure.name_words) and figure.name_words == rival.name_words
    is_namesake |= bool(figure.term and rival.term and figure.term.key == rival.term.key)
    is_mostly_zero = sum(not each for each in figure.values) >= agreeing
    return (
        agreeing * (not is_mostly_zero),
        is_namesake,
        min(ours, theirs) / (max(ours, theirs) or 1),
    )


def _differing(figure: Series, rival: Series, pairing: Pairing) -> list[tuple[int, int]]:
    ours, theirs = numbers_of(figure), numbers_of(rival)
    if not (ours and theirs):
        return pairing.row_pairs
    reach = 0.5 * 10.0 ** -max(min(ours.places, theirs.places), 1)

    def differ(row: int, other: int) -> bool:
        one, two = ours.values[row], theirs.values[other]
        return one != two if one is None or two is None else abs(float(one - two)) > reach

    return [pair for pair in pairing.row_pairs if differ(*pair)]


def _evidence(figure: Series, rival: Series, pairing: Pairing) -> str:
    rows = _differing(figure, rival, pairing) or pairing.row_pairs
    (row, other), total = rows[0], len(pairing.row_pairs)
    contrast = f"{rival.shown(other)}, expected {figure.shown(row)}"
    keys = ", ".join(each.shown(row) for each in pairing.kept[:3] if not each.is_measure)
    if total == 1 or not keys:
        return f"{title(figure, rival)} is {contrast}"
    where = f"in {len(rows):,} of {total:,} rows"
    return f"{title(figure, rival)} differs {where}: for {keys} it is {contrast}"
