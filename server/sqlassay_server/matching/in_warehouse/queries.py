"""The queries that the warehouse runs. Each reads each result once, and returns few rows."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from sqlglot import exp

from sqlassay_server.matching.closeness import noise_of
from sqlassay_server.matching.in_warehouse import closeness_sql as closeness
from sqlassay_server.matching.in_warehouse import numbers
from sqlassay_server.matching.in_warehouse.inputs import EmbeddedQuery, Links, Reading, RemoteLink
from sqlassay_server.matching.in_warehouse.keys import KeyLayers, has_keys
from sqlassay_server.matching.in_warehouse.trees import Steps, as_sql, fill, flag, named
from sqlassay_server.model.policy import Policy
from sqlassay_server.sql.dialects.record import InWarehouse

# Rows are counted in this many buckets, and each bucket offers two of its rows for review.
BUCKETS = 251

RowHash = int | str


class Queries(NamedTuple):
    sources: tuple[EmbeddedQuery, EmbeddedQuery]
    engine: InWarehouse
    policy: Policy

    def columns(self, readings: Sequence[Sequence[Reading]]) -> str:
        """One row. For each side: its row count, then for each reading whether it is unsure, and
        three numbers that are equal for columns with the same values; then one to ignore."""
        sides, totals = self._sides(), {}
        # No sum of these overflows before nine billion rows.
        third = "SUM(x % 1000000007)" if self.policy.duplicates == "count" else "MIN(0)"
        for side, wanted in zip(sides, readings, strict=True):
            values = [fill("COUNT(*)")]
            for key in map(side.key, wanted):
                hashed = side.let(side.own(self.engine.column_hash, x=key.text))
                values.append(fill("MAX(x)", x=flag(key.unsure)))
                values += [fill(total, x=hashed) for total in ("MIN(x)", "MAX(x)", third)]
            # An engine skips a column that nothing reads, and so would miss that it fails.
            sizes = [
                fill(
                    "COALESCE(MAX(size), 0)",
                    size=side.own(self.engine.length, x=side.own(self.engine.any_text, x=column)),
                )
                for column, known in zip(side.columns, side.source.head.columns, strict=True)
                if not has_keys(known.kind)
            ]
            values.append(reduce(lambda a, b: exp.Add(this=a, expression=b), sizes, fill("MIN(0)")))
            role = side.source.role
            totals[role] = side.select(*named(**{f"{role}{n}": v for n, v in enumerate(values)}))
        return as_sql(fill("SELECT * FROM expected CROSS JOIN generated", **totals), *sides)

    @property
    def can_sum_rows(self) -> bool:
        return self.policy.duplicates == "count" and self.engine.has_hash

    def sums(self, links: Links) -> str:
        """Like `rows`, but with a bucket's number in place of the sign if its rows differ, and
        else NULL. It sums hashes, which spares the warehouse from grouping every row."""
        sides, tagged = self._tagged(links)
        template = """SELECT CASE WHEN SUM(e - g) <> 0 OR SUM((e - g) * (h % 2147483647)) <> 0
                OR SUM((e - g) * (h % 4294967291)) <> 0 THEN MIN(bucket) END AS differing,
            SUM(e) AS e, SUM(g) AS g, MAX(u) AS u, MIN(h) AS low, MAX(h) AS high
            FROM tagged GROUP BY bucket"""
        return as_sql(fill(template, tagged=tagged, bucket=self._bucket()), *sides)

    def rows(self, links: Links, buckets: Sequence[int] = ()) -> str:
        """For each bucket, or those given, and each sign of the surplus: that sign, the expected
        rows, the generated rows, whether any is unsure, and two row hashes."""
        sides, tagged = self._tagged(links)
        total = "SUM" if self.policy.duplicates == "count" else "MAX"
        tally = fill(
            f"""SELECT h, {total}(e) AS e, {total}(g) AS g, MAX(u) AS u FROM tagged
                WHERE wanted GROUP BY h""",
            tagged=tagged,
            wanted=self._bucket().isin(*buckets) if buckets else exp.true(),
        )
        placed = fill(
            """SELECT h, e, g, u, bucket AS place,
                CASE WHEN e > g THEN 1 WHEN e < g THEN -1 ELSE 0 END AS surplus FROM tally""",
            tally=tally,
            bucket=self._bucket(),
        )
        template = """SELECT surplus, SUM(e) AS e, SUM(g) AS g, MAX(u) AS u, MIN(h) AS low,
            MAX(h) AS high FROM placed GROUP BY surplus, place"""
        return as_sql(fill(template, placed=placed), *sides)

    def clash(self, links: Links, link: RemoteLink) -> str:
        """An expected and a generated whole number in rows that only rounding makes equal."""
        sides, tagged = self._sides(), []
        for side, marks, exact in zip(sides, _marks(), link.unrounded.readings, strict=True):
            number = side.key(exact).text
            rows = side.select(*named(h=self._row_hash(side, links), n=number), *marks)
            tagged.append(rows.where(numbers.is_whole(number), copy=False))
        tally = fill(
            "SELECT h, n, SUM(e) AS e, SUM(g) AS g FROM tagged GROUP BY h, n",
            tagged=exp.union(*tagged, distinct=False, copy=False),
        )
        # In a set, one row may stand for several of the other side.
        template = """SELECT COALESCE(only_e, any_e) AS e, COALESCE(only_g, any_g) AS g FROM found
            WHERE (only_e IS NOT NULL AND any_g IS NOT NULL)
                OR (only_g IS NOT NULL AND any_e IS NOT NULL) ORDER BY 1, 2 LIMIT 1"""
        cases = {"only_e": "g = 0", "only_g": "e = 0", "any_e": "e > 0", "any_g": "g > 0"}
        if self.policy.duplicates == "count":
            cases = {"only_e": "e > g", "only_g": "g > e", "any_e": "e > g", "any_g": "g > e"}
        picks = ", ".join(f"MIN(CASE WHEN {c} THEN n END) AS {name}" for name, c in cases.items())
        found = fill(f"SELECT {picks} FROM tally GROUP BY h", tally=tally)
        return as_sql(fill(template, found=found), *sides)

    def close_pair(self, links: Links, link: RemoteLink) -> str:
        """An expected and a generated number that round alike, neither being the other rounded."""
        sides, tagged, types = self._sides(), [], []
        for side, marks, exact in zip(sides, _marks(), link.unrounded.readings, strict=True):
            number = closeness.as_double(side.key(exact).text)
            tagged.append(side.select(*named(h=self._row_hash(side, links), x=number), *marks))
            types.append(side.source.head.data.schema.types[exact.column])
        steps = Steps(exp.union(*tagged, distinct=False, copy=False), self.engine)
        as_sets = self.policy.duplicates == "ignore"
        query = closeness.widest_pair(steps, noise_of(*types), as_sets=as_sets)
        return as_sql(query, *sides, steps=steps)

    def sample(self, place: int, links: Links, hashes: Iterable[RowHash]) -> str:
        """One row of one side for each hash, in the result's own columns and types."""
        side = self._sides()[place]
        hashed = self._row_hash(side, links)
        number = fill("ROW_NUMBER() OVER (PARTITION BY x ORDER BY x)", x=hashed)
        rows = side.select(*side.columns, *named(h=hashed, n=number))
        picked = rows.where(hashed.isin(*hashes), copy=False)
        names = ", ".join(column.name for column in side.columns)
        template = f"SELECT {names} FROM picked WHERE n = 1 ORDER BY h"
        return as_sql(fill(template, picked=picked), side)

    def _tagged(self, links: Links) -> tuple[list[KeyLayers], exp.Expr]:
        """The rows of both sides: each one's hash, whether it is unsure, and which side has it."""
        sides = self._sides()
        tagged = [
            side.select(*named(h=self._row_hash(side, links), u=self._unsure(side, links)), *marks)
            for side, marks in zip(sides, _marks(), strict=True)
        ]
        return sides, exp.union(*tagged, distinct=False, copy=False)

    def _bucket(self) -> exp.Expr:
        spread = "h" if self.engine.has_hash else "ROW_NUMBER() OVER ()"
        return fill(f"ABS({spread} % {BUCKETS})")

    def _sides(self) -> list[KeyLayers]:
        return [KeyLayers(s, self.engine, self.policy.precision) for s in self.sources]

    def _readings(self, side: KeyLayers, links: Links) -> list[Reading]:
        return [link.readings[side.source.role == "generated"] for link in links]

    def _row_hash(self, side: KeyLayers, links: Links) -> exp.Expr:
        """Each key comes after its length, so that no two rows make one text."""
        cells = [
            fill(
                "COALESCE(CAST(size AS TEXT) || ':' || x, '-')",
                x=key.text,
                size=side.own(self.engine.length, x=key.text),
            )
            for key in map(side.key, self._readings(side, links))
        ]
        row = reduce(lambda left, right: exp.DPipe(this=left, expression=right), cells)
        return side.let(side.own(self.engine.row_hash, x=row))

    def _unsure(self, side: KeyLayers, links: Links) -> exp.Expr:
        keys = map(side.key, self._readings(side, links))
        return flag([condition for key in keys for condition in key.unsure])


def _marks() -> tuple[list[exp.Expr], list[exp.Expr]]:
    return named(e=1, g=0), named(e=0, g=1)
