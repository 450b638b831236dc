"""The checks of one expected query that ran."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from sqlassay_server.assessment.audit import sorting
from sqlassay_server.assessment.audit.coherence import incoherence
from sqlassay_server.assessment.audit.coverage import tables_used
from sqlassay_server.assessment.audit.unsteady_parts import unsteady_parts
from sqlassay_server.assessment.cut_ties import TIE_AT_LIMIT, first_cut_tie
from sqlassay_server.assessment.emptiness import unmet_condition
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.ranking import MOST_ROWS, Ranking, rank, rankings_at_limits
from sqlassay_server.assessment.wording import code, sentence
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table
from sqlassay_server.sql.query.outline import outline_of

SLOW_SECONDS = 5.0


@dataclass(frozen=True)
class _Audited:
    question: str
    sql: str
    table: Table
    policy: Policy
    probe: Probe

    @cached_property
    def rankings(self) -> list[Ranking]:
        return list(rankings_at_limits(self.sql, self.table, self.probe))


def audit_query(
    question: str, sql: str, table: Table, policy: Policy, probe: Probe
) -> list[Finding]:
    audited = _Audited(question, sql, table, policy, probe)
    found = ((kind, check(audited), remedy) for kind, check, remedy in CHECKS)
    return [Finding(kind, f"{sentence(what)} {remedy}") for kind, what, remedy in found if what]


def _empty(audited: _Audited) -> str | None:
    if audited.table.data.num_rows or audited.table.truncated or audited.policy.expects_empty:
        return None
    unmet = unmet_condition(audited.sql, audited.probe)
    return "the query returns no rows" + (f", and {unmet.text}" if unmet else "")


def _too_large(audited: _Audited) -> str | None:
    if not audited.table.is_cut:
        return None
    rows = count(audited.table.row_count, "row")
    return f"the result is past the size limit, where reading stopped at {rows}"


def _slow(audited: _Audited) -> str | None:
    seconds = audited.table.seconds
    return f"the query took {seconds:.1f} s" if seconds >= SLOW_SECONDS else None


def _clock(audited: _Audited) -> str | None:
    probe, queries = audited.probe, {"": audited.probe.pinned(audited.sql)}
    for name in tables_used(audited.sql, probe):
        if inner := probe.view_query(name):
            queries[f" in the view {code(name)}"] = inner
    for place, sql in queries.items():
        if part := _first(unsteady_parts(sql, probe.dialect)):
            return f"{part}{place}, so the result may change while the data does not"
    return None


def _tie_at_limit(audited: _Audited) -> str | None:
    return first_cut_tie("the query", audited.sql, audited.table, audited.probe)


def _null_first(audited: _Audited) -> str | None:
    return _first(map(sorting.null_first, audited.rankings))


def _numbers_as_text(audited: _Audited) -> str | None:
    for ranking in filter(sorting.sorts_numbers_as_text, audited.rankings):
        found = sorting.numbers_as_text(ranking)
        if not found and not ranking.is_complete:
            # As text, '100' may come long after '99'.
            longer = rank(ranking.tree, ranking.result, audited.probe, MOST_ROWS)
            found = sorting.numbers_as_text(longer) if longer else None
        if found:
            return found
    return None


def _incoherent(audited: _Audited) -> str | None:
    outline = outline_of(audited.sql, audited.probe.schema_index)
    return incoherence(audited.question, outline, audited.table) if outline else None


def _first(clauses: Iterable[str | None]) -> str | None:
    return next(filter(None, clauses), None)


# Each kind of finding, its check and its remedy.
CHECKS: tuple[tuple[str, Callable[[_Audited], str | None], str], ...] = (
    ("empty", _empty, "Correct it, or set `expects_empty` if no rows is the answer."),
    ("too_large", _too_large, "Ask for an aggregate or for fewer rows."),
    ("incoherent", _incoherent, "Check that the two belong together."),
    ("clock", _clock, "Put a fixed value in its place."),
    (TIE_AT_LIMIT, _tie_at_limit, "Settle the order in the question and in ORDER BY."),
    ("null_first", _null_first, "Filter out NULLs, or say where they sort."),
    ("numbers_as_text", _numbers_as_text, "Sort by the key as a number."),
    ("slow", _slow, "Every run waits for it, so narrow it or add an index."),
)
