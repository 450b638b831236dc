"""What is said of the turns that lead to an answer."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from sqlassay.v1.common_pb2 import VERDICT_GOOD
from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.text.lines import block, fit, joined, labelled, line
from sqlassay_tui.text.result_text import standing_text, verdict_symbol, why
from sqlassay_tui.text.sql import sql_text
from sqlassay_tui.text.whole_answer import in_place_of_sql, reply_text

# A question that has less room than this tells nothing.
_NARROWEST_TURN = 24


def turn_lines(earlier: Sequence[Result], width: int, most_lines: int) -> list[Text]:
    """A line for each turn. Where there are too many, the oldest share the first."""
    sharing = max(len(earlier) - most_lines + 1, 1)
    lines = [fit(_turn(each), width) for each in earlier[sharing:]]
    return [_on_one_line(earlier[:sharing], width), *lines] if earlier else []


def describe(turns: Sequence[Result], history: str) -> Iterator[Text]:
    """Each turn with its verdict and what the agent gave, oldest first."""
    if history == "expected":
        note = "The agent was told the earlier turns' expected SQL, and not these answers."
        yield from (line(note, "review"), Text())
    for turn in turns:
        if turn is not turns[0]:
            yield Text()
        reason = "" if turn.verdict == VERDICT_GOOD and not turn.doubts else why(turn)
        title = line(f"Turn {turn.turn}", "heading")
        yield joined([title, line(turn.case_id, "muted"), standing_text(turn), reason])
        yield block(turn.question, "strong")
        if turn.generated_sql:
            yield sql_text(turn.generated_sql)
        elif not turn.reply:
            yield line(f"It gave {in_place_of_sql(turn) or 'no answer'}.", "muted")
        if turn.reply:
            yield labelled("Reply", reply_text(turn))


def _turn(result: Result) -> Text:
    symbol = verdict_symbol(result.verdict, result.reason)
    return joined([line(str(result.turn), "tag"), symbol, line(result.question, "muted")], " ")


def _on_one_line(turns: Sequence[Result], width: int) -> Text:
    """The latest that fit, after the verdicts of the others."""
    told = turns[-max(width // _NARROWEST_TURN, 1) :]
    others = turns[: -len(told)]
    symbols = [verdict_symbol(each.verdict, each.reason) for each in others]
    marks = line(f"1-{len(others)} " if len(others) > 1 else "1 ", "tag") + Text().join(symbols)
    parts = [fit(marks, min(marks.cell_len, width // 4))] if others else []
    for place, turn in enumerate(map(_turn, told)):
        room = width - sum(part.cell_len + 2 for part in parts)
        parts.append(fit(turn, min(turn.cell_len, room // (len(told) - place))))
    return joined(parts, "  ")
