"""Which case each row of a file stands for, and what that case would become."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlassay_server.catalog.case_rules import (
    as_phrasing,
    check_holding_back,
    identity,
    lacks_sql,
    short_id,
    tidied,
)
from sqlassay_server.formats.case_file import CaseFile, CaseRow
from sqlassay_server.formats.case_labels import WrittenLabel
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.product import DEFAULT_DATABASE, Product
from sqlassay_server.store.spool import Spool

# A database, and a case's queries on it.
Queries = tuple[str, tuple[str, ...]]

_DATABASES_NAMED = 20


@dataclass(frozen=True, slots=True)
class PlannedRow:
    number: int
    # Among the file's rows, from 0.
    place: int
    case: Case
    before: Case | None
    labels: Sequence[WrittenLabel]

    @property
    def has_new_sql(self) -> bool:
        return not self.before or self.queries != (self.before.database, self.before.expected_sql)

    @property
    def queries(self) -> Queries:
        return self.case.database, self.case.expected_sql


class ImportPlan:
    def __init__(
        self,
        product: Product,
        stored: Iterable[Case],
        rows: CaseFile,
        databases: Databases,
        only_databases: Collection[str] = (),
        *,
        sync: bool = False,
    ) -> None:
        self._sync = sync
        self.row_count = self.skipped = 0
        self.rejected: dict[int, str] = {}
        # The id that a rejected row has, by its number.
        self.rejected_ids: dict[int, str] = {}
        # The places of the rows that follow another.
        self.later_turns: list[int] = []
        self._written_ids, named = set[str](), set[str]()
        # A first pass, which also refuses a damaged or oversized file before any work is done.
        for row in rows:
            self.later_turns += [self.row_count] * bool(row.fields.get("follows"))
            self.row_count += 1
            self._written_ids.add(row.id)
            named.add(row.fields.get("database", ""))
        if sync and not self.row_count:
            raise rows.source.error(
                "has no cases, so --sync would delete them all. Check the file."
            )
        _refuse_unnamed(only_databases, named - {""})
        self._own_names = _names_of_only_database(product, set(only_databases) or named)
        self._product = product
        self._stored = {case.id: case for case in stored}
        self._ids_by_identity: dict[tuple[str, ...], list[str]] = {}
        if "" in self._written_ids:
            # Many conversations may open with one question, and none is the row that only asks it.
            openings = {case.follows for case in self._stored.values()}
            for case in self._stored.values():
                # A case that some row names by its id is not also another row's.
                if case.id not in self._written_ids and (case.follows or case.id not in openings):
                    self._ids_by_identity.setdefault(identity(case, product), []).append(case.id)
        self._planned: Spool[PlannedRow] = Spool()
        self._numbers: dict[str, int] = {}
        # Each group's SQL and the turn that it follows: the file's first, else a stored case's.
        self._shared: dict[tuple[str, str], tuple[tuple[str, ...], str]] = {}
        for place, row in enumerate(rows):
            is_wanted = not only_databases or row.fields.get("database") in only_databases
            if not (is_wanted or row.is_damaged):
                self.skipped += 1
                continue
            try:
                self._add(place, row, databases)
            except InvalidInput as error:
                self.rejected[row.number] = str(error)
                self.rejected_ids[row.number] = row.id
        # The stored cases that no row stands for.
        self.absent: list[str] = []
        are_deleted = sync and not (self.rejected or self.skipped)
        for case in self._stored.values():
            if case.id not in self._numbers and not are_deleted:
                self._offer_to_group(case)
                if not only_databases and case.id not in self._written_ids:
                    self.absent.append(case.id)
        del self._stored, self._numbers, self._written_ids, self._ids_by_identity

    def rows(self) -> Iterator[PlannedRow]:
        """A phrasing without SQL takes its group's."""
        for row in self._planned:
            case = row.case
            shared = lacks_sql(case) and self._shared.get((case.database, case.group))
            yield replace(row, case=as_phrasing(case, *shared)) if shared else row

    def _add(self, place: int, row: CaseRow, databases: Databases) -> None:
        if row.error:
            raise InvalidInput(row.error)
        if (named := row.fields.get("database")) and named in self._own_names:
            row = replace(row, fields={**row.fields, "database": ""})
        elif named and named not in self._product.databases:
            raise InvalidInput(
                f"{self._product.name} has no database `{named}`. Add it under `databases:`, "
                "or import only another's rows with --database NAME."
            )
        case_id = row.id or self._id_by_question(row)
        if earlier := self._numbers.get(case_id):
            same = "id" if row.id else "question"
            raise InvalidInput(f"Row {earlier} has the same {same}. Give each its own id.")
        before = self._stored.get(case_id)
        base = before if before and not self._sync else Case(case_id, "")
        has_group = row.fields.get("group") if self._sync else base.group
        needs_none = has_group or row.fields.get("expects")
        if row.sql is None and before and before.expected_sql and not needs_none:
            raise InvalidInput(
                "It has no `sql`, and its case has some. To remove that, leave it empty."
            )
        policy = {k: v for k, v in {**base.policy, **row.policy}.items() if v is not None}
        case = tidied(replace(base, **row.fields, policy=policy, expected_sql=()), self._product)
        texts: Sequence[str] = row.sql or ()
        if row.sql_by_dialect:
            texts = row.sql_by_dialect.of(databases.target(case.database).dialect)
        case = replace(case, expected_sql=databases.split(case.database, texts))
        check_holding_back(case)
        case = before if before and case == before else case
        self._numbers[case_id] = row.number
        self._offer_to_group(case)
        self._planned.append(PlannedRow(row.number, place, case, before, row.labels))

    def _id_by_question(self, row: CaseRow) -> str:
        case = tidied(Case("", **row.fields), self._product)
        ids = self._ids_by_identity.setdefault(identity(case, self._product), [])
        if len(ids) > 1:
            raise InvalidInput(f"Cases {ids[0]} and {ids[1]} both ask this. Give the row its id.")
        if not ids:
            ids.append(self._made_from(case) or short_id(case, self._product, self._is_taken))
        return ids[0]

    def _made_from(self, case: Case) -> str:
        """The id of the case that this row once became, whatever turns or variables it now has."""
        stored = self._stored.get(short_id(case, self._product, self._written_ids.__contains__))
        if stored and identity(stored, self._product)[:2] == identity(case, self._product)[:2]:
            return stored.id
        return ""

    def _is_taken(self, case_id: str) -> bool:
        return case_id in self._stored or case_id in self._numbers or case_id in self._written_ids

    def _offer_to_group(self, case: Case) -> None:
        if case.group and case.expected_sql:
            self._shared.setdefault((case.database, case.group), (case.expected_sql, case.follows))


def _refuse_unnamed(wanted: Collection[str], named: set[str]) -> None:
    if unknown := set(wanted) - named:
        there_are = ", ".join(sorted(named)[:_DATABASES_NAMED]) or "none"
        raise InvalidInput(f"No row names the database `{min(unknown)}`. They name: {there_are}.")


def _names_of_only_database(product: Product, named: set[str]) -> set[str]:
    """What a file may call a product's one unnamed database: every row's name, or the URI's own."""
    if product.databases.keys() != {DEFAULT_DATABASE}:
        return set()
    last_part = re.split(r"[/\\]", product.databases[DEFAULT_DATABASE].partition("?")[0])[-1]
    return named if len(named) == 1 else named & {last_part, last_part.rpartition(".")[0]}
