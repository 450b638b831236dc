"""What is said of one result."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from rich.text import Text

from sqlassay.v1 import common_pb2, results_pb2
from sqlassay.v1.common_pb2 import Reason, Turn, Verdict
from sqlassay.v1.results_pb2 import AgainstBaseline, CounterExample, Label, Result
from sqlassay.v1.runs_pb2 import CaseChange
from sqlassay_tui.text import times, whole_answer
from sqlassay_tui.text.lines import block, joined, labelled, line, prose
from sqlassay_tui.text.sql import sql_text
from sqlassay_tui.wording import (
    CASE_TO_FIX,
    change_word,
    counted,
    gist,
    reason_word,
    repeats_itself,
    result_mark,
    usage_text,
    verdict_mark,
)

# The room that the name of a finding takes.
FINDING_INDENT = 7
GRADE, RULING, REPAIR = "Grade", "Ruling", "Repair"
_TONES = {"+": "good", "-": "bad", "?": "review", "!": "broken"}
_CHANGE_TONES = {
    **dict.fromkeys(("regressed", "worse"), "bad"),
    **dict.fromkeys(("undecided", "data moved"), "review"),
    "fixed": "good",
}
_RARE_CHANGES = ("data_moved", "unknown", "edited", "added", "removed")


def verdict_symbol(verdict: Verdict.ValueType, reason: Reason.ValueType) -> Text:
    symbol, _ = verdict_mark(verdict, reason)
    return line(symbol, _TONES.get(symbol, ""))


def verdict_text(
    verdict: Verdict.ValueType, reason: Reason.ValueType = common_pb2.REASON_UNSPECIFIED
) -> Text:
    symbol, word = verdict_mark(verdict, reason)
    return line(f"{symbol} {word}", _TONES.get(symbol, ""))


def standing_text(result: Result) -> Text:
    """Its verdict in a list, where a case to fix stands apart."""
    symbol, word = result_mark(result)
    return line(f"{symbol} {word}", "broken" if result.case_to_fix else _TONES.get(symbol, ""))


def change_text(of: AgainstBaseline | CaseChange) -> Text:
    word = change_word(of)
    return line(word.upper() if word == "regressed" else word, _CHANGE_TONES.get(word, "muted"))


def change_tally(counts: Counter[str], *, brief: bool = False) -> Text:
    """From how many have each `counted_change`."""
    shown = {"regressed": counts["regressed"]}
    if counts["undecided"]:
        shown = {"worse": counts["regressed"], "undecided": counts["undecided"]}
    shown["fixed"] = counts["fixed"]
    if not brief:
        shown["unchanged"] = counts["unchanged"]
        shown |= {name.replace("_", " "): counts[name] for name in _RARE_CHANGES if counts[name]}
    parts = (
        line(f"{count:,} {word}", (count and _CHANGE_TONES.get(word)) or "muted")
        for word, count in shown.items()
    )
    return joined(parts, ", ")


def has_suggestion(result: Result) -> bool:
    return bool(result.suggested_label.verdict) and not result.HasField("label")


def has_ended_label(result: Result) -> bool:
    return result.HasField("ended_label") and not result.HasField("label")


def counter_example_of(result: Result) -> CounterExample | None:
    found = (each.counter_example for each in result.doubts if each.HasField("counter_example"))
    return next(found, None)


def why(result: Result) -> Text:
    """The layer that gave the verdict, in one line."""
    if result.HasField("label"):
        source = result.label.carried_from
        said = f"labelled in {source}" if source else "labelled"
        said = f"same result as {said}" if result.label.matched_sql else said
        return joined([line(said, "tag"), result.label.note], ": ")
    if has_ended_label(result):
        return joined([line("label ended", "review"), result.ended_label.ended_because], ": ")
    if has_suggestion(result):
        return line("suggested ", "tag") + verdict_text(result.suggested_label.verdict)
    if result.HasField("judgement"):
        return joined([line("judge", "tag"), result.judgement.reasoning], ": ")
    # Of a pass, a doubted reply is more worth knowing than the ruling that made it one.
    is_misstated = result.verdict == common_pb2.VERDICT_GOOD and whole_answer.doubts_reply(result)
    is_explained = result.HasField("ruling") or result.HasField("repair") or result.case_to_fix
    if is_explained and not is_misstated:
        # A narrow column would show only the words that every repair begins with.
        told = re.sub("^matches on this data( with(?= ))?", "repair:", gist(result))
        return joined([line("ruled" * result.HasField("ruling"), "tag"), line(told, "muted")])
    if result.doubts:
        return joined([line("doubt", "review"), result.doubts[0].detail], ": ")
    how = line(result.hint or result.explanation or reason_word(result.reason), "muted")
    return joined([result.cause.replace("_", " ") * bool(result.hint), how], ": ")


def findings(result: Result) -> Iterator[Text]:
    """Each layer of the verdict, the deciding one first."""
    if result.HasField("label"):
        yield _finding("Label", label_text(result.label))
    if has_ended_label(result):
        ended = result.ended_label
        yield _finding("Ended", joined([prose(ended.ended_because), label_text(ended)]), "review")
    if has_suggestion(result):
        suggested = label_text(result.suggested_label)
        yield _finding("Maybe", joined([suggested, "given to other SQL with the same result"]))
    if result.HasField("judgement"):
        judgement = result.judgement
        said = [verdict_text(judgement.verdict), line(judgement.cause), block(judgement.reasoning)]
        yield _finding("Judge", joined(said))
    explanation = prose(result.explanation or reason_word(result.reason))
    grade = verdict_text(result.grade, result.reason)
    graded = _finding(GRADE, joined([grade, _since_baseline(result), explanation]))
    if result.HasField("ruling"):
        ruling = result.ruling
        said = [verdict_text(ruling.verdict), line(ruling.rule), prose(ruling.detail)]
        # A short screen shows only the first few, and an outranked grade tells the least.
        yield from (_finding(RULING, joined(said), "tag"), *_causes(result), graded)
    else:
        yield from (graded, *_causes(result))
    for doubt in result.doubts:
        yield _finding("Doubt", prose(doubt.detail or doubt.kind), "review")
    if result.counter_example_search and counter_example_of(result) is None:
        yield _finding("Tried", result.counter_example_search)
    if result.judge_error:
        yield _finding("Judge", joined([line("no judgement", "review"), block(result.judge_error)]))


def _causes(result: Result) -> Iterator[Text]:
    """Why it misses: what is proven, then what is guessed."""
    if result.case_to_fix:
        yield _finding("Case", line("to fix: ", "broken") + line(CASE_TO_FIX))
    if result.HasField("repair"):
        yield _finding(REPAIR, prose(result.repair.edit), "tag")
    if not (result.hint in result.explanation or repeats_itself(result)):
        yield _finding("Hint", prose(result.hint))


def _finding(name: str, text: Text | str, tone: str = "muted") -> Text:
    return labelled(name.ljust(FINDING_INDENT - 1), text, tone)


def _since_baseline(result: Result) -> Text:
    change, before = result.baseline.change, result.baseline.verdict
    if change in (results_pb2.CHANGE_UNSPECIFIED, results_pb2.CHANGE_UNCHANGED):
        return Text()
    was = verdict_mark(before, common_pb2.REASON_UNSPECIFIED)[1]
    return change_text(result.baseline) + line(f", {was} in the baseline" * bool(before), "muted")


def label_text(label: Label) -> Text:
    verdict = verdict_text(label.verdict) if label.verdict else line("cleared")
    stamp = f"{label.by}, {times.moment(label.create_time)}" if label.by else "not stored yet"
    source = line(f"from {label.carried_from}" * bool(label.carried_from), "tag")
    other = line("given to other SQL with this result" * bool(label.matched_sql), "tag")
    return joined([verdict, source, other, block(label.note), line(stamp, "muted")])


def details(result: Result, history: Iterable[Label], currency: str) -> list[Text]:
    seconds = times.duration(result.answer_seconds) if result.HasField("answer_seconds") else ""
    tries = f"asked {counted(result.tries, 'time')}" if result.tries > 1 else ""
    facts = {
        "Reason": joined([reason_word(result.reason)]),
        "Labelled as": block(result.label.matched_sql),
        "As of": joined([result.as_of]),
        "Cause": joined([result.cause]),
        "Search": prose(result.repair_search),
        "Differs in": joined((each.replace("_", " ") for each in result.allowances), ", "),
        "Agent": joined([seconds, tries, usage_text(result.usage, currency)]),
        "Judge model": joined(
            [result.judgement.model, usage_text(result.judgement.usage, currency)]
        ),
        "Database": joined([result.database]),
        "Tags": joined(result.tags, ", "),
        "Group": joined([result.group]),
        "Follows": joined([result.follows]),
        "Variables": whole_answer.variables_text(result.variables),
    }
    paragraphs = [block(result.question, "strong"), Text(), *findings(result), Text()]
    paragraphs += whole_answer.sections(result)
    paragraphs += [labelled(f"{name:11}", fact) for name, fact in facts.items() if fact]
    if result.HasField("repair"):
        paragraphs += [Text(), line("Repaired SQL", "heading"), sql_text(result.repair.sql)]
    if labels := [label_text(label) for label in history]:
        paragraphs += [Text(), line("Labels, oldest first", "heading"), *labels]
    return paragraphs


def transcript(turns: Iterable[Turn]) -> list[Text]:
    paragraphs = []
    for turn in turns:
        tone = "bad" if turn.role in ("error", "stderr") else "key"
        paragraphs += [line(turn.role, tone), block(turn.content.rstrip()), Text()]
    return paragraphs[:-1] or [line("Nothing was recorded: this answer came from a file.", "muted")]
