"""Finds why a query returns nothing: a condition that no row of its table meets."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sqlassay_server.assessment.nearest_values import RANGES, real_values
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.values import values_of
from sqlassay_server.assessment.wording import code
from sqlassay_server.sql.query.conditions import Condition
from sqlassay_server.sql.query.outline import Outline
from sqlassay_server.sql.query.scopes import Field
from sqlassay_server.sql.text.brackets import flat, text_of

_MOST_SUSPECTS = 8
_OPERATORS = ("=", "IN", "LIKE", "ILIKE", *RANGES)
# With one of these, a row that an outer join pads with NULLs may meet the condition.
_TAKES_NULL = frozenset({"COALESCE", "IFNULL", "NVL", "CASE", "IIF", "IF", "NULL"})


@dataclass(frozen=True, slots=True)
class Unmet:
    text: str
    is_join: bool


@dataclass(frozen=True, slots=True)
class _Suspect:
    # What follows FROM in a query for the rows that meet it.
    rows: str
    field: Field
    # The column that it is joined to, or the condition on it.
    test: Field | Condition


def unmet_condition(outline: Outline, probe: Probe, other: Outline | None = None) -> Unmet | None:
    """Takes at most two queries. It passes over the conditions that `other` has too."""
    shared = {_identity(suspect) for suspect in _suspects(other)} if other else set()
    own = {_identity(suspect): suspect for suspect in _suspects(outline)}
    suspects = list(islice((s for key, s in own.items() if key not in shared), _MOST_SUSPECTS))
    if not suspects:
        return None
    whens = " ".join(
        f"WHEN NOT EXISTS (SELECT 1 FROM {suspect.rows}) THEN {place}"
        for place, suspect in enumerate(suspects)
    )
    table = probe.attempt(f"SELECT CASE {whens} END", 1)
    if not table or (place := values_of(table, 0)[0]) is None:
        return None
    unmet = suspects[int(place)]
    field, test = unmet.field, unmet.test
    if isinstance(test, Field):
        return Unmet(f"no {code(str(field))} equals any {code(str(test))}", is_join=True)
    text = f"no row of {code(field.table)} has {code(test.nodes)}"
    is_tidied = len(test.left.terms) == 4 and test.left.terms[0] in ("LOWER", "UPPER", "TRIM")
    real = real_values(field, test, probe) if test.left.as_field or is_tidied else ""
    return Unmet(f"{text} ({real})" if real else text, is_join=False)


def _identity(suspect: _Suspect) -> object:
    test = suspect.test
    if isinstance(test, Field):
        return frozenset((suspect.field, test))
    return suspect.field, test.left.key, test.operator, test.right.key


def _suspects(outline: Outline) -> Iterator[_Suspect]:
    """What every row must meet comes first."""
    alternatives: dict[Field, list[Condition]] = defaultdict(list)
    for condition in filter(_tests_one_column, outline.conditions):
        (field,) = condition.left.fields
        if condition.is_optional:
            alternatives[field].append(condition)
        else:
            yield _Suspect(f"{field.table} WHERE {_unqualified(condition)}", field, condition)
    for left, right, (one, other), is_negated in outline.joins:
        if left.table != right.table and not is_negated:
            rows = f"{left.table} AS l JOIN {right.table} AS r ON l.{one} = r.{other}"
            yield _Suspect(rows, left, right)
    # One spelling that finds nothing is no cause, while another finds rows.
    for field, either in alternatives.items():
        where = " OR ".join(map(_unqualified, either))
        yield _Suspect(f"{field.table} WHERE {where}", field, either[0])


def _unqualified(condition: Condition) -> str:
    *qualifier, _ = flat(condition.left.references[0][1])
    return text_of(condition.nodes, dict.fromkeys(qualifier, ""))


def _tests_one_column(condition: Condition) -> bool:
    left = condition.left
    return (
        condition.is_filter
        and not condition.is_negated
        and condition.operator in _OPERATORS
        and left.is_known
        and len(left.references) == 1
        # Not through an alias, which the table alone doesn't have.
        and any(token is left.references[0][1][-1] for token in flat(condition.nodes))
        and _TAKES_NULL.isdisjoint(left.terms)
        and not condition.is_on_groups
    )
