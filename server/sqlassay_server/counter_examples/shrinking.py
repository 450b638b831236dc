"""Takes rows out of a database for as long as it still tells the queries apart."""

from collections.abc import Callable
from itertools import product

from sqlassay_server.counter_examples.data.database_plan import Database, DatabasePlan
from sqlassay_server.counter_examples.data.domains import NULL


def shrunk(database: Database, plan: DatabasePlan, splits: Callable[[Database], bool]) -> Database:
    """No single row can go, unless it is the last: empty tables would show little."""
    names = [part.profile.name for part in plan.read]
    step = max(len(database[name]) for name in names) // 2
    while True:
        step, before = max(step, 1), database
        for name in names:
            start = 0
            while start < len(rows := database[name]):
                fewer = plan.without_orphans(database | {name: rows[:start] + rows[start + step :]})
                if any(fewer[each] for each in names) and splits(fewer):
                    database = fewer
                else:
                    start += step
        if step == 1 and database is before:
            return database
        step //= 2


def without_needless_nulls(
    database: Database, plan: DatabasePlan, splits: Callable[[Database], bool]
) -> Database:
    for part in plan.read:
        name = part.profile.name
        for place, column in product(range(len(database[name])), part.shown):
            rows = database[name]
            if rows[place][column] != NULL:
                continue
            taken = [row[column] for row in rows]
            for cell in [
                cell for cell in part.profile.fields[column].domain.real if cell not in taken
            ][:1]:
                filled = database | {
                    name: [*rows[:place], rows[place] | {column: cell}, *rows[place + 1 :]]
                }
                if plan.pruned(filled) == filled and splits(filled):
                    database = filled
    return database
