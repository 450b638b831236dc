"""Runs checks, hints and audits on a database, so that one that fails costs only its finding."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import TypeVar, TypeVarTuple

from sqlassay_server.assessment.forms.made_up_rows import differ_only_in_form
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.counter_examples import Searcher
from sqlassay_server.model.clock import is_zone
from sqlassay_server.model.counter_example import Search
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidSql
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Table
from sqlassay_server.sql import single_query
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.warehouses.zones import process_in
from sqlassay_server.workers.protocol import FatalStep, Target
from sqlassay_server.workers.session import Session

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")

_PROBE_SECONDS = 5.0
_STEP_SECONDS = 60


class Inspector:
    """One database as a worker knows it, for as long as one run or call lasts."""

    def __init__(self, session: Session, target: Target) -> None:
        self._session = session
        self._target = target
        self.probe = Probe(target.dialect, lambda: self.schema, self._probed, self._pinned)
        # How many queries the probe has sent.
        self.probes = 0

    def attempt(
        self, step: str, work: Callable[[*Arguments], Value], *arguments: *Arguments
    ) -> Value | None:
        """Seeks one finding, in a step of its own. None if that raises, overruns or crashes.

        Only an outage is raised, since the answer is then assessed again and nothing is lost.
        """
        self._session.warehouse(self._target)
        if any(name.startswith("parse") for name in self._session.fatal_steps):
            return None
        try:
            self._session.step(step, _STEP_SECONDS)
            return work(*arguments)
        except (FatalStep, InvalidSql):
            return None
        except DatabaseUnreachable:
            raise
        except Exception:
            traceback.print_exc()
            return None

    def search(self, pair: Pair, other_matches: Sequence[Pair]) -> Search:
        """Seeks rows on which the answer differs from every expected query that it matches."""
        others = [other.expected_sql for other in other_matches]
        answer, *matched = map(self._pinned, (pair.generated_sql, pair.expected_sql, *others))
        excuse = None
        if pair.policy.rulings:
            excuse = partial(differ_only_in_form, [pair, *other_matches], self.probe)
        # The made-up rows of a SQLite database are in this process, and follow its zone.
        search = dialect_named(self._target.dialect).search
        zone = pair.expected.time_zone if search and search.runs_in_process else None
        with process_in(zone) if zone and is_zone(zone) else nullcontext():
            return self._searcher.search(matched, answer, pair.policy, pair.grade.pairing, excuse)

    def can_differ(self, expected: Sequence[str], sql: str, policy: Policy) -> bool | None:
        """Whether any rows that the schema allows tell a query from all these. None if unknown."""
        answer, *others = map(self._pinned, (sql, *expected))
        return self._free_searcher.can_differ(others, answer, policy)

    def _pinned(self, sql: str) -> str:
        return self._session.pinned(self._target, sql)

    @cached_property
    def schema(self) -> Schema:
        return self._session.warehouse(self._target).schema()

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self.schema, self._query)

    @cached_property
    def _free_searcher(self) -> Searcher:
        return Searcher(self.schema, self._query, keeps_habits=False)

    def _probed(self, sql: str, max_rows: int) -> Table:
        self.probes += 1
        return self._query(sql, max_rows)

    def _query(self, sql: str, max_rows: int) -> Table:
        limits = self._target.limits
        limits = replace(limits, seconds=min(limits.seconds, _PROBE_SECONDS), max_rows=max_rows)
        query = self._pinned(single_query(sql, self._target.dialect))
        return self._session.warehouse(self._target).query(query, limits)


@lru_cache(maxsize=64)
def inspector_of(session: Session, target: Target) -> Inspector:
    return Inspector(session, target)
