"""One result, as people read it."""

from collections.abc import Iterable

from sqlassay import figures
from sqlassay.documents import result_document
from sqlassay.v1.common_pb2 import Turn, Verdict
from sqlassay.v1.results_pb2 import Doubt, Label, Result
from sqlassay_tui import wording
from sqlassay_tui.cli.output import print_fields, say


def print_result(result: Result, history: Iterable[Label] = ()) -> None:
    found_example = any(doubt.HasField("counter_example") for doubt in result.doubts)
    suggested, ended = result.suggested_label, result.ended_label
    judgement, judged = result.judgement, result.judge_error
    if result.HasField("judgement"):
        cause = f" ({judgement.cause})" if judgement.cause else ""
        judged = f"{verdict_word(judgement.verdict)}{cause}: {judgement.reasoning}"
    ruling, repair = result.ruling, result.repair
    ruled = f"{verdict_word(ruling.verdict)} ({ruling.rule}): {ruling.detail}"
    document = result_document(result)
    pieces = figures.reply_pieces(document)
    reply = "".join(f"»{text}«" if is_doubted else text for text, is_doubted in pieces)
    print_fields(
        [
            ("Question", result.question),
            ("Turn", f"{result.turn}, after {result.follows}" * bool(result.follows)),
            ("Verdict", verdict_word(result.verdict) + ", by a ruling" * wording.is_ruled(result)),
            ("Case to fix", wording.CASE_TO_FIX * result.case_to_fix),
            ("Ruling", ruled if result.HasField("ruling") else ""),
            ("Grade", f"{verdict_word(result.grade)}, {wording.reason_word(result.reason)}"),
            ("Why", result.explanation),
            ("Hint", "" if wording.repeats_itself(result) else result.hint),
            ("Repair", repair.edit or result.repair_search),
            *(("Doubt", _doubt_text(doubt)) for doubt in result.doubts),
            ("Search", "" if found_example else result.counter_example_search),
            ("Judge", judged),
            *(("Label", _label_text(label)) for label in history),
            ("Labelled SQL", result.label.matched_sql),
            ("Label ended", f"{ended.ended_because} ({_label_text(ended)})" * bool(ended.verdict)),
            ("Suggested", _label_text(suggested) if suggested.verdict else ""),
            *(("Expected", sql) for sql in result.expected_sql if result.name),
            ("Generated", result.generated_sql if result.name else ""),
            ("Repaired", repair.sql),
            ("Steps", "\n".join(figures.steps(document))),
            ("Reply", reply if result.name else ""),
        ]
    )
    print_transcript(result.transcript)


def print_transcript(turns: Iterable[Turn]) -> None:
    for turn in turns:
        say(f"\n--- {turn.role}\n{turn.content}")


def verdict_word(verdict: Verdict.ValueType) -> str:
    return Verdict.Name(verdict).removeprefix("VERDICT_")


def _doubt_text(doubt: Doubt) -> str:
    if not doubt.HasField("counter_example"):
        return doubt.detail
    example = doubt.counter_example
    named = [(table.name, table) for table in example.tables]
    lines = [doubt.detail]
    for name, table in (*named, ("expected", example.expected), ("generated", example.generated)):
        lines.append(f"{name} ({', '.join(table.columns)})")
        lines += [f"  {', '.join(row.cells)}" for row in table.rows] or ["  no rows"]
    return "\n".join(lines)


def _label_text(label: Label) -> str:
    when = label.create_time.ToJsonString()[:16].replace("T", " ")
    what = verdict_word(label.verdict) if label.verdict else "cleared"
    source = f" in {label.carried_from}" if label.carried_from else ""
    source += ", for other SQL with this result" * bool(label.matched_sql)
    return f"{what} by {label.by}{source}, {when} UTC" + (f": {label.note}" if label.note else "")
