"""Signs that a query answers another question than the one asked. They know only English."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from sqlassay_server.assessment.wording import code, listed
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.model.table import Kind, Table
from sqlassay_server.sql.query.outline import Outline
from sqlassay_server.sql.query.row_limits import sort_keys_of

_NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_ASKS_FOR_COUNT = re.compile(
    r"(?:how many|count the|(?:what is|what's|find|give|return|show)(?: me)? the (?:total )?"
    r"(?:number|count) of)\b"
)
_ASKS_FOR_MORE = re.compile(r"\b(?:each|per|every|by|respectively|list|name|which|what)\b|[?.] \w")
_ASKS_FOR_NAMES = re.compile(r"(?:list|what are|show|give|find)(?: me)?(?: all)? the names of\b")
_ASKS_FOR_AVERAGE = re.compile(r"(?:what is|what's|find|give|return|show)(?: me)? the average\b")
_AVERAGES = re.compile(r"avg|average|mean|median|/|rate|per_")
_TOP = re.compile(rf"\btop ([0-9]{{1,4}}|{'|'.join(_NUMBER_WORDS)})\b(?! ?(?:%|percent|\.[0-9]))")
_DIRECTION = re.compile(r"\b(a|de)scending\b")
_YEAR = re.compile(r"(?<![0-9.,])(?:19|20)[0-9]{2}(?![0-9])")
_COUNT_NAME = re.compile(r"count(?!r|y)|cnt|num|total|qty|quantity|units|stock|^n$", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?:^|_)(?i:id)$|[a-z]I[dD]$")


@dataclass(frozen=True, slots=True)
class _Case:
    # In lower case.
    question: str
    outline: Outline
    table: Table

    @property
    def sql(self) -> str:
        tree = self.outline.lineage.tree
        return tree.quote(tree.root).lower()

    @property
    def only_column(self) -> exp.Expr | None:
        """What it selects, if that is one thing."""
        selected = self.outline.selected
        return selected[0].node if len(selected) == 1 else None


def incoherence(question: str, outline: Outline, table: Table) -> str | None:
    case = _Case(" ".join(question.lower().split()), outline, table)
    return next(filter(None, (sign(case) for sign in _SIGNS)), None)


def _list_for_count(case: _Case) -> str | None:
    asked = _ASKS_FOR_COUNT.match(case.question)
    rows = case.table.data.num_rows
    if not asked or not rows:
        return None
    asks_for_more = _ASKS_FOR_MORE.search(case.question, asked.end())
    may_count = any(_may_count(case.table, place) for place in _places(case.table))
    if (may_count and (asks_for_more or not _lists_records(case))) or (rows == 1 and asks_for_more):
        return None
    names = listed(code(column.name) for column in case.table.columns)
    size = ("over " if case.table.is_cut else "") + count(case.table.row_count, "row")
    return f"the question asks how many, but the query returns {size} of {names} and no count"


def _lists_records(case: _Case) -> bool:
    """Several stored rows with their ids, whose other numbers are not named like counts."""
    names = [column.name for column in case.table.columns]
    return (
        case.table.data.num_rows > 1
        and all(isinstance(each.node, exp.Column) for each in case.outline.selected)
        and any(map(_IDENTIFIER.search, names))
        and not any(_COUNT_NAME.search(name) for name in names)
        and "group" not in case.sql
    )


def _places(table: Table) -> range:
    return range(len(table.columns))


def _may_count(table: Table, place: int) -> bool:
    column = table.columns[place]
    if column.kind is Kind.TEXT:
        texts = table.data.column(place)[:20].to_pylist()
        return all(
            text is None or re.match(r"\s*[-+]?[0-9][0-9.,]*( |%|$)", text) for text in texts
        )
    if column.kind is Kind.NUMBER:
        return table.data.num_rows == 1 or not _IDENTIFIER.search(column.name)
    return column.kind is not Kind.INSTANT


def _count_for_list(case: _Case) -> str | None:
    if isinstance(case.only_column, exp.Count) and _ASKS_FOR_NAMES.match(case.question):
        return "the question asks for names, but the query returns only a count"
    return None


def _no_average(case: _Case) -> str | None:
    if not _ASKS_FOR_AVERAGE.match(case.question) or _AVERAGES.search(case.sql):
        return None
    if isinstance(case.only_column, exp.Sum | exp.Count | exp.Min | exp.Max):
        selected = code(case.outline.lineage.tree.quote(case.only_column))
        return f"the question asks for an average, but the query returns {selected}"
    return None


def _other_top(case: _Case) -> str | None:
    tops, limit = _TOP.findall(case.question), case.outline.row_limit
    if len(tops) != 1 or not limit or limit.size in (None, 1) or limit.offset:
        return None
    asked = _NUMBER_WORDS.index(tops[0]) + 2 if tops[0] in _NUMBER_WORDS else int(tops[0])
    said = {str(limit.size), *(w for n, w in enumerate(_NUMBER_WORDS, 2) if n == limit.size)}
    if said & set(re.findall(r"\w+", case.question)) or re.search(rf"\b{asked}\b", case.sql):
        return None
    cut = code(case.outline.lineage.tree.quote(limit.span))
    return f"the question asks for the top {asked}, but the query has {cut}"


def _other_direction(case: _Case) -> str | None:
    directions, tree = _DIRECTION.findall(case.question), case.outline.lineage.tree
    keys = sort_keys_of(tree.root)
    if len(directions) != 1 or len(keys) != 1 or not isinstance(keys[0].this, exp.Column):
        return None
    # Descending by age is ascending by date of birth, so the question must name the key.
    key = re.escape(keys[0].this.name.lower().replace("_", " "))
    names_key = re.search(rf"scending (?:order )?(?:of|by) (?:the |their )?{key}\b", case.question)
    if not names_key or bool(keys[0].args.get("desc")) == (directions[0] == "de"):
        return None
    quote = code(tree.quote(keys[0]))
    return f"the question asks for {directions[0]}scending order, but the query sorts by {quote}"


def _other_year(case: _Case) -> str | None:
    asked, used = (set(map(int, _YEAR.findall(text))) for text in (case.question, case.sql))
    if len(asked) != 1 or len(used) != 1 or not re.search(r"\bin (?:19|20)\d\d\b", case.question):
        return None
    (year,), (other,) = asked, used
    # A fiscal year or a season may go by the number next to it.
    if abs(year - other) <= 1 or f"{year % 100:02}" in case.sql.replace(str(other), ""):
        return None
    return f"the question names {year}, but the query has {other} and not {year}"


_SIGNS: tuple[Callable[[_Case], str | None], ...] = (
    _list_for_count,
    _count_for_list,
    _no_average,
    _other_top,
    _other_direction,
    _other_year,
)
