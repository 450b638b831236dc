"""Decides whether one database tells the queries apart, by more than an unsettled order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice, permutations, product
from math import factorial, prod
from random import Random

from sqlassay_server.counter_examples.data.database_plan import Database, DatabasePlan
from sqlassay_server.counter_examples.live_schema import LiveSchema
from sqlassay_server.counter_examples.sandbox_results import SandboxResult, differ, is_miss
from sqlassay_server.counter_examples.sandboxes import Ctes, Sandbox
from sqlassay_server.counter_examples.stand_ins import Content
from sqlassay_server.counter_examples.tie_probes import Probes, probes_of
from sqlassay_server.model.errors import InvalidSql, QueryTimeout
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table
from sqlassay_server.sql.text.names import quoted

_ORDERS_TRIED = 3
# No probe shows that a bare column depends on the order of rows.
_ORDERS_TRIED_WITH_BARE_COLUMNS = 72
_MOST_RUN_ALONE = 40

# Whether an expected query's result, given with its place, and the answer's differ only in form.
Excuse = Callable[[int, Table, Table], bool]
# A database, with the queries' results on it if they are known yet.
Trial = tuple[Database, list[SandboxResult] | None]


class Referee:
    """The last of the queries is the generated one."""

    def __init__(
        self,
        queries: Sequence[str],
        plan: DatabasePlan,
        sandbox: Sandbox,
        schema: LiveSchema,
        policy: Policy,
        pairing: Sequence[int],
        excuse: Excuse | None = None,
    ) -> None:
        self._excuse = excuse
        self._queries, self._plan, self._sandbox = queries, plan, sandbox
        self._schema, self._policy, self._pairing = schema, policy, pairing
        self._has_bare_columns = schema.traits.takes_first_row
        self._probes = cache(self._find_probes)

    def results(self, database: Database) -> list[SandboxResult]:
        self._load(database)
        return [self._sandbox.run(sql) for sql in self._queries]

    def results_if_any(self, database: Database) -> list[SandboxResult]:
        """Empty if a query fails on these rows, as by a division by zero."""
        try:
            return self.results(database)
        except QueryTimeout:
            raise
        except InvalidSql:
            return []

    def screened(self, databases: Iterable[Database]) -> Iterator[Trial]:
        """Outside memory, all are run at once, and only so many get queries of their own."""
        if not isinstance(self._sandbox, Ctes):
            yield from ((database, None) for database in databases)
            return
        drawn, left = list(databases), _MOST_RUN_ALONE
        for database, results in zip(drawn, self._at_once(self._sandbox, drawn), strict=True):
            is_cleared = results is not None and not self.differ(results)
            if is_cleared or left > 0:
                left -= not is_cleared
                yield database, results

    def _at_once(
        self, sandbox: Ctes, databases: list[Database]
    ) -> Sequence[list[SandboxResult] | None]:
        """It loses the order of rows, and one database's error is that of all."""
        if databases and self._policy.row_order != "require":
            contents = [self._contents(database) for database in databases]
            with suppress(InvalidSql):
                by_query = [sandbox.run_on_each(contents, sql) for sql in self._queries]
                return [list(results) for results in zip(*by_query, strict=True)]
        return [None] * len(databases)

    def differ(self, results: list[SandboxResult], policy: Policy | None = None) -> bool:
        *expected, generated = results
        if not all(differ(x, generated, policy or self._policy, self._pairing) for x in expected):
            return False
        excuse = self._excuse
        return not excuse or not any(
            excuse(place, each.table(), generated.table()) for place, each in enumerate(expected)
        )

    def splits(self, database: Database) -> bool:
        """A quick test, for a search and for shrinking. `confirms` has the last word."""
        try:
            results = self.results(database)
            orders = int(self._has_bare_columns)
            return self.differ(results) and self._is_settled(database, results, orders)
        except QueryTimeout:
            raise
        except InvalidSql:
            return False

    def confirms(self, database: Database) -> bool:
        try:
            *expected, generated = results = self.results(database)
            is_missed = all(is_miss(each, generated, self._policy) for each in expected)
            if not (is_missed and self.differ(results)):
                return False
            orders = _ORDERS_TRIED_WITH_BARE_COLUMNS if self._has_bare_columns else _ORDERS_TRIED
            if not self._is_settled(database, results, orders):
                return False
            # The columns that are left out must make no difference.
            whole = self._plan.widened(database)
            self._load(whole, every_column=True)
            return self._repeats(results, False) and self.lawful(database) == database
        except InvalidSql:
            return False

    def lawful(self, database: Database) -> Database:
        """Without the rows that break a CHECK, nor those that refer to them."""
        kept = dict(database)
        for name, part in self._plan.parts.items():
            if (checks := part.profile.definition.checks) and database[name]:
                self._sandbox.load([Content(part.profile, part.drawn, database[name])])
                broken = " OR ".join(f"NOT ({check})" for check in checks)
                table = f"{part.profile.stand_in} AS {quoted(part.profile.own_name)}"
                sql = f"SELECT CASE WHEN {broken} THEN 1 ELSE 0 END FROM {table}"
                faults = self._sandbox.run(sql).rows
                kept[name] = [
                    row for row, (bad,) in zip(kept[name], faults, strict=True) if not bad
                ]
        return self._plan.without_orphans(kept)

    def _load(self, database: Database, *, every_column: bool = False) -> None:
        self._sandbox.load(self._contents(database, every_column=every_column))

    def _contents(self, database: Database, *, every_column: bool = False) -> list[Content]:
        return [
            Content(
                part.profile,
                tuple(part.profile.fields) if every_column else part.shown,
                database[part.profile.name],
            )
            for part in self._plan.read
        ]

    def _is_settled(self, database: Database, results: list[SandboxResult], orders: int) -> bool:
        in_order = self._policy.row_order == "require" and not self.differ(
            results, replace(self._policy, row_order="ignore")
        )
        run = self._sandbox.run
        picks_rows = any(probes.picks_rows for probes in self._probes(in_order))
        if picks_rows and not self.differ(results, replace(self._policy, duplicates="ignore")):
            return False
        for probes, result in zip(self._probes(in_order), results, strict=True):
            self._load(database)
            if not all(run(sql).equals(result, in_order=in_order) for sql in probes.variants):
                return False
            if not all(run(one).equals(run(other)) for one, other in probes.pairs):
                return False
            if not all(run(kept).has_all_copies_in(run(whole)) for kept, whole in probes.cuts):
                return False
        for reordered in islice(self._reordered(database, orders), orders):
            self._load(reordered)
            if not self._repeats(results, in_order):
                return False
        return True

    def _repeats(self, results: list[SandboxResult], in_order: bool) -> bool:
        return all(
            self._sandbox.run(sql).equals(result, in_order=in_order)
            for sql, result in zip(self._queries, results, strict=True)
        )

    def _reordered(self, database: Database, wanted: int) -> Iterator[Database]:
        """Backwards, then in every order if there are few, else in random ones."""
        tables = {part.profile.name: database[part.profile.name] for part in self._plan.read}
        yield {name: rows[::-1] for name, rows in tables.items()}
        if prod(factorial(len(rows)) for rows in tables.values()) <= wanted:
            for orders in islice(product(*map(permutations, tables.values())), 1, None):
                yield dict(zip(tables, map(list, orders), strict=True))
            return
        random = Random(0)
        while True:
            yield {name: random.sample(rows, len(rows)) for name, rows in tables.items()}

    def _find_probes(self, in_order: bool) -> list[Probes]:
        self._load({name: [] for name in self._plan.parts})
        return [
            probes_of(sql, self._schema, self._width_of, in_order=in_order) for sql in self._queries
        ]

    def _width_of(self, sql: str) -> int | None:
        try:
            return len(self._sandbox.run(sql).names)
        except InvalidSql:
            return None
