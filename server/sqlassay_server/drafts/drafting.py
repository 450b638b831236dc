"""From uploaded sources to stored drafts: gather, run the best, word them, keep them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlassay_server.catalog.case_rules import tidied
from sqlassay_server.drafts.author import Author, model_settings
from sqlassay_server.drafts.checking import checked
from sqlassay_server.drafts.gathering import Progress, Upload, gather, progress_in
from sqlassay_server.drafts.inbox import Inbox, tidied_draft
from sqlassay_server.drafts.ranking import Candidate
from sqlassay_server.drafts.skipped import Skipped, SkippedCounts
from sqlassay_server.drafts.uses import Known
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.answer import Usage
from sqlassay_server.model.draft import MODEL_WRITTEN, Draft, DraftState
from sqlassay_server.model.errors import InvalidInput, InvalidSql
from sqlassay_server.model.packed import FirstRows
from sqlassay_server.model.phrases import naming
from sqlassay_server.model.product import Product
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.sighting import LeftOut, Why
from sqlassay_server.sql.text.token_gate import is_refusal
from sqlassay_server.store import Store

DEFAULT_LIMIT, HIGHEST_LIMIT = 50, 1000
# Each query that fails makes room for another, and each may cost the user money.
_SPARE_TRIES = 50

Report = Callable[[Progress], None]
Checked = tuple[Draft, FirstRows | None]


@dataclass(frozen=True, slots=True)
class Drafted:
    case_ids: Sequence[str]
    skipped: Sequence[Skipped]
    notes: Sequence[str]
    usage: Usage | None


class Drafting:
    def __init__(
        self, store: Store, product: Product, databases: Databases, report: Report
    ) -> None:
        self._store = store
        self._product = product
        self._databases = databases
        self._report = report
        self._skipped = SkippedCounts()
        self._notes: list[str] = []

    def run(
        self, uploads: Sequence[Upload], limit: int, database: str, *, with_model: bool
    ) -> Drafted:
        product, databases = self._product, self._databases
        names = [product.database_named(database)] if database else product.databases
        schemas = {name: databases.describe(name).schema for name in names}
        resolve = databases.resolver(next(iter(schemas)))
        arguments = uploads, schemas, resolve, self._known(), limit + _SPARE_TRIES
        gathered = databases.run(
            gather, *arguments, on_step=lambda step: self._report(progress_in(step))
        )
        self._skipped = gathered.skipped
        self._notes += naming("Cases that expect a query which a user disliked", gathered.disputed)
        kept = self._those_that_run(gathered.candidates, limit, next(iter(schemas)))
        usage = self._write_questions(kept, schemas) if with_model else None
        case_ids = self._keep(gathered.candidates, kept)
        return Drafted(case_ids, self._skipped.largest_first(), self._notes, usage)

    def _known(self) -> dict[str, list[Known]]:
        name = self._product.name
        with self._store.reading():
            cases = {case.id: case for case in self._store.cases.all(name)}
            drafts = self._store.drafts.all(name)
        known: dict[str, list[Known]] = defaultdict(list)
        for case_id, stored in drafts.items():
            draft, is_waiting = stored.draft, stored.state is DraftState.WAITING
            case = draft.case if is_waiting else cases.get(case_id, draft.case)
            is_there = is_waiting or (stored.state is DraftState.APPROVED and case_id in cases)
            # A disliked one never had its query, so it stays the turn that it was.
            is_as_logged = draft.disliked or case.expected_sql[:1] in ((), (draft.logged_sql,))
            logged = case.follows, case.database, draft.logged_question, draft.logged_sql
            is_gone = not (is_there and is_as_logged)
            known[case_id].append(Known(case_id, *logged, not is_waiting, is_gone, draft.disliked))
        for case_id, stored in drafts.items():
            if stored.state is DraftState.WAITING:
                cases.setdefault(case_id, stored.draft.case)
        for case in cases.values():
            is_case = case.id not in drafts or drafts[case.id].state is not DraftState.WAITING
            known[case.id] += [
                Known(case.id, case.follows, case.database, case.question, sql, is_case)
                for sql in case.expected_sql or [""]
            ]
        return known

    def _those_that_run(
        self, candidates: Sequence[Candidate], limit: int, database: str
    ) -> dict[int, Checked]:
        """By their places. One at a time, so that none runs unless there is room for it."""
        kept: dict[int, Checked] = {}
        for place, candidate in enumerate(candidates):
            draft, after = candidate.draft, candidate.after
            if len(kept) == limit or (after is not None and after not in kept):
                why = Why.LIMIT if len(kept) == limit else Why.AFTER_LEFT_OUT
                self._skipped.add(candidate.left_out(why))
                continue
            self._report(Progress("Running", len(kept), min(limit, len(candidates))))
            # Until the turn before has an id, any mark tells the audit that there is one.
            follows = draft.case.follows if after is None else "?"
            case = replace(draft.case, database=draft.case.database or database, follows=follows)
            try:
                draft = tidied_draft(replace(draft, case=case), self._product)
                kept[place] = checked(draft, self._databases)
            except InvalidInput as error:
                self._skipped.add(self._failure(candidate, error))
        return kept

    def _failure(self, candidate: Candidate, error: InvalidInput) -> LeftOut:
        why = Why.FAILS_HERE if isinstance(error, InvalidSql) else Why.UNREADABLE
        said = " ".join(str(error).split()).removeprefix("The expected SQL failed: ")
        redacted = self._databases.environment.redact(said)
        return candidate.left_out(Why.WRITE if is_refusal(said) else why, redacted)

    def _write_questions(
        self, kept: dict[int, Checked], schemas: Mapping[str, Schema]
    ) -> Usage | None:
        places = [place for place, (draft, _) in kept.items() if not draft.case.question]
        if not (places and model_settings(self._product)):
            return None
        author = Author(self._product, schemas, self._databases)
        questions = author.questions(
            [kept[place][0].case for place in places],
            lambda done: self._report(Progress("Writing questions", done, len(places))),
        )
        for place, question in zip(places, questions, strict=True):
            if question:
                draft, rows = kept[place]
                case = replace(draft.case, question=question, tags=(MODEL_WRITTEN,))
                kept[place] = replace(draft, case=tidied(case, self._product)), rows
        if missing := questions.count(""):
            why = author.problem or "Its replies held none."
            self._notes.append(f"The model wrote no question for {missing:,} of them. {why}")
        return author.usage

    def _keep(self, candidates: Sequence[Candidate], kept: Mapping[int, Checked]) -> list[str]:
        inbox, ids = Inbox(self._store, self._product), dict[int, str]()
        added = []
        with self._store.writing():
            for place, (draft, rows) in kept.items():
                if (after := candidates[place].after) is not None:
                    draft = replace(draft, case=replace(draft.case, follows=ids[after]))
                ids[place], is_new = inbox.add(draft, rows)
                if is_new:
                    added.append(ids[place])
                else:
                    self._skipped.add(candidates[place].left_out(Why.KNOWN))
        return added
