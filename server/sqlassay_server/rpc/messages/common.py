"""The messages that several services share."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime

from google.protobuf.timestamp_pb2 import Timestamp

from sqlassay.v1 import common_pb2 as pb
from sqlassay_server.formats.input_file import InputFile, ReadOptions
from sqlassay_server.model.answer import Turn, Usage
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.grade import Reason, Verdict
from sqlassay_server.model.policy import PolicyOverrides


def verdict_message(verdict: Verdict | None) -> pb.Verdict.ValueType:
    return pb.Verdict.Value(f"VERDICT_{verdict or 'UNSPECIFIED'}")


def reason_message(reason: Reason | None) -> pb.Reason.ValueType:
    return pb.Reason.Value(f"REASON_{reason.name if reason else 'UNSPECIFIED'}")


def usage_message(usage: Usage | None) -> pb.Usage | None:
    return pb.Usage(**asdict(usage)) if usage else None


def turn_messages(turns: Iterable[Turn], prefix: str = "") -> list[pb.Turn]:
    return [pb.Turn(role=prefix + turn.role, content=turn.content) for turn in turns]


def policy_overrides(policy: pb.Policy) -> PolicyOverrides:
    return {field.name: value for field, value in policy.ListFields()}


def timestamp(moment: datetime) -> Timestamp:
    message = Timestamp()
    message.FromDatetime(moment)
    return message


def finding_messages(findings: Iterable[Finding]) -> list[pb.Finding]:
    return [pb.Finding(kind=each.kind, detail=each.detail) for each in findings]


def input_file_of(file: pb.File) -> InputFile:
    given = file.options
    options = ReadOptions(given.format, given.encoding, given.sheet, dict(given.columns))
    return InputFile(file.content, file.filename or "the file", options)
