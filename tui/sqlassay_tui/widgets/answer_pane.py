"""What the agent told the user, and the statements that it ran."""

from rich.text import Text

from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.text import whole_answer
from sqlassay_tui.text.lines import joined, line, wrap
from sqlassay_tui.text.whole_answer import has_steps, step_number
from sqlassay_tui.widgets.pane import Pane
from sqlassay_tui.wording import counted

_STEP_INDENT = 10


class AnswerPane(Pane):
    """It opens at the first doubted words. A step has one line, until the pane has the focus."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("idle")
        self._result = Result()
        self._lines: list[Text] = []
        # What the lines were laid out for.
        self._layout: object = None
        self._doubted: list[int] = []
        # The line that is kept in view until the reader scrolls.
        self._wanted: int | None = None
        self._is_scrolled = False

    def show(self, result: Result) -> None:
        if _told(result) != _told(self._result):
            self._layout, self._is_scrolled = None, False
        self._result = result
        self.refresh()

    def go_to_difference(self, step: int) -> bool:
        """To doubted words that are out of view. False if there are none that way."""
        self.line_count()
        later = [place for place in self._doubted if place >= self.top + self.page_height]
        places = later if step > 0 else [each for each in self._doubted if each < self.top][::-1]
        if places:
            self.move(places[0] - self.top)
        return bool(places)

    def move(self, lines: int) -> None:
        self.line_count()
        self._is_scrolled = True
        super().move(lines)

    def headings(self) -> list[Text | str]:
        result = self._result
        marks = sum(len(doubt.reply_marks) for doubt in result.doubts)
        parts: list[Text | str] = [
            "Reply" * bool(result.reply or not has_steps(result)),
            line(f"»{marks:,} doubted«" * bool(marks), "review"),
            whole_answer.in_place_of_sql(result),
            counted(len(result.steps), "step") * has_steps(result),
        ]
        return [joined(parts)]

    def footnote(self) -> Text | str:
        self.line_count()
        match, graded = (step_number(self._result, role) for role in ("match", "answer"))
        roles: list[Text | str] = [
            line(f"step {match} matches" * bool(match), "good"),
            f"step {graded} is graded" * bool(graded and has_steps(self._result)),
        ]
        above = line(f"↑ {self.top:,}" * bool(self.top), "review")
        return joined([*roles, above, super().footnote()])

    def wanted_lines(self, outer_width: int) -> int:
        """It is asked before it has a size of its own."""
        return len(self._lay_out(max(outer_width - 4, 1)))

    def line_count(self) -> int:
        count = len(self._lay_out(self.inner_width)) if self.outer_size.width else 0
        if not self._is_scrolled:
            first = (self._wanted or 0) - (self.page_height - 1) // 2
            is_in_view = (self._wanted or 0) < self.page_height - 1
            self.top = 0 if is_in_view else max(min(first, count - self.page_height), 0)
        return count

    def body_line(self, index: int) -> Text:
        return self._lines[index] if index < len(self._lines) else Text()

    def _lay_out(self, width: int) -> list[Text]:
        if self._layout == (layout := (width, self.has_focus)):
            return self._lines
        result, self._layout = self._result, layout
        lines = wrap(whole_answer.reply_text(result), width) if result.reply else []
        self._doubted = [
            place
            for place, each in enumerate(lines)
            if any(span.style == whole_answer.DOUBTED for span in each.spans)
        ]
        self._wanted = next(iter(self._doubted), None)
        if has_steps(result) and self.has_focus:
            lines += [x for each in whole_answer.steps_in_full(result) for x in wrap(each, width)]
        elif has_steps(result):
            steps = whole_answer.step_lines(result, width)
            lines += [x for each in steps for x in wrap(each, width, hang=_STEP_INDENT)]
        self._lines = lines or [line("No reply.", "muted")]
        return self._lines


def _told(result: Result) -> tuple[object, ...]:
    """What the pane's lines are made of. A label changes none of it."""
    return result.name, result.reply, result.doubts, result.queries, result.steps
