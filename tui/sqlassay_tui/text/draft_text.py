"""What the inbox shows of one draft."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.text import case_text
from sqlassay_tui.text.drafts import MODEL_WRITTEN, draft_marks
from sqlassay_tui.text.lines import block, joined, labelled, line
from sqlassay_tui.text.sql import sql_text
from sqlassay_tui.wording import counted

_TONES = {"disliked": "bad", MODEL_WRITTEN: "tag"}
_LONGEST_GIST = 300
# More would push the draft's own question and SQL out of view.
_TURNS_ABOVE = 2


def marks(case: Case) -> Text:
    toned = (line(word.replace("_", " "), _TONES.get(word, "review")) for word in draft_marks(case))
    return joined(toned, ", ")


def gist(case: Case) -> str:
    """The start of its question or, until it has one, of its SQL."""
    words = (case.question or shown_sql(case))[: 4 * _LONGEST_GIST].split()
    return " ".join(words)[:_LONGEST_GIST]


def shown_sql(case: Case) -> str:
    """The query whose rows stand beside it."""
    return next(iter(case.expected_sql), case.draft.wrong_sql)


def describe(case: Case, earlier: Sequence[Case], original: str, database: str) -> Iterator[Text]:
    """`earlier` has the turns before it, the nearest first. `original` is what it rephrases."""
    turns = [_turn_before(turn, before) for turn, before in enumerate(reversed(earlier), 1)]
    yield from turns[-_TURNS_ABOVE:]
    if original:
        yield labelled("Rephrases", line(original, "muted"), "tag")
    yield from _asked_and_expected(case, len(earlier) + 1 if earlier else 0)
    yield Text()
    draft = case.draft
    facts = {
        "Adds": f"the first case on {', '.join(draft.new_tables)}" * bool(draft.new_tables),
        "Seen": counted(draft.seen, "time") * bool(draft.seen),
        "Source": draft.source,
        "Database": database,
        "Tags": ", ".join(tag for tag in case.tags if tag != MODEL_WRITTEN),
        "Context": case.context,
        "Rubric": case.rubric,
    }
    yield from (labelled(name, fact) for name, fact in facts.items() if fact)
    yield from case_text.setting(case)
    if first_turns := turns[:-_TURNS_ABOVE]:
        yield from (line("The conversation began", "muted"), *first_turns)
    if draft.wordings:
        yield line("Also asked as", "muted")
        yield from (block(f"  {wording}") for wording in draft.wordings)


def conversation(turns: Sequence[Case], first_turn: int) -> Iterator[Text]:
    """Drafts that follow each other, each with its question, findings and SQL."""
    for turn, case in enumerate(turns, first_turn):
        yield Text()
        yield from _asked_and_expected(case, turn)


def _turn_before(turn: int, case: Case) -> Text:
    state = line("(draft)" * case.HasField("draft"), "review")
    return joined([line(str(turn), "tag"), line(gist(case), "muted"), state], " ")


def _asked_and_expected(case: Case, turn: int) -> Iterator[Text]:
    question = block(case.question, "strong") or line("It has no question yet.", "review")
    by_model = line(f"({MODEL_WRITTEN})" * case.draft.model_written, "tag")
    yield joined([line(str(turn) * bool(turn), "tag"), question, by_model], " ")
    yield from (block(f"! {finding.detail}", "review") for finding in case.findings)
    if case.draft.disliked and case.expected_sql:
        yield line("Expected SQL", "heading")
    yield from case_text.queries(case)
    if case.draft.disliked:
        yield from _what_went_wrong(case)
    elif case.draft.needs == "sql":
        yield line("It has no expected SQL yet.", "review")


def _what_went_wrong(case: Case) -> Iterator[Text]:
    draft = case.draft
    if draft.comment:
        yield labelled("The user said", draft.comment, "bad")
    if draft.wrong_sql:
        yield line("What went wrong: the disliked SQL", "bad")
        wrong = sql_text(draft.wrong_sql)
        wrong.stylize_before("model.line")
        yield wrong
    else:
        yield line("The disliked answer had no SQL.", "bad")
    if draft.reply:
        yield labelled("The agent said", draft.reply)
