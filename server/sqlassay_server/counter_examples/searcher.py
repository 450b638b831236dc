"""The search: draw a database, see whether it splits the queries, shrink it, and make sure."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, cached_property, partial
from random import Random

from sqlassay_server.counter_examples import summaries
from sqlassay_server.counter_examples.data.database_generator import DatabaseGenerator
from sqlassay_server.counter_examples.data.database_plan import Database, DatabasePlan
from sqlassay_server.counter_examples.data.domains import NULL, Domain
from sqlassay_server.counter_examples.data.table_profiles import TableProfile
from sqlassay_server.counter_examples.live_schema import LiveSchema, Query
from sqlassay_server.counter_examples.referee import Excuse, Referee, Trial
from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.counter_examples.sandbox_results import SandboxResult, is_miss
from sqlassay_server.counter_examples.sandboxes import open_sandbox
from sqlassay_server.counter_examples.shadowing import shadowed
from sqlassay_server.counter_examples.shrinking import shrunk, without_needless_nulls
from sqlassay_server.counter_examples.stand_ins import Content
from sqlassay_server.model.counter_example import CounterExample, Rows, Search
from sqlassay_server.model.errors import InvalidSql, QueryTimeout
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.schema import Schema
from sqlassay_server.sql.text.names import folded

_TRIALS = 200
_SEED = 0
_MOST_SHRINKS = 5
_SECONDS = 20
# With fewer trials that give a row, to have found no difference says little.
_FEWEST_WITH_ROWS = 20


class Searcher:
    """For one database. What it learns of the tables serves every later search."""

    def __init__(
        self, schema: Schema, query: Query, trials: int = _TRIALS, *, keeps_habits: bool = True
    ) -> None:
        """Habits are what today's data keeps to, though the schema does not ask it."""
        self._open_schema = partial(LiveSchema, schema, query)
        self._trials = trials
        self._profile_of = cache(lambda table: TableProfile(table, self._schema, keeps_habits))

    @cached_property
    def _schema(self) -> LiveSchema:
        return self._open_schema()

    def search(
        self,
        expected: Sequence[str],
        generated: str,
        policy: Policy,
        pairing: Sequence[int],
        excuse: Excuse | None = None,
    ) -> Search:
        """A find splits the answer from every one of the expected queries."""
        try:
            with self._opened((*expected, generated), policy, pairing, excuse) as (plan, referee):
                return self._try(plan, referee)
        except NoSearch as refusal:
            return Search(summaries.of_refusal(str(refusal)))
        except QueryTimeout:
            return Search("the search met a query's time limit and stopped, which proves nothing")
        except InvalidSql as error:
            return Search(summaries.of_refusal(f"one of its queries failed: {error}"))

    def can_differ(self, expected: Sequence[str], generated: str, policy: Policy) -> bool | None:
        """A search that shrinks nothing. None if it could not put the queries to the test."""
        end, with_rows = time.monotonic() + _SECONDS, 0
        with (
            suppress(NoSearch, InvalidSql),
            self._opened((*expected, generated), policy, ()) as (plan, referee),
        ):
            for drawn, known in self._drawn(plan, referee):
                if time.monotonic() > end:
                    return None
                results = known or referee.results_if_any(drawn)
                if results and referee.differ(results) and referee.splits(referee.lawful(drawn)):
                    return True
                with_rows += any(any(row) for each in results for row in each.rows)
            # Of a type such as an enum, it knows only the values that it has seen.
            tested = (field for field, literals in plan.clues.literals.items() if literals)
            is_blind = any(type(field.domain) is Domain for field in tested)
            return None if is_blind or with_rows < _FEWEST_WITH_ROWS else False
        return None

    @contextmanager
    def _opened(
        self,
        sql: Sequence[str],
        policy: Policy,
        pairing: Sequence[int],
        excuse: Excuse | None = None,
    ) -> Iterator[tuple[DatabasePlan, Referee]]:
        queries = [shadowed(each, self._schema) for each in sql]
        plan = DatabasePlan(queries, self._profile_of)
        if not plan.read:
            raise NoSearch("neither query reads a table")
        with closing(open_sandbox(self._schema)) as sandbox:
            texts = [query.sql for query in queries]
            yield plan, Referee(texts, plan, sandbox, self._schema, policy, pairing, excuse)

    def replay(
        self, example: CounterExample, expected: str, generated: str, policy: Policy
    ) -> CounterExample | None:
        """What the queries give on the stored rows today, or None if that no longer differs.

        Raises NoSearch or InvalidSql if they cannot be run on those rows.
        """
        queries = [shadowed(sql, self._schema) for sql in (expected, generated)]
        read = {name: table for query in queries for name, table in query.tables.items()}
        if missing := read.keys() - {table.name for table in example.tables}:
            raise NoSearch(f"the counter-example has no rows for {min(missing)}")
        contents = []
        for table in (table for table in example.tables if table.name in read):
            profile = self._profile_of(read[table.name])
            columns = [folded(name, self._schema.dialect) for name in table.columns]
            if gone := set(columns) - profile.fields.keys():
                raise NoSearch(f"{table.name} no longer has the column {min(gone)}")
            rows = [dict(zip(columns, row, strict=True)) for row in table.rows]
            contents.append(Content(profile, columns, rows))
        with closing(open_sandbox(self._schema)) as sandbox:
            sandbox.load(contents)
            wanted, got = (sandbox.run(query.sql) for query in queries)
        return self._told(example.tables, wanted, got) if is_miss(wanted, got, policy) else None

    def _drawn(self, plan: DatabasePlan, referee: Referee) -> Iterator[Trial]:
        generator, half = DatabaseGenerator(plan, Random(_SEED)), self._trials // 2
        # A difference on tidy data is the more convincing, so that is sought first.
        for untidy, trials in ((False, range(half)), (True, range(half, self._trials))):
            yield from referee.screened(map(partial(generator.draw, untidy=untidy), trials))

    def _try(self, plan: DatabasePlan, referee: Referee) -> Search:
        end = time.monotonic() + _SECONDS
        failure, tried, with_rows, shrinks = None, 0, 0, 0
        for drawn, known in self._drawn(plan, referee):
            if shrinks == _MOST_SHRINKS or time.monotonic() > end:
                break
            try:
                results = known or referee.results(drawn)
                if is_split := referee.differ(results):
                    database = referee.lawful(drawn)
                    is_split = referee.splits(database)
            except QueryTimeout:
                raise
            except InvalidSql as error:
                # Such as a division by zero, which is no result to compare.
                failure = error
                continue
            tried, with_rows = tried + 1, with_rows + any(result.rows for result in results)
            if is_split:
                shrinks += 1
                database = shrunk(database, plan, referee.splits)
                database = without_needless_nulls(database, plan, referee.splits)
                if referee.confirms(database):
                    example = self._example(database, plan, referee)
                    return Search(summaries.of_find(example, _new_nulls(database, plan)), example)
        if failure and not tried:
            raise failure
        return Search(summaries.of_nothing(tried, with_rows))

    def _example(self, database: Database, plan: DatabasePlan, referee: Referee) -> CounterExample:
        tables = tuple(
            Rows(
                part.profile.name,
                tuple(part.profile.columns[name].name for name in part.shown),
                tuple(
                    tuple(row[name] for name in part.shown) for row in database[part.profile.name]
                ),
            )
            for part in plan.read
        )
        expected, *_, generated = referee.results(database)
        return self._told(tables, expected, generated)

    def _told(self, tables: tuple[Rows, ...], *results: SandboxResult) -> CounterExample:
        expected, generated = (result.as_literals(self._schema.search) for result in results)
        return CounterExample(tables, expected, generated)


def _new_nulls(database: Database, plan: DatabasePlan) -> list[str]:
    return [
        f"{part.profile.name}.{part.profile.columns[name].name}"
        for part in plan.read
        for name in part.shown
        if any(row[name] == NULL for row in database[part.profile.name])
        and part.profile.never_null(name)
    ]
