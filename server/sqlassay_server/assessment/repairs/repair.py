"""Searches for a miss's repair, and lets what it proves outrank the hint's guess."""

import time
from dataclasses import replace

from sqlassay_server.assessment.cut_ties import first_cut_tie
from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.repairs.search import Attempt, RepairSearch
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.model.grade import Grade, Repair
from sqlassay_server.model.table import Table

# Those of the checks and of the causes included.
MOST_QUERIES = 60
# Within the deadline of a step, with room for the last query.
_SECONDS = 40
_RESERVE = 10
# The hints that the data proves, with the edits that they account for.
_PROVEN = {
    Cause.NO_SUCH_VALUE: (Cause.FILTER,),
    Cause.EMPTY_JOIN: (Cause.JOIN,),
    Cause.FAN_OUT: (Cause.AGGREGATE, Cause.JOIN, Cause.DUPLICATES),
}


def with_repair(pair: Pair, probe: Probe) -> Grade:
    """The pair's grade, with what came of the search."""
    graded, given = pair.grade, pair.generated
    if not isinstance(given, Table) or pair.expected.truncated:
        return replace(graded, repair_search="no search was made: the expected result is too large")
    probe = probe.within(MOST_QUERIES)
    if graded.cause == Cause.TIE_AT_LIMIT and first_cut_tie(
        EXPECTED, pair.expected_sql, pair.expected, probe
    ):
        why = "the expected query cuts through a tie, so an edit would match only by luck"
        return replace(graded, repair_search=f"no search was made: {why}")
    end = time.monotonic() + _SECONDS
    search = RepairSearch(pair, probe, lambda: probe.left > _RESERVE and time.monotonic() < end)
    found = search.found(Attempt(pair.generated_sql, given))
    tried = f"{count(search.tried, 'edit')} tried"
    if not found:
        return replace(graded, repair_search=f"no small edit makes it match ({tried})")
    graded = replace(
        graded, repair=Repair(_edit(found), found.sql), repair_search=f"found ({tried})"
    )
    return _with_proven_cause(graded, found, probe)


def _edit(found: Attempt) -> str:
    return f"matches on this data {', and '.join(each.said for each in found.changes)}"


def _with_proven_cause(graded: Grade, found: Attempt, probe: Probe) -> Grade:
    explained = _PROVEN.get(Cause(graded.cause or Cause.OTHER_RESULT), ())
    known = next((each for each in found.changes if each.cause in explained), None)
    blames = (each.blame for each in found.changes if each.blame and each is not known)
    faults = [*(graded.faults if known else ()), *(x for blame in blames for x in blame(probe))]
    graded = replace(graded, faults=tuple({each.id: each for each in reversed(faults)}.values()))
    # A guess that the edit bears out says the same in words.
    if known or (not faults and [each.cause for each in found.changes] == [graded.cause]):
        return graded
    hint = f"{ANSWER} {_edit(found)}"
    if faults and len(faults) >= len(found.changes):
        hint = f"{ANSWER} {', and '.join(dict.fromkeys(each.summary for each in faults))}"
    return replace(graded, hint=hint, cause=found.changes[0].cause.value)
