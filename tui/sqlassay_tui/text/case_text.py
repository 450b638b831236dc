"""What is said of one case."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.strength_wording import WEAK, weaknesses
from sqlassay_tui.text.lines import block, joined, labelled, line
from sqlassay_tui.text.sql import sql_text
from sqlassay_tui.text.whole_answer import as_asked, expectation, variables_text

# Later turns are indented no further, and say their number.
_DEEPEST_TURN = 4
_TURNS_TOLD = 2


def question_cell(case: Case, turn: int, *, is_under: bool) -> Text:
    """`is_under`: the turn before it is listed. Otherwise the row above is a stranger."""
    mark = f"turn {turn}:" * (turn > 1)
    if mark and is_under:
        mark = "  " * (min(turn, _DEEPEST_TURN) - 2) + "└" + str(turn) * (turn > _DEEPEST_TURN)
    return joined([line(mark, "tag"), as_asked(case.question, case.variables)], " ")


def describe(case: Case, earlier: Sequence[Case], facts: Mapping[str, str]) -> Iterator[Text]:
    """`earlier` has the turns before it, the nearest first."""
    for turn, before in list(enumerate(reversed(earlier), 1))[-_TURNS_TOLD:]:
        yield labelled(str(turn), line(before.question[:200], "muted"), "tag")
    number = line(str(len(earlier) + 1) * bool(earlier), "tag")
    yield joined([number, block(case.question, "strong")], " ")
    yield from (block(f"! {x.detail}", "review") for x in case.findings if x.kind != WEAK)
    yield from queries(case)
    yield from (block(f"! {each}", "review") for each in weaknesses(case.findings))
    if not (case.expected_sql or case.expects):
        yield line("No expected SQL: a person or a rubric decides.", "muted")
    yield from setting(case)
    yield from (labelled(name, fact) for name, fact in facts.items() if fact)


def queries(case: Case) -> Iterator[Text]:
    for place, query in enumerate(case.expected_sql, 1):
        if len(case.expected_sql) > 1:
            yield line(f"-- {place} of {len(case.expected_sql)}", "sql.comment")
        yield sql_text(query)


def setting(case: Case, question_before: str = "", label_width: int = 0) -> list[Text]:
    """How it is asked, and whether the agent should hold back. Empty for a plain case."""
    held_back = f"{expectation(case.expects)}, so it has no SQL"
    facts = {
        "Follows": joined([case.follows, line(question_before, "muted")]),
        "Expects": line(held_back * bool(case.expects)),
        "Variables": variables_text(case.variables),
    }
    return [labelled(name.ljust(label_width), fact) for name, fact in facts.items() if fact]
