"""Replaces what the server diagnoses with fixed words, so that a snapshot shows only the layout."""

from collections.abc import Iterator

from google.protobuf.message import Message

from sqlassay.v1.common_pb2 import Finding
from sqlassay.v1.results_pb2 import CounterExample, Doubt, Repair, Result, Ruling
from sqlassay.v1.runs_pb2 import CaseChange, Count, Run, RunBreakdown, SharedCause
from sqlassay_tui.wording import reason_word

_CALLS = {
    "results": ("ListResults", "GetResult", "FindCounterExample"),
    "runs": ("GetRunBreakdown", "GetRun", "ListRuns", "CompareRuns"),
    "cases": ("ListCases",),
    "audit": ("AuditCases",),
}
_EXAMPLE = CounterExample(
    tables=[
        {
            "name": "orders",
            "columns": ["id", "customer_id", "amount", "status"],
            "rows": [{"cells": ["1", "NULL", "100.0", "'paid'"]}],
        }
    ],
    expected={"columns": ["count(*)"], "rows": [{"cells": ["1"]}]},
    generated={"columns": ["count(*)"], "rows": [{"cells": ["0"]}]},
)


def steady(client):
    for service, names in _CALLS.items():
        stub = getattr(client, service)
        for name in names:
            setattr(stub, name, _steadied(getattr(stub, name)))


def _steadied(call):
    def steadied(request):
        reply = call(request)
        return _RewordedStream(reply) if isinstance(reply, Iterator) else _reworded(reply)

    return steadied


class _RewordedStream:
    def __init__(self, stream):
        self._stream, self.cancel = stream, stream.cancel

    def __iter__(self):
        return map(_reworded, self._stream)


def _reworded(message):
    match message:
        case Result():
            is_miss = reason_word(message.reason).startswith("different")
            message.hint, message.cause = "a hint on how it differs" * is_miss, "a_cause" * is_miss
        case Doubt():
            message.detail = "a doubt about the match"
            if message.HasField("counter_example"):
                message.counter_example.CopyFrom(_EXAMPLE)
        case Ruling():
            message.rule, message.detail = "a_rule", "the evidence"
        case Repair():
            message.edit = "matches with `an edit`"
        case SharedCause():
            message.summary = (
                "2 answers have one fault, which takes more words to tell than fit on a line"
            )
        case CaseChange():
            message.cause = "why it changed, or still misses" * bool(message.cause)
        case Finding():
            message.detail = "A finding, and its remedy."
        case Run():
            message.databases["default"] = "sqlite:////data/shop.db"
        case RunBreakdown():
            del message.causes[:]
            message.causes.extend([Count(name="a_cause", count=3), Count(name="other", count=1)])
    for _, value in message.ListFields():
        for part in value if hasattr(value, "add") else [value]:
            if isinstance(part, Message):
                _reworded(part)
    return message
