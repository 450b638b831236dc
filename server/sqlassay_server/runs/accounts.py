"""What a comparison needs to know of a result in order to say why its case changed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlassay_server.model.gate import CaseOutcome
from sqlassay_server.model.grade import Fault, Fingerprints, Grade, Reason, Verdict
from sqlassay_server.model.run import Result
from sqlassay_server.runs.breakdown import counted_cause

_LONGEST_LINE = 300
_REPAIRED = "matches on this data "
_EDIT_START = re.compile(r"(^|, and )(with|without) (?=`)")
_DEMANDS = {"with": "needs", "without": "must drop"}

# By `counted_cause`. Like a fault's summary, each follows "the answer".
_KINDS = {
    "no_sql": "had no SQL",
    "clarification": "asked a question back",
    "did_not_hold_back": "was given where the agent should have held back",
    "other_query": "had the expected result only in another of its queries",
    "unknown_column": "used a column that was not found",
    "unknown_table": "used a table that was not found",
    "unknown_function": "used a function that was not found",
    "ambiguous_column": "named a column that several tables have",
    "syntax": "was not valid SQL",
    "types": "mixed types that do not go together",
    "not_one_query": "was not one read-only query",
    "timeout": "ran out of time",
    "error": "failed to run",
    "no_such_value": "looked for a value that the data does not hold",
    "empty_join": "joined on columns that never agree",
    "expected_finds_nothing": "could not be checked, since the expected SQL finds nothing",
    "both_empty": "could not be checked, since neither query finds anything",
    "row_order": "gave the rows in another order",
    "duplicates": "differed in repeated rows",
    "extra_column": "had a column too many",
    "missing_column": "lacked a column",
    "other_column": "selected another column",
    "factor": "was off by a factor",
    "rounding": "rounded differently",
    "text_form": "spelled text differently",
    "nulls": "treated NULL differently",
    "other_form": "gave the values in another form",
    "tie_at_limit": "broke a tie differently",
    "fan_out": "counted rows several times through a join",
    "filter": "filtered differently",
    "join": "joined differently",
    "set_operation": "combined sets of rows differently",
    "aggregate": "aggregated differently",
    "grouping": "grouped differently",
    "sorting": "sorted differently",
    "limit": "limited the rows differently",
    "window": "used another window",
    "missing_rows": "lacked some rows",
    "extra_rows": "had rows too many",
    "other_result": "gave another result",
    "doubted": "matched, but perhaps by luck",
    "too_large": "gave a result too large to compare",
    "no_expected_sql": "had no expected SQL to be checked against",
    "expected_moved": "could not be checked, since the data kept moving",
    "overruled": "passed the rules, and was overruled",
    "wrong_filter": "was judged to keep the wrong rows",
    "wrong_join": "was judged to join wrongly",
    "wrong_aggregation": "was judged to calculate wrongly",
    "wrong_columns": "was judged to lack something that was asked for",
    "wrong_order": "was judged to order or limit wrongly",
    "ambiguous_question": "was judged to answer an ambiguous question",
    "expected_sql_wrong": "was judged against expected SQL that may be wrong",
    "other": "was judged to be wrong in another way",
}


@dataclass(frozen=True, slots=True)
class Account:
    database: str = ""
    tags: tuple[str, ...] = ()
    reason: Reason | None = None
    # "labelled" or "judged", where a person or the judge gave the verdict.
    decided: str = ""
    # They turned a Good of the rules into a Bad, or the reverse.
    overruled: bool = False
    # Only of a result that is not Good: its `counted_cause`, one line on it, and its faults by id.
    kind: str = ""
    why: str = ""
    faults: Mapping[str, Fault] = field(default_factory=dict, hash=False)

    @property
    def kind_words(self) -> str:
        return _KINDS.get(self.kind, "gave another result")


@dataclass(frozen=True, slots=True)
class AccountedOutcome(CaseOutcome):
    """An outcome in a stored run. A gate's frozen baseline keeps no accounts."""

    account: Account = Account()
    # The sorted fingerprints of the SQL of its case's attempts, where there are several.
    tries: tuple[str, ...] = ()


def account_in(outcome: CaseOutcome | None) -> Account:
    return outcome.account if isinstance(outcome, AccountedOutcome) else Account()


def has_same_answer(base: CaseOutcome, new: CaseOutcome) -> bool:
    """By its text too, since another tool's report has no fingerprints, and a failure its own."""
    tries = [each.tries if isinstance(each, AccountedOutcome) else () for each in (base, new)]
    is_whole = not any(Fingerprints.is_of_more(each.sql_fingerprint) for each in (base, new))
    pairs = (
        (base.sql_fingerprint, new.sql_fingerprint),
        (base.generated_sql * is_whole, new.generated_sql),
        tries,
    )
    return any(then and then == now for then, now in pairs)


def decider(base: CaseOutcome, new: CaseOutcome) -> str:
    """Why one answer has two verdicts: it was "labelled", "judged" or only "graded"."""
    decided = (account_in(base).decided, account_in(new).decided)
    return next((each for each in ("labelled", "judged") if each in decided), "graded")


def account_of(result: Result) -> Account:
    case, grade, verdict = result.case, result.grade, result.standing.verdict
    decided = "labelled" if result.label else "judged" if result.judgement else ""
    if grade is None:
        return Account(case.database, case.tags, None, decided)
    overruled = {verdict, (grade.ruling or grade).verdict} == {Verdict.GOOD, Verdict.BAD}
    facts = (case.database, case.tags, grade.reason, decided, overruled)
    if verdict is Verdict.GOOD:
        return Account(*facts)
    why = " ".join(_why(result, grade).split())
    why = why if len(why) <= _LONGEST_LINE else why[: _LONGEST_LINE - 1] + "…"
    return Account(*facts, counted_cause(result, verdict), why, result.faults)


def _why(result: Result, grade: Grade) -> str:
    """What a person or the judge said comes first, then what is proven, then what is guessed."""
    label, ruling = result.label, grade.ruling
    if label and (label.note or (ruling or grade).verdict is Verdict.GOOD):
        return f"labelled bad by {label.by}" + f": {label.note}" * bool(label.note)
    if result.judgement and result.judgement.verdict is not Verdict.GOOD:
        return f"judged bad: {result.judgement.reasoning}"
    if grade.repair:
        return _as_demand(grade.repair.edit)
    if ruling and ruling.verdict is Verdict.NEEDS_REVIEW:
        return ruling.detail
    return grade.hint or (ruling.detail if ruling else "") or grade.explanation


def _as_demand(edit: str) -> str:
    """A repair's own words begin with "matches", and so read as a pass once a column cuts them."""
    edits = edit.removeprefix(_REPAIRED)
    if not _EDIT_START.match(edits):
        return f"needs an edit: {edits}"
    return _EDIT_START.sub(lambda start: f"{start[1]}{_DEMANDS[start[2]]} ", edits)
