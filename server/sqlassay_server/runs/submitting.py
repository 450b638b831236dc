"""Makes an agent's answer ready to be graded."""

from collections.abc import Sequence
from dataclasses import replace

from sqlassay_server.agents.extraction import declared_sql
from sqlassay_server.assessment.submission import Submission
from sqlassay_server.model.answer import Answer, PastTurn
from sqlassay_server.model.case import Case
from sqlassay_server.model.run import Result, Snapshot
from sqlassay_server.sql import split_queries
from sqlassay_server.sql.text.purpose import Purpose, purpose_of


def with_query_to_grade(answer: Answer, case: Case, snapshot: Snapshot) -> Answer:
    """Where it has only the statements that it ran, its SQL is the last one that reads data."""
    if not answer.queries:
        return answer
    schema = snapshot.schema_for(case)
    # A fence around `SHOW TABLES` may be taken for one around prose.
    entries = (declared_sql(each) or each for each in answer.queries)
    queries = tuple(x for entry in entries for x in split_queries(entry, schema.dialect))
    answer = replace(answer, queries=queries)
    # An agent that says that it held back was only looking around.
    if answer.sql or answer.kind:
        return answer
    # A question about the schema is answered by a look at the schema.
    wanted = {Purpose.DATA, *(purpose_of(sql, schema) for sql in snapshot.expected_for(case))}
    last_resorts = () if answer.table else (Purpose.CONSTANT, Purpose.WRITE, Purpose.UNKNOWN)
    for purposes in (wanted, last_resorts):
        for sql in reversed(queries):
            if purpose_of(sql, schema) in purposes:
                return replace(answer, sql=sql)
    return answer


def submission_of(
    snapshot: Snapshot, result: Result, history: Sequence[PastTurn] = (), **policy: bool
) -> Submission:
    """A result's answer as a worker takes it. `policy` overrides the run's."""
    case, answer = result.case, result.answer or Answer()
    as_of, prose = snapshot.as_of_for(case), answer.prose
    told = [case.context, as_of, *case.variables.values(), *(turn.question for turn in history)]
    refused = snapshot.resolution_for(case.database).refused
    return Submission(
        snapshot.expected_for(case),
        answer.sql,
        snapshot.policy_for(case).overridden(policy),
        answer.failure,
        prose,
        as_of,
        question=case.question,
        queries=answer.queries,
        table=answer.table,
        kind=answer.kind,
        expects=case.expects,
        background="\n".join(filter(None, told)) if prose else "",
        earlier_replies="\n".join(turn.reply for turn in reversed(history)) if prose else "",
        refused={sql: refused[sql] for sql in case.expected_sql if sql in refused},
    )
