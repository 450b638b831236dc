"""Expected columns that an answer may leave out, since the question does not ask for them."""

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty, Form
from sqlassay_server.assessment.forms.pairing import Pairing
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.forms.series import Series
from sqlassay_server.assessment.forms.units import SHARES
from sqlassay_server.assessment.wording import code, words_of
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.query.lineage import Term
from sqlassay_server.sql.query.outline import Outline

_NAMES = ("name", "title", "label", "description", "email", "sku")
_RATES = (*SHARES, "average", "avg", "mean", "margin")
_VAGUE = frozenset({"n", "num", "number", "of", "cnt", "count", "total", "sum", "avg", "in"})


def missing_column_form(series: Series, pairing: Pairing, question: Question) -> Form | None:
    """None where the answer may hold something else in its place."""
    name, kept = code(series.name), pairing.kept
    outline, term = series.side.outline, series.term
    if not (kept and outline and term):
        return None
    twins = (x for x in kept if x.term and (x.term.key, x.term.fields) == (term.key, term.fields))
    if not pairing.spare and any(each.values == series.values for each in twins):
        return Form("helper_column", f"the same but for {name}, which is expected twice")
    if series.name_words and any(each.name_words == series.name_words for each in pairing.spare):
        return None
    is_ranking = _ranks(series, outline) and not any(each.is_measure for each in kept)
    if not (question.asks_for_several_things or question.asks_for_a_figure):
        is_contested = any(_may_stand_for(each, series) for each in pairing.spare)
        if is_ranking and not is_contested and _asks_only_which(series, kept, question):
            detail = f"the same top rows, without the {name} that ranks them"
            return Form("top_row", detail, is_thin=True)
        if (not question.words or question.mentions(*_RATES)) and _is_ingredient(
            term, kept, outline
        ):
            return Form("helper_column", f"the same but for {name}, which only goes into a rate")
    if series.is_id and not question.asks_for_ids and _is_named(series, kept):
        return Form("name_for_id", f"the same rows by name, without {name}")
    if pairing.spare:
        return None
    # A question also names the columns that it filters or ranks by.
    is_tested = any(each.key == term.key for each in outline.tested)
    is_listed = is_named_in(question, series) and any(map(question.lists, _subject_words(series)))
    if is_listed and not (is_ranking or is_tested):
        return Form(
            "missing_column", f"{name} is missing", Certainty.REFUSED, "the question asks for it"
        )
    return Form("missing_column", f"{name} is missing", Certainty.UNCLEAR)


def is_named_in(question: Question, series: Series) -> bool:
    return bool(words := _subject_words(series)) and all(map(question.mentions, words))


def _subject_words(series: Series) -> set[str]:
    field = series.term.as_field if series.term else None
    return set(series.name_words or words_of(field.column if field else "")) - _VAGUE


def _may_stand_for(spare: Series, missing: Series) -> bool:
    is_figure = spare.kind is Kind.NUMBER and not spare.is_id
    return missing.kind is Kind.NUMBER and not missing.is_id and is_figure


def _ranks(series: Series, outline: Outline) -> bool:
    """Whether it is the figure by which the query chooses its top rows."""
    keys = [outline.lineage.term(each.this) for each in outline.deciding_order[:1]]
    # As in `WHERE n = (SELECT max(n) ...)`.
    keys += [c.left for c in outline.conditions if c.operator == "=" and _is_extreme(c.right[0])]
    is_figure = series.kind in (Kind.NUMBER, Kind.INTERVAL, Kind.INSTANT) and not series.is_id
    parts = _parts(series.term, outline) if series.term and is_figure else set()
    return any(key.key in parts for key in keys)


def _is_extreme(term: Term) -> bool:
    return term.has(exp.Max, exp.Min) or bool(term.node.find(exp.Max, exp.Min))


def _asks_only_which(figure: Series, kept: list[Series], question: Question) -> bool:
    """As "the top customers by revenue" does, and "the highest price of a product" does not."""
    if not question.words or question.asks_which:
        return True
    if figure.kind is Kind.INSTANT and question.mentions("when", "date", "time", "day"):
        return False
    tables = {field.table for each in kept if each.term for field in each.term.fields}
    subjects = {word for each in kept for word in _subject_words(each)}
    subjects |= {word for table in tables for word in words_of(table)}
    fields = figure.term.fields if figure.term else ()
    named = _subject_words(figure) | {word for each in fields for word in words_of(each.column)}
    return question.mentions(*subjects) and question.only_ranks_by(named - subjects - _VAGUE)


def _is_ingredient(term: Term, kept: list[Series], outline: Outline) -> bool:
    """Such as the two counts of a rate."""
    rates = (each.term for each in kept if each.term and each.term.has(exp.Div))
    return term.is_of_many_rows and any(term.key in _parts(each, outline) for each in rates)


def _parts(term: Term, outline: Outline) -> set[str]:
    """The keys of all that a term is made of, also in the CTEs that it reads."""
    found, waiting = set(), [term]
    while waiting:
        for part in map(outline.lineage.term, waiting.pop().node.walk()):
            if part.key not in found:
                found.add(part.key)
                waiting.append(part)
    return found


def _is_named(key: Series, kept: list[Series]) -> bool:
    """Whether names from the id's own table tell the rows apart as it does."""
    if not (key.term and key.side.outline):
        return False
    joins = (each for each in key.side.outline.joins if key.term.as_field in each[:2])
    tables = {x.table for x in key.term.fields} | {
        x.table for j in joins for x in (j.left, j.right)
    }
    names = [
        each.values
        for each in kept
        if each.term and any(f.table in tables and is_a_name(f.column) for f in each.term.fields)
    ]
    return bool(names) and len(set(zip(*names, strict=True))) == len(key.distinct)


def is_a_name(column: str) -> bool:
    return any(word in column.lower() for word in _NAMES)
