"""A case's answers in two runs, as the lines of one diff."""

from collections.abc import Sequence

from sqlassay.client import Client
from sqlassay.names import result_ids, result_name
from sqlassay.v1.results_pb2 import CompareSqlRequest, GetResultRequest, Result, SqlLine
from sqlassay.v1.runs_pb2 import CaseChange
from sqlassay_tui.text.whole_answer import DOUBTED, doubts_reply, in_place_of_sql, reply_text
from sqlassay_tui.widgets.sql_diff import as_written
from sqlassay_tui.wording import result_mark

# A longer reply would push the SQL out of view.
_REPLY_SHOWN = 200


def old_beside_new(client: Client, case: CaseChange) -> tuple[Result, Sequence[SqlLine]]:
    """Also gives the new result. What the SQL cannot tell stands above it, as comments. Blocks."""

    def result(name: str) -> Result:
        return client.results.GetResult(GetResultRequest(name=name)) if name else Result()

    def turn_before(turn: Result) -> str:
        if not turn.follows:
            return ""
        run_id = result_ids(turn.name)[0]
        before = result(result_name(run_id, turn.follows, turn.attempt))
        return f"after turn {before.turn}, {' '.join(result_mark(before))}: {before.question}"

    both = old, new = result(case.base_result), result(case.new_result)
    lines: Sequence[SqlLine] = as_written("", new.generated_sql)
    if old.name:
        request = CompareSqlRequest(result=old.name, other_sql=new.generated_sql)
        lines = client.results.CompareSql(request).sql_lines
    remarks = [[*map(turn_before, both)]]
    if any(in_place_of_sql(each) or doubts_reply(each) for each in both):
        remarks.append([_excerpt(each) or in_place_of_sql(each) for each in both])
    return new, [*(x for pair in remarks for x in as_written(*map(_comment, pair))), *lines]


def _excerpt(result: Result) -> str:
    """The reply's start, or what is around its first doubted words."""
    reply = reply_text(result)
    first = next((span.start for span in reply.spans if span.style == DOUBTED), 0)
    start = max(first - _REPLY_SHOWN // 2, 0)
    end = start + _REPLY_SHOWN
    return "…" * bool(start) + reply.plain[start:end] + "…" * (end < len(reply))


def _comment(text: str) -> str:
    return f"-- {' '.join(text.split())}" if text else ""
