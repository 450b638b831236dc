"""Freezes what ref() and source() stand for, so that no later dbt command changes a run."""

from collections.abc import Iterable
from dataclasses import replace

from sqlassay_server.dbt.jinja_tags import may_hold_jinja
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case
from sqlassay_server.model.phrases import naming
from sqlassay_server.model.resolution import Resolution
from sqlassay_server.model.run import Snapshot


def with_resolutions(snapshot: Snapshot, cases: Iterable[Case], databases: Databases) -> Snapshot:
    """Of the cases' expected SQL and the product's examples."""
    product = snapshot.product
    # Without a manifest an example is only text, which may show an agent how to write a ref().
    examples = [example.sql for example in product.examples] if product.dbt else []
    written = {name: set(examples) for name in snapshot.schemas}
    for case in cases:
        written[product.database_named(case.database)].update(
            filter(may_hold_jinja, case.expected_sql)
        )

    def resolution(database: str) -> Resolution:
        found = databases.resolution(database, written[database])
        relations = databases.relations(database)
        return replace(found, digest=relations.digest()) if relations else found

    return replace(snapshot, resolutions={name: resolution(name) for name in written})


def on_refusals(snapshot: Snapshot, cases: Iterable[Case]) -> tuple[str, ...]:
    """Warnings of the SQL that stands for nothing."""
    refusals = [each.refused for each in snapshot.resolutions.values()]
    if not any(refusals):
        return ()
    broken = [
        case.id
        for case in cases
        if not snapshot.resolution_for(case.database).refused.keys().isdisjoint(case.expected_sql)
    ]
    examples = (
        f'The example "{example.question}" is left out. {refusals[0][example.sql]}'
        for example in snapshot.product.examples
        if all(example.sql in each for each in refusals)
    )
    return *naming("The dbt names in these cases' expected SQL fail", broken), *examples
