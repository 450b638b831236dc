"""Expected columns that an answer may leave out, since the question does not ask for them."""

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty, Form
from sqlassay_server.assessment.forms.pairing import Pairing
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.forms.series import Series, words_of
from sqlassay_server.assessment.wording import code
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.query.lineage import Term
from sqlassay_server.sql.query.outline import Outline

_VAGUE = frozenset({"n", "num", "number", "of", "cnt", "count", "total", "sum", "avg", "in"})


def missing_column_form(series: Series, pairing: Pairing, question: Question) -> Form | None:
    """None where the answer may hold something else in its place."""
    name, kept = code(series.name), pairing.kept
    outline, term = series.side.outline, series.term
    if not (kept and outline and term):
        return None
    if any(
        each.term and each.term.key == term.key and each.values == series.values for each in kept
    ):
        return Form("helper_column", f"the same but for {name}, which is expected twice")
    is_contested = any(_may_stand_for(each, series) for each in pairing.spare)
    is_one_thing = not question.asks_for_several_things
    if _ranks(series, outline) and not any(each.is_measure for each in kept):
        is_asked = question.asks_for_a_figure or not (is_one_thing and _asks_which(kept, question))
        if not (is_asked or is_contested):
            detail = f"the same top rows, without the {name} that ranks them"
            return Form("top_row", detail, is_thin=True)
    if is_one_thing and not question.asks_for_a_figure and _is_ingredient(term, kept, outline):
        return Form(
            "helper_column", f"the same but for {name}, which only goes into another column"
        )
    asks_for_id = question.mentions("id", "code", "key", "number", "identifier")
    if series.is_id and not asks_for_id and _is_named(series, kept):
        return Form("name_for_id", f"the same rows by name, without {name}")
    if pairing.spare:
        return None
    detail = f"{name} is missing"
    if is_named_in(question, series) and not is_one_thing:
        return Form("missing_column", detail, Certainty.REFUSED, "the question asks for it")
    return Form("missing_column", detail, Certainty.UNCLEAR)


def is_named_in(question: Question, series: Series) -> bool:
    field = series.term.as_field if series.term else None
    words = set(series.name_words or words_of(field.column if field else "")) - _VAGUE
    return bool(words) and all(map(question.mentions, words))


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


def _asks_which(kept: list[Series], question: Question) -> bool:
    if not question.words or question.asks_which:
        return True
    tables = {field.table for each in kept if each.term for field in each.term.fields}
    subjects = [word for each in kept for word in each.name_words]
    subjects += [word for table in tables for word in words_of(table)]
    # "What is the highest price of a product?" asks for the price.
    return not question.asks_for_an_extreme and question.mentions(*subjects)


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
    tables = {field.table for field in key.term.fields} if key.term else set()
    outline = key.side.outline
    for left, right, _ in outline.joins if outline and key.term else ():
        tables |= (
            {left.table, right.table} if key.term and key.term.as_field in (left, right) else set()
        )
    names = [
        each.values
        for each in kept
        if each.term and any(f.table in tables and is_a_name(f.column) for f in each.term.fields)
    ]
    return bool(names) and len(set(zip(*names, strict=True))) == len(key.distinct)


def is_a_name(column: str) -> bool:
    return any(word in column.lower() for word in ("name", "title", "label", "description"))
