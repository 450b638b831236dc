"""From uploaded sources to stored drafts: gather, run the best, word them, keep them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlassay_server.drafts.author import Author, model_settings
from sqlassay_server.drafts.checking import checked
from sqlassay_server.drafts.gathering import Gathered, Progress, Upload, gather, progress_in
from sqlassay_server.drafts.inbox import Inbox, tidied_draft
from sqlassay_server.drafts.known import known_to
from sqlassay_server.drafts.ranking import Candidate
from sqlassay_server.drafts.skipped import Skipped, SkippedCounts
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.answer import Usage
from sqlassay_server.model.case import Case
from sqlassay_server.model.draft import DISLIKED, Draft
from sqlassay_server.model.errors import InvalidInput, InvalidSql
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.packed import FirstRows
from sqlassay_server.model.phrases import naming
from sqlassay_server.model.product import Product
from sqlassay_server.model.sighting import LeftOut, Why
from sqlassay_server.sql.text.token_gate import is_refusal
from sqlassay_server.store import Store

DEFAULT_LIMIT, HIGHEST_LIMIT = 50, 1000
# Each query that fails makes room for another, and each may cost the user money.
_SPARE_TRIES = 50

Report = Callable[[Progress], None]
Checked = tuple[Draft, FirstRows | None]
# A case with a model's question, and the doubts about that.
Worded = tuple[Case, tuple[Finding, ...]]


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
        self._inbox = Inbox(store, product)
        self._skipped = SkippedCounts()
        self._notes: list[str] = []

    def run(
        self, uploads: Sequence[Upload], limit: int, database: str, *, with_model: bool
    ) -> Drafted:
        product, databases = self._product, self._databases
        names = [product.database_named(database)] if database else product.databases
        schemas = {name: databases.describe(name).schema for name in names}
        resolve = databases.resolver(next(iter(schemas)))
        known = known_to(self._store, product, schemas)
        disliked = self._store.drafts.dislikes(product.name)
        gathered = databases.run(
            gather,
            *(uploads, schemas, resolve, known, disliked, limit + _SPARE_TRIES),
            on_step=lambda step: self._report(progress_in(step)),
        )
        self._skipped = gathered.skipped
        kept = self._those_that_run(gathered.candidates, limit, next(iter(schemas)))
        self._explain_limit(kept, limit)
        author = Author(product, schemas, databases)
        written = self._write_questions(kept, gathered.unasked, author) if with_model else []
        case_ids = self._keep(gathered, kept, written)
        usage = None if author.usage == Usage() else author.usage
        return Drafted(case_ids, self._skipped.largest_first(), self._notes, usage)

    def _those_that_run(
        self, candidates: Sequence[Candidate], limit: int, database: str
    ) -> dict[int, Checked]:
        """By their places. One at a time, so that none runs unless there is room for it."""
        kept: dict[int, Checked] = {}
        answered = set[int]()
        for place, candidate in enumerate(candidates):
            draft, after = candidate.draft, candidate.after
            question = place if candidate.instead_of is None else candidate.instead_of
            reasons = {
                Why.ASKED: question in answered,
                Why.LIMIT: len(kept) == limit,
                Why.AFTER_LEFT_OUT: after is not None and after not in kept,
            }
            if why := next(filter(reasons.get, reasons), None):
                self._skipped.add(candidate.left_out(why))
                continue
            self._report(Progress("Running", len(kept), min(limit, len(candidates))))
            # Until the turn before has an id, any mark tells the audit that there is one.
            follows = draft.case.follows if after is None else "?"
            case = replace(draft.case, database=draft.case.database or database, follows=follows)
            try:
                draft = tidied_draft(replace(draft, case=case), self._product)
                kept[place] = checked(draft, self._databases)
                answered.add(question)
            except InvalidInput as error:
                self._skipped.add(self._failure(candidate, error))
        return kept

    def _explain_limit(self, kept: Mapping[int, Checked], limit: int) -> None:
        """Where it left the user without the drafts that they came for."""
        if not self._skipped.has(Why.LIMIT):
            return
        if len(kept) < limit:
            self._notes.append(
                "So many of the best queries fail on this database that no more were tried. "
                "A higher limit tries more."
            )
        elif sum(draft.disliked for draft, _ in kept.values()) > limit / 2:
            self._notes.append(
                "Disliked answers come first, and took most of the limit. "
                "Draft again, or with a higher limit, for the others."
            )

    def _failure(self, candidate: Candidate, error: InvalidInput) -> LeftOut:
        why = Why.FAILS_HERE if isinstance(error, InvalidSql) else Why.UNREADABLE
        said = " ".join(str(error).split()).removeprefix("The expected SQL failed: ")
        redacted = self._databases.environment.redact(said)
        return candidate.left_out(Why.WRITE if is_refusal(said) else why, redacted)

    def _write_questions(
        self, kept: dict[int, Checked], earlier: Sequence[str], author: Author
    ) -> list[Worded]:
        """Into `kept`. It returns the cases of the earlier drafts, each with its new question."""
        places = [place for place, (draft, _) in kept.items() if not draft.case.question]
        cases = [kept[place][0].case for place in places]
        cases += [each.draft.case for each in map(self._inbox.waiting, earlier) if each]
        if not (cases and model_settings(self._product)):
            return []
        questions = author.questions(
            cases, lambda done: self._report(Progress("Writing questions", done, len(cases)))
        )
        for place, question in zip(places, questions, strict=False):
            if question:
                draft, rows = kept[place]
                kept[place] = (
                    draft.worded_by_model(question, author.doubts(question, draft.case)),
                    rows,
                )
        if missing := questions.count(""):
            self._notes.append(
                f"The model wrote no question for {missing:,} of the drafts. "
                f"{(author.problem or 'Its replies held none').rstrip('.')}. Write them yourself, "
                "or draft from the same source again."
            )
        worded = list(zip(cases, questions, strict=True))[len(places) :]
        return [
            (replace(case, question=question), author.doubts(question, case))
            for case, question in worded
            if question
        ]

    def _keep(
        self, gathered: Gathered, kept: Mapping[int, Checked], written: Sequence[Worded]
    ) -> list[str]:
        """The ids of the new drafts."""
        ids, added, candidates = dict[int, str](), list[str](), gathered.candidates
        with self._store.writing():
            self._store.drafts.add_dislikes(self._product.name, gathered.disliked)
            for known, warning in gathered.warnings:
                self._inbox.warn(known.id, known.sql, warning)
            changed = [each[0].id for each in written if self._inbox.give_question(*each)]
            for place, (draft, rows) in kept.items():
                if (after := candidates[place].after) is not None:
                    draft = replace(draft, case=replace(draft.case, follows=ids[after]))
                ids[place], is_stored = self._inbox.add(draft, rows)
                if is_stored:
                    (changed if draft.case.id else added).append(ids[place])
                if draft.case.id or not is_stored:
                    self._skipped.add(candidates[place].left_out(Why.KNOWN))
        disliked = (k.id for k, why in gathered.warnings if why == DISLIKED and not k.is_gone)
        disputed = [each for each in dict.fromkeys(disliked) if each not in changed]
        self._notes += naming("These expect a query that a user disliked", disputed)
        self._notes += naming("Earlier drafts that now have a question or a dislike", changed)
        return added
