"""Proves a miss wrong: the same keys, and figures that no form explains."""

import re

from sqlassay_server.assessment.forms.links import Certainty
from sqlassay_server.assessment.forms.missing_columns import is_named_in
from sqlassay_server.assessment.forms.numbers import numbers_of
from sqlassay_server.assessment.forms.pairing import Pairing
from sqlassay_server.assessment.forms.reading import Reader
from sqlassay_server.assessment.forms.series import Series, title
from sqlassay_server.model.table import Kind


def differing_figures(reader: Reader) -> str | None:
    """The evidence, for results that have no reading. None if some column may be a form of one."""
    keyed = [each.pairing for each in reader.layouts if _has_keys(each.pairing)]
    # Where one pairing leaves only figures, another may still leave a key.
    fewest = min((len(each.missing) for each in keyed), default=0)
    best = (each for each in keyed if len(each.missing) == fewest > 0)
    pairing = next((x for x in best if all(_is_figure(each, x) for each in x.missing)), None)
    if not pairing:
        return None
    # Such as "2h 15m", which may be the very figure.
    if any(_may_hide_a_figure(each) for each in pairing.spare):
        return None
    rivals = [x for x in pairing.spare if x.kind is not Kind.NULL and numbers_of(x)]
    is_partly_right = any(each.is_measure for each in pairing.kept)
    for figure in pairing.missing:
        rival = max(rivals, key=lambda each: _likeness(figure, each, pairing), default=None)
        if not rival:
            continue
        # Beside a figure that is right, one that the question did not ask for may be left out.
        is_asked = not is_partly_right or is_named_in(reader.setting.question, figure)
        if is_asked or any(_likeness(figure, rival, pairing)[:2]):
            return _evidence(figure, rival, pairing)
    return None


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


def _may_hide_a_figure(series: Series) -> bool:
    if series.kind is Kind.NUMBER or numbers_of(series) or (series.term and series.term.as_field):
        return False
    is_text = series.kind in (Kind.TEXT, Kind.TIME, Kind.NESTED)
    return is_text and any(re.search("[0-9]", str(each)) for each in series.distinct[:20])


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
