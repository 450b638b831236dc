"""Importing a file of cases: its new SQL is executed, then its valid rows are stored at once."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlassay_server.catalog.case_rules import lacks_sql
from sqlassay_server.catalog.import_links import ImportLinks
from sqlassay_server.catalog.import_plan import ImportPlan, PlannedRow, Queries
from sqlassay_server.catalog.import_sync import Deletions, deletions
from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case, Query
from sqlassay_server.model.digest import case_hash, digest
from sqlassay_server.model.errors import InvalidSql, StaleEtag
from sqlassay_server.model.grade import Label, LastingLabel
from sqlassay_server.model.phrases import naming
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store
from sqlassay_server.store.import_orders import ImportOrder
from sqlassay_server.store.spool import Spool

# Restoring a case takes its id.
_DELETED_NAMED = 1000


@dataclass(frozen=True, slots=True)
class ImportSummary:
    rejected: Mapping[int, str]
    notes: Sequence[str]
    skipped: int
    labels: int
    deleted: int
    added: int = 0
    updated: int = 0
    unchanged: int = 0


class CaseImport:
    def __init__(
        self,
        store: Store,
        product: Product,
        databases: Databases,
        file: CaseFile,
        only_databases: Collection[str] = (),
        *,
        sync: bool = False,
    ) -> None:
        self._sync = sync
        self._store = store
        self._product = product
        self._databases = databases
        self._file = file
        self._only_databases = only_databases
        # The fingerprints of the queries' results, with commas between, or why one failed.
        self._outcomes: dict[int, str | InvalidSql] = {}
        self._version, self._plan = self._make_plan()
        self._notes = list(file.notes)
        self.row_count = self._plan.row_count

    def check(self) -> Iterator[int]:
        """Executes what is new, and yields the number of rows that are checked so far."""
        checked = self._plan.skipped + len(self._plan.rejected)

        def unseen() -> Iterator[Queries]:
            nonlocal checked
            for row in self._plan.rows():
                if row.has_new_sql and (key := _key(row.queries)) not in self._outcomes:
                    self._outcomes[key] = ""
                    yield row.queries
                else:
                    checked += 1

        for queries, outcome in self._databases.map(self._validate, unseen()):
            self._outcomes[_key(queries)] = outcome
            checked += 1
            yield checked

    def finish(self, *, dry_run: bool = False, replace_guidance: bool = False) -> ImportSummary:
        store, name = self._store, self._product.name
        with store.reading() if dry_run else store.writing():
            stored = store.products.get(name).product
            product = self._guided(stored, replace_guidance)
            is_current = store.cases.version(name) == self._version
            plan = self._plan if is_current else self._make_plan()[1]
            rejected, deleted = self._settle(plan, dry_run)
            counts = Counter[str]()
            changed, labelled, ids = Spool[Case](), list[PlannedRow](), [""] * plan.row_count
            without_sql, unlabelled, only_here = list[int](), list[str](), list[str]()
            has_labels = store.lasting_labels.exist(name)
            for row in plan.rows():
                if row.number in rejected:
                    continue
                ids[row.place] = row.case.id
                labelled += [row] * bool(row.labels)
                only_here += [row.case.id] * (self._sync and has_labels and self._lacks_labels(row))
                if row.case == row.before:
                    counts["unchanged"] += 1
                    continue
                counts["updated" if row.before else "added"] += 1
                without_sql += [row.number] * lacks_sql(row.case)
                unlabelled += [row.case.id] * (has_labels and self._ends_labels(row))
                changed.append(row.case)
            labels = self._new_labels(labelled)
            counts.update(labels=len(labels), deleted=len(deleted))
            if product != stored and not dry_run:
                store.products.put(product)
            if not dry_run:
                store.cases.put(name, changed)
                store.cases.mark_deleted(name, deleted)
                store.audits.save_fingerprints(name, self._fingerprints(changed))
                store.lasting_labels.put(name, labels)
                self._remember_order(ids, plan.later_turns)
        self._notes += naming("Rows with no SQL, for a person or a rubric", without_sql)
        self._notes += naming("Cases whose labels lapse with this change", unlabelled)
        self._notes += naming(
            "Cases that keep labels which the file lacks, until you export or clear them", only_here
        )
        if counts["added"] and not self._sync:
            # A row whose id, or else whose question, was edited leaves its old case behind.
            self._notes += naming("Stored cases that the file lacks, and that stay", plan.absent)
        return ImportSummary(rejected, self._notes, plan.skipped, **counts)

    def _settle(self, plan: ImportPlan, dry_run: bool) -> tuple[dict[int, str], list[str]]:
        """The rejected rows, and the cases to delete. Each bears on the other."""
        cases, name = self._store.cases, self._product.name
        rejected, planned = dict(plan.rejected), Spool[tuple[int, int, str]]()
        for row in plan.rows():
            planned.append((row.number, row.place, row.case.id))
            if error := self._error_of(row):
                rejected[row.number] = error

        def to_delete() -> Deletions:
            if not self._sync:
                return Deletions([], [])
            taken = {place: id for number, place, id in planned if number not in rejected}
            rows = enumerate(self._file) if len(taken) < plan.row_count else ()
            others = (row for place, row in rows if place not in taken)
            arguments = set(taken.values()), others, rejected, self._only_databases
            return deletions(self._product, cases.each(name), *arguments)

        found, kept = to_delete(), dict[str, str]()
        if plan.later_turns or cases.has_turns(name):
            rows = plan.rows()
            links = ImportLinks(self._product, cases.links(name), rows, plan.rejected_ids, rejected)
            doomed = None
            while doomed != (left := {id: None for id in found.case_ids if id not in kept}):
                links.reject_broken(doomed := left)
                kept |= links.still_followed(doomed)
                found = to_delete()
        deleted = [case_id for case_id in found.case_ids if case_id not in kept]
        self._notes += naming("Not deleted, since other turns follow them", list(kept.values()))
        self._notes += naming(
            "Nothing is deleted until these rows are corrected, since they may be meant for cases "
            "that the file lacks",
            found.unclear_rows,
        )
        restorable = f"Deleted, until `sqlassay cases restore {name} CASE`"
        self._notes += naming(
            "Would be deleted" if dry_run else restorable, deleted, _DELETED_NAMED
        )
        return rejected, deleted

    def _ends_labels(self, row: PlannedRow) -> bool:
        if row.before is None or (key := case_hash(row.before)) == case_hash(row.case):
            return False
        known = self._store.lasting_labels.of_case(self._product.name, key)
        return any(each.label.verdict for each in known)

    def _lacks_labels(self, row: PlannedRow) -> bool:
        """Whether the store has one that the row has not. It may be the only copy, so it stays."""
        written = {each.sql_fingerprint for each in row.labels}
        known = self._store.lasting_labels.of_case(self._product.name, case_hash(row.case))
        return any(each.label.verdict and each.sql_fingerprint not in written for each in known)

    def _make_plan(self) -> tuple[object, ImportPlan]:
        name = self._product.name
        version, stored = self._store.cases.version(name), self._store.cases.each(name)
        return version, ImportPlan(
            self._product,
            stored,
            self._file,
            self._databases,
            self._only_databases,
            sync=self._sync,
        )

    def _validate(self, queries: Queries) -> str | InvalidSql:
        try:
            return ",".join(self._databases.validate(*queries))
        except InvalidSql as error:
            pasted = any("\xa0" in sql for sql in queries[1])
            return InvalidSql(f"{error}{' It holds a no-break space (U+00A0).' if pasted else ''}")

    def _error_of(self, row: PlannedRow) -> str:
        if not row.has_new_sql:
            return ""
        if (outcome := self._outcomes.get(_key(row.queries))) is None:
            raise StaleEtag(f"Someone changed `{row.case.id}` meanwhile. Import again.")
        return str(outcome) if isinstance(outcome, InvalidSql) else ""

    def _fingerprints(self, cases: Iterable[Case]) -> Iterator[tuple[Query, str]]:
        for case in cases:
            if isinstance(
                outcome := self._outcomes.get(_key((case.database, case.expected_sql))), str
            ):
                queries = ((case.database, sql) for sql in case.expected_sql)
                yield from zip(queries, outcome.split(","), strict=False)

    def _new_labels(self, rows: Sequence[PlannedRow]) -> list[LastingLabel]:
        new, lapsed = [], 0
        for row in rows:
            key = case_hash(row.case)
            known = self._store.lasting_labels.of_case(self._product.name, key)
            latest = {each.sql_fingerprint: each.label for each in known}
            for written in row.labels:
                if (lasting := written.lasting(key, self._file.source.name)) is None:
                    lapsed += 1
                elif _supersedes(lasting.label, latest.get(lasting.sql_fingerprint)):
                    latest[lasting.sql_fingerprint] = lasting.label
                    new.append(lasting)
        if unsure := sum(bool(each.result_fingerprint and not each.manners) for each in new):
            self._notes.append(
                f"Labels that do not say how their answer missed: {unsure:,}. They could outlast "
                "a fault. Run once on sound data, and export the cases again."
            )
        if lapsed:
            self._notes.append(f"Labels left out because their case has changed: {lapsed:,}.")
        return new

    def _guided(self, product: Product, replace_guidance: bool) -> Product:
        for part in ("instructions", "examples"):
            own, offered = getattr(product, part), getattr(self._file.guidance, part)
            if not offered or offered == own:
                continue
            if own and not replace_guidance:
                note = f"The product keeps its own {part}. --replace-guidance takes the file's."
            else:
                product = replace(product, **{part: offered})
                note = (
                    f"The product takes its {part} from the file, until its own file is applied "
                    "again. `products show` prints them."
                )
            self._notes.append(note)
        return product

    def _remember_order(self, ids: list[str], later_turns: list[int]) -> None:
        """Importing one file database by database adds up."""
        orders, filename = self._store.import_orders, self._file.source.name
        earlier = orders.find(self._product.name) if self._only_databases else None
        if earlier and (earlier.filename, len(earlier.case_ids)) == (filename, len(ids)):
            ids = [now or then for now, then in zip(ids, earlier.case_ids, strict=True)]
        if any(ids):
            orders.put(self._product.name, ImportOrder(filename, tuple(ids), tuple(later_turns)))


def _key(queries: Queries) -> int:
    """Far smaller than the queries, of which there may be very many."""
    return int(digest(queries)[:30], 16)


def _supersedes(label: Label, stored: Label | None) -> bool:
    """One of the same moment does if someone has edited it in the file."""
    if stored is None or label.at != stored.at:
        return stored is None or label.at > stored.at
    return (label.verdict, label.note) != (stored.verdict, stored.note)
