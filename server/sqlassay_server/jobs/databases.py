"""A product's databases, reached through the workers."""

import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Self, TypeVar, TypeVarTuple

from sqlassay_server.assessment.submission import Evaluation, Submission
from sqlassay_server.dbt.jinja_tags import may_hold_jinja, split_around_tags, uses_dbt
from sqlassay_server.dbt.manifest_file import manifest_at
from sqlassay_server.dbt.relations import Relations
from sqlassay_server.dbt.resolving import resolve
from sqlassay_server.jobs import audit_case
from sqlassay_server.jobs.assess_answers import Batch, Progress, assess_answers
from sqlassay_server.jobs.describe_database import Description, connect, describe
from sqlassay_server.model.case import Case
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import InvalidSql, WrongState
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.product import Product
from sqlassay_server.model.resolution import Resolution
from sqlassay_server.model.strength import Strength
from sqlassay_server.model.table import Table
from sqlassay_server.sql import split_queries
from sqlassay_server.warehouses import dialect_of, is_driver_variable, place_of, resolve_uri
from sqlassay_server.workers.pool import WorkerPool
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session, refuse_if_too_long

Arguments = TypeVarTuple("Arguments")
Item = TypeVar("Item")
Value = TypeVar("Value")

_AT_ONCE = 4
_QUEUED = 64


class Databases:
    """Leaving the `with` block lets go of the connections. Threads may share one.

    Each method takes a database as a case names it, so empty for a product's only one.
    """

    def __init__(self, pool: WorkerPool, product: Product, environment: Environment) -> None:
        self._pool = pool
        self._product = product
        self.environment = environment
        self._targets: dict[str, Target] = {}
        self._relations: dict[str, Relations] = {}
        self._relating = threading.RLock()
        self._cancelled = threading.Event()
        self._visit = uuid.uuid4().hex

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.disconnect_idle()

    def cancel(self) -> None:
        """Stops the queries under way and all later ones, which raise Cancelled."""
        self._cancelled.set()

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def connect(self, database: str) -> None:
        self._pool.run(connect, self.target(database), cancelled=self._cancelled)

    def listing(self, database: str) -> Description:
        """What the database alone says of itself."""
        return self._pool.run(describe, self.target(database), cancelled=self._cancelled)

    def describe(self, database: str) -> Description:
        """With dbt's descriptions, where the product has a manifest."""
        if not self._product.dbt:
            return self.listing(database)
        manifest = manifest_at(self._product.dbt, self._product.directory)
        found = self.listing(database)
        relations = Relations(manifest, found.schema)
        self._relations[self._product.database_named(database)] = relations
        return replace(found, schema=relations.described())

    def relations(self, database: str) -> Relations | None:
        """dbt's, as they were when the database was last described. None without a manifest."""
        if not self._product.dbt:
            return None
        name = self._product.database_named(database)
        with self._relating:
            if name not in self._relations:
                self.describe(name)
        return self._relations[name]

    def resolved(self, sql: str, database: str = "") -> str:
        """One query, with tables in place of dbt's ref() and source(). Never for an answer.

        Raises InvalidSql, or WrongState for want of the manifest. Without dbt it changes nothing.
        """
        if not (self._product.dbt and may_hold_jinja(sql)):
            return sql
        refuse_if_too_long(sql)
        return self.resolver(database)(sql)

    def resolver(self, database: str = "") -> Callable[[str], str]:
        """`resolved`, in a form that can be sent to a worker."""
        relations = self.relations(database)
        return partial(resolve, relations) if relations else str

    def runnable(self, sql: str, database: str) -> str:
        """As `resolved`, but it also refuses a ref() where the product has no manifest."""
        if not self._product.dbt and uses_dbt(sql, self.target(database).dialect):
            raise InvalidSql(
                "ref() and source() need a dbt manifest. Give the product one, as in "
                "`dbt: target/manifest.json`, or give `check` one with --dbt."
            )
        return self.resolved(sql, database)

    def resolution(self, database: str, queries: Iterable[str]) -> Resolution:
        """Of many queries, of which one that stands for nothing holds up no other."""
        resolved, refused = {}, {}
        for sql in queries:
            try:
                if sql not in resolved and (plain := self.runnable(sql, database)) != sql:
                    resolved[sql] = plain
            except InvalidSql as error:
                refused[sql] = str(error)
        return Resolution(resolved, refused)

    def as_run(self, case: Case) -> Case:
        """With its expected SQL resolved, as far as it can be. Not for storing."""
        try:
            resolution = self.resolution(case.database, case.expected_sql)
        except WrongState:
            # A missing manifest must not hold up the edit of another case, which needs none.
            return case
        return replace(case, expected_sql=tuple(map(resolution.of, case.expected_sql)))

    def split(self, database: str, texts: Sequence[str]) -> tuple[str, ...]:
        """The distinct queries in texts that may each hold several."""
        queries: list[str] = []
        for text in texts:
            refuse_if_too_long(text)
            dialect = self.target(database).dialect
            queries += (split_around_tags if self._product.dbt else split_queries)(text, dialect)
        return tuple(dict.fromkeys(queries))

    def validate(self, database: str, queries: Sequence[str]) -> list[str]:
        """The fingerprint of each query's result. Raises InvalidSql."""
        if not queries:
            return []
        arguments = self.target(database), queries, self.resolution(database, queries)
        return self._pool.run(audit_case.validate, *arguments, cancelled=self._cancelled)

    def audit(
        self, case: Case, *, must_run: bool = False, shown_rows: int = 0
    ) -> audit_case.CaseAudit:
        if not case.expected_sql:
            return audit_case.CaseAudit((), {}, frozenset())
        target, policy = self._setting_of(case)
        resolution = self.resolution(case.database, case.expected_sql)
        arguments = target, case, policy, must_run, resolution, shown_rows
        return self._pool.run(audit_case.audit, *arguments, cancelled=self._cancelled)

    def strength(self, case: Case, questions: Sequence[str]) -> dict[str, Strength]:
        """Of the case under each of these wordings."""
        target, policy = self._setting_of(case)
        resolution = self.resolution(case.database, case.expected_sql)
        arguments = target, tuple(map(resolution.of, case.expected_sql)), policy, questions
        return self._pool.run(audit_case.strength, *arguments, cancelled=self._cancelled)

    def _setting_of(self, case: Case) -> tuple[Target, Policy]:
        policy = Policy().overridden(self._product.grading).overridden(case.policy)
        target = self.target(case.database)
        return replace(target, as_of=case.as_of or target.as_of), policy

    def duplicates(self, cases: Sequence[Case]) -> dict[str, Finding]:
        dialect = self.target(cases[0].database).dialect
        cases = [self.as_run(case) for case in cases] if self._product.dbt else cases
        return self._pool.run(audit_case.duplicates, cases, dialect, cancelled=self._cancelled)

    def run(
        self,
        job: Callable[[Session, *Arguments], Value],
        *arguments: *Arguments,
        on_step: Callable[[str], None] | None = None,
    ) -> Value:
        """Any job, in a worker. It stops when the queries here do."""
        return self._pool.run(job, *arguments, cancelled=self._cancelled, on_step=on_step)

    def map(
        self, work: Callable[[Item], Value], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Value]]:
        """Several at once, and in order. If it is left early, all work here is cancelled."""
        under_way: deque[tuple[Item, Future[Value]]] = deque()

        def finish_first() -> tuple[Item, Value]:
            item, future = under_way.popleft()
            return item, future.result()

        with ThreadPoolExecutor(_AT_ONCE) as threads:
            try:
                for item in items:
                    under_way.append((item, threads.submit(work, item)))
                    if len(under_way) == _QUEUED:
                        yield finish_first()
                while under_way:
                    yield finish_first()
            except BaseException:
                self.cancel()
                raise

    def preview(self, database: str, sql: str, max_rows: int) -> Table:
        target = self.target(database)
        target = replace(target, limits=replace(target.limits, max_rows=max_rows))
        return self._pool.run(Session.execute, target, sql, cancelled=self._cancelled)

    def evaluate(self, database: str, submission: Submission) -> Evaluation:
        batch = Batch([(database, self.target(database), submission)], given={}, wanted=())
        return self.evaluate_batch(batch).evaluations[0]

    def evaluate_batch(
        self, batch: Batch, on_step: Callable[[str], None] | None = None
    ) -> Progress:
        done = self._pool.run(assess_answers, batch, cancelled=self._cancelled, on_step=on_step)
        redact = self.environment.redact
        evaluations = [
            replace(each, grade=each.grade.redacted(redact)) if each.grade.hint else each
            for each in done.evaluations
        ]
        return replace(done, evaluations=evaluations)

    def whereabouts(self, database: str) -> str:
        """Which database a name stands for today, for people to read."""
        # A password such as "postgres" is also a word of the URI, and blanking that would tell it.
        return place_of(self.environment.redact_sql(self.target(database).uri)).removesuffix("://")

    def target(self, database: str) -> Target:
        if database not in self._targets:
            written = self._product.databases[self._product.database_named(database)]
            uri = resolve_uri(self.environment.expand(written), self._product.directory)
            variables = self.environment.variables.items()
            for_driver = tuple(sorted(item for item in variables if is_driver_variable(item[0])))
            self._targets[database] = Target(
                uri,
                dialect_of(uri),
                self._product.limits,
                for_driver,
                self._visit,
                self._product.time_zone,
                self._product.as_of,
            )
        return self._targets[database]
