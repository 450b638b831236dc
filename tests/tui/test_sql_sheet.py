"""What a reader sees of two queries: no line is lost, and marks stand on the right words."""

import random
import re

import pytest
from rich.style import Style

from sqlassay.v1.common_pb2 import VERDICT_BAD
from sqlassay.v1.results_pb2 import Result, SqlLine, TextSpan
from sqlassay_tui.text.sql import marked_sql
from sqlassay_tui.text.sql_sheet import SqlSheet
from sqlassay_tui.theme import DARK, Painter
from sqlassay_tui.widgets.result_summary import summary_lines

FOLD = re.compile(r"⋯ (\d+) same lines?(?: \((\d+) on the < side\))?")


def random_lines(dice):
    """Each line names itself: g for the model's, e for the expected side's, b for one of both."""
    lines, share = [], dice.choice([0, 0.1, 0.5])
    for n in range(dice.randrange(25)):
        differs, tail = dice.random() < share, " word" * dice.choice([0, 0, 0, 12])
        ours, theirs = dice.choice(
            [("g", "e"), ("g", ""), ("", "e"), *[("b", "b")] * (not differs)]
        )
        texts = {"generated": ours and f"{ours}{n}{tail}", "expected": theirs and f"{theirs}{n}"}
        texts["expected"] += tail * bool(theirs)
        repairs = [TextSpan()] * (bool(ours) and dice.random() < 0.05)
        given = {side: text for side, text in texts.items() if text}
        lines.append(SqlLine(**given, differs=differs, repair_marks=repairs))
    return lines


def read_off(rows, side):
    """One query's lines by their names, with None for each that a mark counts."""
    found = []
    for text in ((row.left if side == "generated" else row.right).plain for row in rows):
        if fold := FOLD.search(text):
            found += [None] * int(fold[2] if side == "expected" and fold[2] else fold[1])
        found += re.findall(rf"\b[{side[0]}b]\d+", text)
    return found


@pytest.mark.parametrize("seed", range(60))
def test_every_line_is_shown_or_counted_at_its_place(seed):
    dice = random.Random(seed)
    lines, width = random_lines(dice), dice.randrange(16, 60)
    for widths in [(width,), (width, width + 1)]:
        sheet = SqlSheet(lines, widths)
        for rows in (sheet.whole, sheet.differences(), *map(sheet.fitted, (1, 4, 9, 20))):
            assert all(row.left.cell_len <= width for row in rows if "⋯" not in row.left.plain)
            for side in ("generated", "expected"):
                own = [line for line in lines if line.HasField(side)]
                for line, name in zip(own, read_off(rows, side), strict=True):
                    may_fold = not (line.differs or line.repair_marks or rows is sheet.whole)
                    assert name == getattr(line, side).split()[0] or (may_fold and name is None)


@pytest.mark.parametrize("seed", range(30))
def test_stacked_each_query_is_the_lines_without_the_sign_of_the_other(seed):
    dice = random.Random(seed)
    lines = random_lines(dice)
    shown = [row.left.plain for row in SqlSheet(lines, (dice.randrange(16, 60),)).whole]
    for side, other_sign in (("generated", "<"), ("expected", ">")):
        read = " ".join(text[2:] for text in shown if text[0] != other_sign).replace("▲", "")
        assert read.split() == " ".join(getattr(line, side) for line in lines).split()
    # Only a line that both have brings the reader back to the model's query.
    assert "<>" not in "".join(text[0] for text in shown)


def test_marks_stay_on_their_words_after_a_tab_and_differ_without_colour():
    text = marked_sql(
        "a\tb c", [TextSpan(start=2, end=3)], "model.word", [TextSpan(start=5, end=5)]
    )
    strip = Painter(DARK, colour=False).strip(text, 20, Style())
    assert [segment.text for segment in strip if segment.style.underline] == ["b"]
    assert [segment.text for segment in strip if segment.style.reverse] == ["▲"]


def test_a_label_and_a_judgement_push_out_neither_ruling_nor_repair():
    bad = {"verdict": VERDICT_BAD}
    result = Result(
        question="Why? " * 40, label=bad, judgement=bad, ruling=bad, repair={"edit": "x"}
    )
    shown = [text.plain.split()[0] for text in summary_lines(result, 76, 4, "enter")]
    assert shown == ["Why?", "Label", "Ruling", "Repair"]
