from sqlassay.v1.runs_pb2 import Run, Scores
from sqlassay_tui.widgets.trend import Trend


class Sized(Trend):
    inner_width, page_height = 20, 4


def test_three_points_show_and_the_axis_names_its_ends():
    def run(number, low, high, **more):
        scores = Scores(accuracy_low=low, accuracy_high=high, case_count=1000)
        return Run(name=str(number), number=number, scores=scores, **more)

    trend = Sized()
    trend.show([run(3, 0, 0, partial=True), run(2, 0.84, 0.88), run(1, 0.81, 0.81)], None, Run())
    assert [trend.body_line(index).plain.rstrip() for index in range(4)] == [
        " 90% ┤      ░░░░",
        "     │ ▂▂▂▂ ▆▆▆▆",
        " 75% ┤ ████ ████",
        "        #1   #2",
    ]
