"""The JSON that commands print and reports hold. Fields are only ever added."""

from collections.abc import Iterable

from google.protobuf.timestamp_pb2 import Timestamp

from sqlassay.changes import by_cause
from sqlassay.figures import counted_as
from sqlassay.names import product_id
from sqlassay.plain_documents import Document as Document
from sqlassay.plain_documents import plain_document as plain_document
from sqlassay.plain_documents import plain_field
from sqlassay.plain_documents import settings_document as settings_document
from sqlassay.v1.advice_pb2 import Advice
from sqlassay.v1.cases_pb2 import Case, Draft
from sqlassay.v1.common_pb2 import Finding, Reason, Usage, Verdict
from sqlassay.v1.products_pb2 import Product
from sqlassay.v1.results_pb2 import (
    CHANGE_REGRESSED,
    AgainstBaseline,
    Change,
    Doubt,
    Label,
    LiteralTable,
    Result,
)
from sqlassay.v1.runs_pb2 import (
    CaseChange,
    GateOutcome,
    GateStatus,
    Run,
    RunBreakdown,
    RunComparison,
    RunDeletion,
    RunStatus,
    SharedCause,
)
from sqlassay.v1.trials_pb2 import Trial

# The fields up to these numbers have their own place and spelling below, or are left out. Any later
# one follows them under its own name.
_ADDED_TO_CASE = [field.name for field in Case.DESCRIPTOR.fields if field.number > 16]
_ADDED_TO_CASE.remove("draft")
_OF_DRAFT = [field.name for field in Draft.DESCRIPTOR.fields if field.name != "rows"]
_ADDED_TO_RESULT = [field.name for field in Result.DESCRIPTOR.fields if field.number > 40]


def run_document(run: Run) -> Document:
    return {
        "id": run.run_id,
        "number": run.number,
        "product": product_id(run.product),
        "status": RunStatus.Name(run.status).removeprefix("RUN_STATUS_"),
        "status_detail": run.status_detail,
        "created_at": _time(run.create_time),
        "created_by": run.created_by,
        "agent": run.agent,
        "agent_kind": run.agent_kind,
        "model": run.model or None,
        "judge_model": run.judge_model or None,
        "databases": dict(sorted(run.databases.items())),
        "time_zones": dict(sorted(run.time_zones.items())),
        "as_of": run.as_of or None,
        "partial": run.partial,
        "regraded_from": run.regraded_from or None,
        "follow_up_of": run.follow_up_of or None,
        "is_trial": run.is_trial,
        "warnings": list(run.warnings),
        "data_product_hash": run.data_product_hash,
        "eval_set_hash": run.eval_set_hash,
        "agent_config_hash": run.agent_config_hash,
        "grading_hash": run.grading_hash,
        "note": run.note,
        "git_commit": run.git_commit or None,
        "repeat": run.repeat,
        "pinned": run.pinned,
        "baseline": run.baseline or None,
        "gate": _gate(run.gate) if run.HasField("gate") else None,
        "history": run.history,
        "before_rulings": run.before_rulings,
        "currency": run.currency,
        "budget": plain_field(run, "budget"),
        "spent": plain_field(run, "spent"),
        "scores": plain_document(run.scores),
    }


def shared_causes_document(causes: Iterable[SharedCause]) -> list[Document]:
    return [plain_document(cause) for cause in causes]


def advice_document(advice: Advice) -> Document:
    return plain_document(advice)


def trial_document(trial: Trial) -> Document:
    """Without its instruction, which stands beside it. Its runs are only named."""
    beside = ("advice_id", "instruction", "run", "control_run")
    run = run_document(trial.run)
    return {key: value for key, value in plain_document(trial).items() if key not in beside} | {
        **{key: run[key] for key in ("agent", "status", "currency")},
        "run_id": run["id"],
        "run_number": run["number"],
        "control_run_id": trial.control_run.run_id or None,
    }


def breakdown_document(breakdown: RunBreakdown) -> Document:
    """Without its shared causes, which stand beside it at the top of a run's JSON."""
    return {
        "tags": {each.tag: plain_document(each.scores) for each in breakdown.tags},
        "reasons": {each.name: each.count for each in breakdown.reasons},
        "causes": {each.name: each.count for each in breakdown.causes},
        "deciders": {each.name: each.count for each in breakdown.deciders},
        "groups": {
            each.group: {"case_count": each.case_count, "failing": list(each.failing)}
            for each in breakdown.groups
        },
        "flaky": list(breakdown.flaky),
        "cases_to_fix": list(breakdown.cases_to_fix),
        "explainable": breakdown.explainable,
        "databases": {each.database: plain_document(each.scores) for each in breakdown.databases},
        "broken_conversations": [plain_document(each) for each in breakdown.broken_conversations],
        "doubted_replies": list(breakdown.doubted_replies),
    }


def deletion_document(deletion: RunDeletion) -> Document:
    return {
        "deleted": list(deletion.deleted),
        "follow_ups": list(deletion.follow_ups),
        "spared": [{"number": n, "why": why} for n, why in sorted(deletion.spared.items())],
        "remaining": deletion.remaining,
        "freed_bytes": deletion.freed_bytes,
    }


def comparison_document(comparison: RunComparison) -> Document:
    by_change: Document = {_change(change): [] for change in Change.values() if change}
    for case in comparison.changes:
        by_change[_change(case.change)].append(case.case_id)
    return {
        "comparable": comparison.comparable,
        **by_change,
        "undecided": [
            case.case_id for case in comparison.changes if change_name(case) == "undecided"
        ],
        "unchanged": comparison.unchanged,
        "p_value": comparison.p_value,
        "differences": list(comparison.differences),
        "notes": list(comparison.notes),
        "regression_causes": shared_causes_document(comparison.regression_causes),
        "fixed_causes": shared_causes_document(comparison.fixed_causes),
        "shared_causes": shared_causes_document(comparison.shared_causes),
        "causes": {case.case_id: case.cause for case in comparison.changes},
        "change_causes": [
            {
                "id": cases[0].cause_id,
                "change": _change(cases[0].change),
                "summary": cases[0].cause_summary,
                "case_ids": [case.case_id for case in cases],
            }
            for cases in by_cause(comparison.changes)
        ],
        "base": run_document(comparison.base),
        "new": run_document(comparison.new),
    }


def result_document(result: Result) -> Document:
    """It has a `transcript` only if the result came with one."""
    judgement = result.judgement
    document = {
        "case_id": result.case_id,
        "attempt": result.attempt,
        "question": result.question,
        "database": result.database or None,
        "tags": list(result.tags),
        "group": result.group or None,
        "expected_sql": list(result.expected_sql),
        "generated_sql": result.generated_sql,
        "verdict": _verdict(result.verdict),
        "grade": _verdict(result.grade),
        "reason": Reason.Name(result.reason).removeprefix("REASON_").lower(),
        "explanation": result.explanation,
        "hint": result.hint or None,
        "cause": result.cause or None,
        "doubts": [_doubt(doubt) for doubt in result.doubts],
        "counter_example_search": result.counter_example_search or None,
        "expected_index": plain_field(result, "expected_index"),
        "pairing": list(result.pairing),
        "allowances": list(result.allowances),
        "execution_score": plain_field(result, "execution_score"),
        "judge_score": plain_field(result, "judge_score"),
        "judgement": None,
        "judge_error": result.judge_error or None,
        "label": _label(result.label) if result.HasField("label") else None,
        "suggested_label": (
            _label(result.suggested_label) if result.HasField("suggested_label") else None
        ),
        "ended_label": _label(result.ended_label) if result.HasField("ended_label") else None,
        "baseline": _against(result.baseline) if result.HasField("baseline") else None,
        "must_pass": result.must_pass,
        "as_of": result.as_of or None,
        "case_hash": result.case_hash,
        "expected_fingerprint": result.expected_fingerprint,
        "sql_fingerprint": result.sql_fingerprint,
        "answer_seconds": plain_field(result, "answer_seconds"),
        "tries": result.tries,
        "usage": plain_field(result, "usage"),
    }
    if result.HasField("judgement"):
        document["judgement"] = plain_document(judgement) | {"cause": judgement.cause or None}
    document |= {name: plain_field(result, name) for name in _ADDED_TO_RESULT}
    if result.transcript:
        document["transcript"] = [plain_document(turn) for turn in result.transcript]
    return document


def usage_cells(result: Document) -> Document:
    """A result's `usage` as the columns of a table."""
    return result["usage"] or dict.fromkeys(field.name for field in Usage.DESCRIPTOR.fields)


def case_document(case: Case) -> Document:
    return {
        "id": case.case_id,
        "question": case.question,
        "expected_sql": list(case.expected_sql),
        "database": case.database or None,
        "tags": list(case.tags),
        "group": case.group or None,
        "context": case.context,
        "rubric": case.rubric,
        "must_pass": case.must_pass,
        "as_of": case.as_of or None,
        "policy": {field.name: value for field, value in case.policy.ListFields()},
        "findings": list(map(finding_document, case.findings)),
        **{name: plain_field(case, name) for name in _ADDED_TO_CASE},
        **{name: plain_field(case.draft, name) for name in _OF_DRAFT if case.HasField("draft")},
    }


def product_document(product: Product) -> Document:
    return {
        "name": product_id(product.name),
        "description": product.description,
        "databases": dict(sorted(product.databases.items())),
        "dbt": product.dbt or None,
        "instructions": product.instructions,
        "examples": [plain_document(example) for example in product.examples],
        "query_timeout": product.query_timeout,
        "max_rows": product.max_rows,
        "max_bytes": product.max_bytes,
        "keep_tables_days": product.keep_tables_days,
        "time_zone": product.time_zone or None,
        "as_of": product.as_of or None,
        "carry_labels": product.carry_labels,
        "currency": product.currency,
        "grading": {field.name: value for field, value in product.grading.ListFields()},
        "agents": {
            name: settings_document(product.agents[name]) for name in sorted(product.agents)
        },
        "default_agent": product.default_agent or None,
        "judge": settings_document(product.judge) if product.HasField("judge") else None,
        "directory": product.directory,
        "file": product.file or None,
        "case_count": product.case_count,
        "draft_count": product.draft_count,
    }


def change_name(of: AgainstBaseline | CaseChange) -> str:
    """The JSON's word for a change, but "undecided" for a regression that only awaits review."""
    return "undecided" if of.undecided and of.change == CHANGE_REGRESSED else _change(of.change)


def counted_change(of: AgainstBaseline | CaseChange) -> str:
    """What a tally counts it under."""
    return counted_as(_change(of.change), of.worse, of.undecided)


def finding_document(finding: Finding) -> Document:
    """It has `sql` only where there is some."""
    return {key: value for key, value in plain_document(finding).items() if key != "sql" or value}


def _gate(gate: GateOutcome) -> Document:
    return {
        "status": GateStatus.Name(gate.status).removeprefix("GATE_STATUS_"),
        "reasons": list(gate.reasons),
        "regressed": list(gate.regressed),
        "undecided": list(gate.undecided),
        "forgiven": list(gate.forgiven),
        "flaky": list(gate.flaky),
        "failed_must_pass": list(gate.failed_must_pass),
    }


def _label(label: Label) -> Document:
    return {
        "verdict": _verdict(label.verdict),
        "by": label.by,
        "at": _time(label.create_time),
        "note": label.note,
        "carried_from": label.carried_from or None,
        "matched_sql": label.matched_sql or None,
        "ended_because": label.ended_because or None,
    }


def _against(baseline: AgainstBaseline) -> Document:
    return {
        "change": _change(baseline.change),
        "verdict": _verdict(baseline.verdict) if baseline.verdict else None,
        "generated_sql": baseline.generated_sql,
        "worse": baseline.worse,
        "undecided": baseline.undecided,
    }


def _doubt(doubt: Doubt) -> Document:
    document: Document = {"kind": doubt.kind, "detail": doubt.detail}
    if doubt.reply_marks:
        document["reply_marks"] = plain_field(doubt, "reply_marks")
    if doubt.HasField("counter_example"):
        example = doubt.counter_example
        document["counter_example"] = {
            "tables": {table.name: _literals(table) for table in example.tables},
            "expected": _literals(example.expected),
            "generated": _literals(example.generated),
        }
    return document


def _literals(table: LiteralTable) -> Document:
    return {"columns": list(table.columns), "rows": [list(row.cells) for row in table.rows]}


def _change(change: Change.ValueType) -> str:
    return Change.Name(change).removeprefix("CHANGE_").lower()


def _verdict(verdict: Verdict.ValueType) -> str:
    return Verdict.Name(verdict).removeprefix("VERDICT_")


def _time(timestamp: Timestamp) -> str:
    return timestamp.ToDatetime().isoformat(timespec="seconds") + "Z"
