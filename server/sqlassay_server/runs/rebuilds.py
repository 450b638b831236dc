"""Keeps a table that is gone for a moment, as during a dbt run, from making an answer Bad."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from sqlassay_server.assessment.submission import Evaluation
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import DatabaseUnreachable
from sqlassay_server.model.grade import Reason, Verdict
from sqlassay_server.model.table import lacks_a_table
from sqlassay_server.runs.participants import Participants

_PATIENCE_SECONDS = 6.0
_SECONDS_BETWEEN_TRIES = 1.0
# DuckDB and ClickHouse go on to name tables that are there: as a suggestion, or in the whole query.
_OTHER_TABLES = re.compile(r"Did you mean|Maybe you meant|\b[Ii]n scope ")


class Rebuilds:
    """For one run, which waits only once for each table."""

    def __init__(self, participants: Participants) -> None:
        self._participants = participants
        self._snapshot = participants.snapshot
        self._first_met: dict[str, float] = {}

    async def outwait(
        self,
        case: Case,
        sql: str,
        evaluate: Callable[[], Awaitable[Evaluation]],
        on_stage: Callable[[str], None],
    ) -> Evaluation:
        """Evaluates, and tries again for a while if a table is missing that should be there.

        Raises DatabaseUnreachable if one that the run began with stays away, which pauses the run.
        """
        evaluation, met = await evaluate(), set[str]()
        while errors := _on_missing_tables(evaluation):
            known = self._tables_named_in(errors, case)
            if not (known or self._was_good(case, sql)):
                return evaluation
            met |= set(errors)
            since = max(self._first_met.setdefault(each, time.monotonic()) for each in errors)
            if time.monotonic() - since > _PATIENCE_SECONDS:
                await self._refuse_if_gone(known, case)
                return evaluation
            on_stage("waiting for a table")
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
            evaluation = await evaluate()
        # It is back, so another rebuild gets a wait of its own.
        for error in met:
            self._first_met.pop(error, None)
        return evaluation

    def _was_good(self, case: Case, sql: str) -> bool:
        baseline = self._snapshot.gate.baseline
        then = baseline.outcomes.get(case.id) if baseline else None
        return then is not None and (then.verdict, then.generated_sql) == (Verdict.GOOD, sql)

    def _tables_named_in(self, errors: Iterable[str], case: Case) -> set[str]:
        """Of those that the run began with."""
        schema = self._snapshot.schema_for(case)
        words = {word for error in errors for word in _words(_OTHER_TABLES.split(error)[0])}
        named = ((table.name, _words(table.name.rpartition(".")[2])) for table in schema.tables)
        return {name for name, own in named if own and own <= words}

    async def _refuse_if_gone(self, tables: set[str], case: Case) -> None:
        if not tables:
            return
        describe = partial(self._participants.databases.listing, case.database)
        listed = (await self._participants.on_database(describe)).schema.tables
        if gone := tables - {table.name for table in listed}:
            raise DatabaseUnreachable(
                f"The table {min(gone)} was there when the run began, and is gone. "
                "Resume the run once it is back, or start a new one."
            )


def _on_missing_tables(evaluation: Evaluation) -> list[str]:
    grade = evaluation.grade
    # A broken case is no verdict on the agent, and a resume tries it again.
    is_on_agent = grade.verdict is not Verdict.GOOD and grade.reason is not Reason.EXPECTED_FAILED
    if not (is_on_agent and grade.lacked_a_table):
        return []
    summaries = (each.summary for each in evaluation.comparisons)
    errors = (side.error for each in summaries for side in (each.expected, each.generated))
    return list(filter(lacks_a_table, errors))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
