"""Rows that a LIMIT keeps only because of how NULL or text sorts."""

from decimal import Decimal

from sqlassay_server.assessment.ranking import Ranking
from sqlassay_server.assessment.values import values_of
from sqlassay_server.assessment.wording import code, text_value
from sqlassay_server.matching.equality import is_plain_number
from sqlassay_server.model.table import Kind

# A column of numbers may hold a few placeholders, such as 'n/a'.
_LEAST_SHARE_OF_NUMBERS = 0.8


def null_first(ranking: Ranking) -> str | None:
    if not ranking.keys or "FIRST" in ranking.keys[0].modifiers.upper() or not _drops_rows(ranking):
        return None
    key = ranking.keys[0]
    values = ranking.rows.data.column(key.column)
    is_all_null = values.null_count == len(values) and ranking.is_complete
    if values[0].is_valid or values[ranking.kept.start].is_valid or is_all_null:
        return None
    return f"{_cut(ranking)} keeps a row whose sort key, {code(key.label)}, is NULL"


def sorts_numbers_as_text(ranking: Ranking) -> bool:
    texts = [text for text in _first_key_texts(ranking) if text is not None]
    numbers = sum(is_plain_number(text.strip()) for text in texts)
    return bool(texts) and numbers >= _LEAST_SHARE_OF_NUMBERS * len(texts)


def numbers_as_text(ranking: Ranking) -> str | None:
    """Only where a dropped row would have come before a kept one, as a number."""
    if not sorts_numbers_as_text(ranking):
        return None
    key, texts, end = ranking.keys[0], _first_key_texts(ranking), ranking.kept.stop
    sign = -1 if key.is_descending else 1

    def place(text: str) -> Decimal:
        return sign * Decimal(text) if is_plain_number(text.strip()) else Decimal("Infinity")

    kept = [text for text in texts[ranking.kept.start : end] if text is not None]
    dropped = [text for text in texts[end:] if text is not None]
    if not kept or not dropped:
        return None
    worst, best = max(kept, key=place), min(dropped, key=place)
    if place(best) >= place(worst):
        return None
    what = "numbers as text" if is_plain_number(worst.strip()) else "text among its numbers"
    return (
        f"{code(key.label)} holds {what}, so {_cut(ranking)} keeps "
        f"{text_value(worst)} and drops {text_value(best)}"
    )


def _first_key_texts(ranking: Ranking) -> list[str | None]:
    is_text = ranking.keys and ranking.rows.columns[ranking.keys[0].column].kind is Kind.TEXT
    return values_of(ranking.rows, ranking.keys[0].column) if is_text else []


def _drops_rows(ranking: Ranking) -> bool:
    return len(ranking.ranks) > ranking.kept.stop


def _cut(ranking: Ranking) -> str:
    return code(ranking.cut_text) + (" in a subquery" if ranking.is_subquery else "")
