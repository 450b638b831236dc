"""What is said of an answer beyond its one query: its variables, its reply and its steps."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from sqlassay import figures
from sqlassay.documents import plain_document, result_document
from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.text.lines import block, fit, joined, line
from sqlassay_tui.text.sql import sql_text

# The tone of what a doubt marks in a reply.
DOUBTED = "notice"
HOLDING_BACK = {"clarification": "a clarifying question", "refusal": "a refusal"}
_ROLES = {"answer": ("graded", "key"), "match": ("matches", "good"), "data": ("query", "muted")}
_LONGEST_REPLY = 4000
_AROUND_A_MARK = 150
_LONGEST_STEP = 4000


def expectation(expects: str) -> str:
    return HOLDING_BACK.get(expects, expects)


def variables_text(variables: Mapping[str, str]) -> Text:
    return line(", ".join(f"{name}={variables[name]}" for name in sorted(variables)), "tag")


def as_asked(question: Text | str, variables: Mapping[str, str]) -> Text:
    """With its variables, since nothing else may tell two cases apart."""
    return joined([question, variables_text(variables)])


def doubts_reply(result: Result) -> bool:
    return any(doubt.kind == "unsupported_claim" for doubt in result.doubts)


def has_steps(result: Result) -> bool:
    """One statement that is also the graded one tells nothing more."""
    return bool(result.steps) and list(result.queries) != [result.generated_sql]


def step_number(result: Result, role: str) -> int:
    """Counted from 1. 0 if no step has that role."""
    return next((n for n, step in enumerate(result.steps, 1) if step.role == role), 0)


def reply_text(result: Result, *, whole: bool = False) -> Text:
    """Unless it is wanted `whole`, a very long one keeps only what is near its marks and ends."""
    doubts = [{"reply_marks": map(plain_document, each.reply_marks)} for each in result.doubts]
    is_cut = not whole and len(result.reply) > _LONGEST_REPLY
    pieces = list(figures.reply_pieces({"reply": result.reply, "doubts": doubts}))
    kept = max(_LONGEST_REPLY // (2 * len(pieces)), _AROUND_A_MARK)
    text = Text()
    for piece, is_doubted in pieces:
        shown = block(piece)
        if is_cut and (left_out := len(piece) - 2 * kept) > kept:
            gap = line(f" ⋯ {left_out:,} characters ⋯ ", "muted")
            shown = block(piece[:kept]) + gap + block(piece[-kept:])
        if is_doubted:
            shown = Text.assemble("»", shown, "«")
            shown.stylize(DOUBTED)
        text.append_text(shown)
    text.rstrip()
    return text


def step_lines(result: Result, width: int) -> Iterator[Text]:
    """A line for each, but a matching one whole, since it is shown nowhere else."""
    digits = len(str(len(result.steps)))
    for number, (sql, step) in enumerate(zip(result.queries, result.steps, strict=False), 1):
        role = fit(line(*_ROLES.get(step.role, (step.role, "muted"))), len("matches"))
        detail = line(step.detail, "muted")
        query = sql_text(" ".join(sql[:_LONGEST_STEP].split()))
        said = joined([fit(detail, min(detail.cell_len, width // 3)), query])
        told = joined([line(f"{number:>{digits}}", "muted"), role, said], " ")
        yield told if step.role == "match" else fit(told, width)


def steps_in_full(result: Result) -> list[Text]:
    return [*map(sql_text, figures.steps(result_document(result)))]


def in_place_of_sql(result: Result) -> str:
    """What the agent gave, if that is no query. Empty if it gave nothing."""
    if result.generated_sql:
        return ""
    if result.kind:
        return expectation(result.kind)
    return "rows without SQL" if result.rows_only else "words without SQL" * bool(result.reply)


def sections(result: Result) -> list[Text]:
    """Its reply and its steps in full, each under a heading."""
    parts: Mapping[str, Sequence[Text]] = {
        "Reply": [reply_text(result, whole=True)] if result.reply else [],
        "Steps": steps_in_full(result) if has_steps(result) else [],
    }
    return [
        paragraph
        for heading, paragraphs in parts.items()
        if paragraphs
        for paragraph in (line(heading, "heading"), *paragraphs, Text())
    ]
