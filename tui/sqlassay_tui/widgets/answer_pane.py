"""What the agent told the user, and the statements that it ran."""

from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip

from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.text import whole_answer
from sqlassay_tui.text.lines import joined, line, wrap
from sqlassay_tui.text.whole_answer import has_steps, step_number
from sqlassay_tui.widgets.pane import Pane
from sqlassay_tui.wording import counted

_STEP_INDENT = 10


class AnswerPane(Pane):
    """It opens at the first doubted words. Steps are folded, until the pane has the focus."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("idle")
        self._result = Result()
        # With all steps, and with only the graded and the matching one.
        self._whole: list[Text] = []
        self._folded: list[Text] = []
        # What they were laid out for.
        self._layout: object = None
        self._doubted: list[int] = []
        # The first doubted words are kept in view until the reader scrolls.
        self._follows = True

    def show(self, result: Result) -> None:
        if _told(result) != _told(self._result):
            self._result, self._layout, self._follows = result, None, True
            self.refresh()

    def go_to_difference(self, step: int) -> bool:
        """To doubted words that are out of view. False if there are none that way."""
        self._reveal()
        later = [place for place in self._doubted if place >= self.top + self.page_height]
        places = later if step > 0 else [each for each in self._doubted if each < self.top][::-1]
        if places:
            self.move(places[0] - self.top)
        return bool(places)

    def move(self, lines: int) -> None:
        self._reveal()
        self._follows = False
        super().move(lines)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Before any line is drawn, since it may scroll.
        self._reveal()
        return super().render_lines(crop)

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
        match, graded = (step_number(self._result, role) for role in ("match", "answer"))
        is_folded = self.line_count() < len(self._whole)
        parts: list[Text | str] = [
            line(f"step {match} matches" * bool(match), "good"),
            f"step {graded} is graded" * bool(graded and has_steps(self._result)),
            f"{self.shell.keymap.key('next_pane')} unfolds" * is_folded,
            line(f"↑ {self.top:,}" * bool(self.top), "review"),
        ]
        return joined([*parts, super().footnote()])

    def wanted_lines(self) -> int:
        self._lay_out()
        return len(self._whole)

    def line_count(self) -> int:
        return len(self._lines)

    def body_line(self, index: int) -> Text:
        return self._lines[index] if index < len(self._lines) else Text()

    @property
    def _lines(self) -> list[Text]:
        return self._whole if self.wanted_lines() <= self.page_height else self._folded

    def _reveal(self) -> None:
        self._lay_out()
        if self._follows:
            first, page = next(iter(self._doubted), 0), self.page_height
            self.top = self._within_reach(first - (page - 1) // 2) if first >= page else 0

    def _lay_out(self) -> None:
        # While it is hidden, it has no width of its own.
        width, is_open = max(self.app.size.width - 4, 1), self.screen.focused is self
        if self._layout == (width, is_open):
            return
        result, self._layout = self._result, (width, is_open)
        reply = wrap(whole_answer.reply_text(result), width) if result.reply else []
        self._doubted = [
            place
            for place, each in enumerate(reply)
            if any(span.style == whole_answer.DOUBTED for span in each.spans)
        ]
        if not has_steps(result):
            self._whole = self._folded = reply or [line("It gave no words.", "muted")]
        elif is_open:
            steps = whole_answer.steps_in_full(result)
            self._whole = self._folded = reply + [x for each in steps for x in wrap(each, width)]
        else:
            self._whole, self._folded = reply, [*reply]
            for step, told in zip(
                result.steps, whole_answer.step_lines(result, width), strict=False
            ):
                self._whole += (lines := wrap(told, width, hang=_STEP_INDENT))
                self._folded += lines * (step.role in ("match", "answer"))
            self._folded = self._folded or self._whole


def _told(result: Result) -> tuple[object, ...]:
    """What the pane's lines are made of. A label changes none of it."""
    return result.name, result.reply, result.doubts, result.queries, result.steps
