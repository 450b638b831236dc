"""Cases."""

from collections.abc import Iterable

from sqlassay.names import case_name
from sqlassay.v1 import cases_pb2 as pb
from sqlassay.v1.common_pb2 import Policy
from sqlassay_server.model.case import Case
from sqlassay_server.model.run import Standing
from sqlassay_server.rpc.messages.common import (
    finding_messages,
    policy_overrides,
    reason_message,
    verdict_message,
)
from sqlassay_server.store.case_store import StoredCase


def case_message(case: Case) -> pb.Case:
    return pb.Case(
        case_id=case.id,
        question=case.question,
        expected_sql=case.expected_sql,
        database=case.database,
        tags=case.tags,
        group=case.group,
        context=case.context,
        rubric=case.rubric,
        must_pass=case.must_pass,
        policy=Policy(**case.policy),
        as_of=case.as_of,
    )


def stored_case_message(
    product: str, stored: StoredCase, recent: Iterable[tuple[int, Standing]] = ()
) -> pb.Case:
    message = case_message(stored.case)
    message.name = case_name(product, stored.case.id)
    message.etag = stored.etag
    message.update_time.FromDatetime(stored.updated_at)
    message.findings.extend(finding_messages(stored.findings))
    for run_number, standing in recent:
        message.recent_verdicts.add(
            run_number=run_number,
            verdict=verdict_message(standing.verdict),
            reason=reason_message(standing.reason),
        )
    return message


def case_record(case_id: str, message: pb.Case) -> Case:
    return Case(
        id=case_id,
        question=message.question,
        expected_sql=tuple(sql for sql in message.expected_sql if sql.strip()),
        database=message.database,
        tags=tuple(message.tags),
        group=message.group,
        context=message.context,
        rubric=message.rubric,
        must_pass=message.must_pass,
        policy=policy_overrides(message.policy),
        as_of=message.as_of,
    )
