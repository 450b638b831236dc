import pytest

from sqlassay.v1.results_pb2 import Repair, Result
from sqlassay_tui.text.result_text import why


@pytest.mark.parametrize(
    ("edit", "shown"), [("with `x`", "repair: `x`"), ("without `x`", "repair: without `x`")]
)
def test_a_list_shortens_a_repair_and_keeps_its_sense(edit, shown):
    assert why(Result(repair=Repair(edit=f"matches on this data {edit}"))).plain == shown
