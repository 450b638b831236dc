"""The job that assesses a batch of answers, and shares expected results with other batches."""

import pickle
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlassay_server.assessment.submission import Evaluation, Executed, Known, Submission
from sqlassay_server.model.case import Query
from sqlassay_server.model.grade import MISSES
from sqlassay_server.model.table import Table
from sqlassay_server.workers.batches import do_in_turn
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session

# A database's name, the way to it, and an answer.
Entry = tuple[str, Target, Submission]

_LARGEST_SHARED_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Batch:
    entries: Sequence[Entry]
    # Results from earlier batches, which the backend keeps without opening them.
    given: Mapping[Query, bytes]
    # The queries that later batches will need.
    wanted: Collection[Query]


@dataclass(frozen=True, slots=True)
class Progress:
    # For the first entries: at least one, and as many as were quickly done.
    evaluations: Sequence[Evaluation]
    shared: Mapping[Query, bytes]


def assess_answers(session: Session, batch: Batch) -> Progress:
    from sqlassay_server.assessment.pipeline import Assessed, assess

    known: dict[str, Known] = defaultdict(dict)
    for (database, sql), packed in batch.given.items():
        known[database][sql] = pickle.loads(packed)

    earlier: dict[str, list[Assessed]] = defaultdict(list)

    def assess_one(entry: Entry) -> Evaluation:
        database, target, submission = entry
        for sql in submission.expected_sql:
            if sql in known[database] and not _fits(known[database][sql]):
                del known[database][sql]
        done = assess(session, target, submission, known[database], earlier[database])
        if submission.policy.rulings and done.grade.reason in MISSES:
            return replace(done, grade=replace(done.grade, had_rulings=True))
        return done

    started = time.time()
    evaluations = do_in_turn(session, assess_one, batch.entries)
    left = batch.entries[len(evaluations) :]
    wanted = {*batch.wanted, *((name, sql) for name, _, each in left for sql in each.expected_sql)}
    shared = {
        (database, sql): pickle.dumps(executed)
        for database, sql in wanted
        if (executed := known[database].get(sql)) and executed.at >= started and _fits(executed)
    }
    return Progress(evaluations, shared)


def _fits(executed: Executed) -> bool:
    table = executed.outcome
    return not isinstance(table, Table) or (
        not table.truncated and table.data.nbytes <= _LARGEST_SHARED_BYTES
    )
