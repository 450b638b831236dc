"""Other ways to ask a case's question, as drafts of its group."""

from collections.abc import Sequence
from dataclasses import replace

from sqlassay_server.catalog.case_rules import tidied
from sqlassay_server.drafts.author import Author, model_settings
from sqlassay_server.drafts.drafting import Drafted, Report
from sqlassay_server.drafts.gathering import Progress
from sqlassay_server.drafts.inbox import Inbox
from sqlassay_server.drafts.skipped import Skipped
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case, plain_question
from sqlassay_server.model.draft import DISLIKED, MODEL_WRITTEN, Draft
from sqlassay_server.model.errors import InvalidInput, WrongState
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store
from sqlassay_server.store.case_store import StoredCase

_MOST_PHRASINGS = 4
_MOST_CASES = 250
_ON_THE_QUESTION = ("incoherent", "duplicate")


def draft_phrasings(
    store: Store, product: Product, case_ids: Sequence[str], databases: Databases, report: Report
) -> Drafted:
    if not 0 < len(case_ids) <= _MOST_CASES:
        raise InvalidInput(f"Name 1 to {_MOST_CASES} cases to rephrase.")
    stored = [store.cases.get(product.name, each) for each in dict.fromkeys(case_ids)]
    cases = [each.case for each in stored]
    found = (store.drafts.find(product.name, case.id) for case in cases)
    drafts = {each.draft.case.id: each.draft for each in found if each}
    logged = [_wordings(case, drafts.get(case.id)) for case in cases]
    if not (any(logged) or model_settings(product)):
        raise WrongState(
            f"{product.name} has no model to write phrasings. Give it a `judge`, or an agent of "
            "the kind `openai`."
        )
    names = {product.database_named(case.database) for case in cases}
    author = Author(product, {name: databases.describe(name).schema for name in names}, databases)
    written = author.phrasings(
        cases, lambda done: report(Progress("Writing phrasings", done, len(cases)))
    )
    inbox, added, skipped = Inbox(store, product), list[str](), []
    with store.writing():
        others = [each.draft.case for each in store.drafts.all(product.name).values()]
        asked = {_asking(each) for each in (*store.cases.all(product.name), *others)}
        for original, own, by_model in zip(stored, logged, written, strict=True):
            case, warnings = original.case, _warnings(original.case, drafts.get(original.case.id))
            offered = [(each, False) for each in own] + [(each, True) for each in by_model]
            new: list[str] = []
            for question, is_written in offered:
                draft = _phrasing(original, question, is_written, product)
                doubts = author.doubts(question, case) if is_written else ()
                draft = replace(draft, warnings=(*warnings, *doubts))
                if _asking(draft.case) not in asked and len(new) < _MOST_PHRASINGS:
                    asked.add(_asking(draft.case))
                    new.append(inbox.add(draft, store.drafts.rows(product.name, case.id))[0])
            added += new
            if not new:
                skipped.append(Skipped(case.id, "got no new phrasing", 1, ""))
    notes = [f"The model failed. {author.problem}"] * bool(author.problem)
    return Drafted(added, skipped, notes, author.usage if model_settings(product) else None)


def _wordings(case: Case, draft: Draft | None) -> Sequence[str]:
    """What users asked, as long as the case still expects the query that they got."""
    is_as_logged = draft and not draft.disliked and case.expected_sql == (draft.logged_sql,)
    return draft.true_wordings if draft and is_as_logged else ()


def findings_on_sql(original: StoredCase) -> tuple[Finding, ...]:
    """Those of a case that hold for its phrasings too."""
    return tuple(each for each in original.findings if each.kind not in _ON_THE_QUESTION)


def _warnings(case: Case, draft: Draft | None) -> tuple[Finding, ...]:
    """Its approval settled the other doubts, but a dislike may have come since."""
    is_same = draft and draft.case.expected_sql == case.expected_sql
    return (DISLIKED,) if draft and is_same and DISLIKED in draft.warnings else ()


def _phrasing(original: StoredCase, question: str, is_written: bool, product: Product) -> Draft:
    case = original.case
    tags = (*(tag for tag in case.tags if tag != MODEL_WRITTEN), *[MODEL_WRITTEN] * is_written)
    phrasing = replace(case, id="", question=question, tags=tags, group=case.group or case.id)
    return Draft(
        tidied(phrasing, product),
        logged_sql=next(iter(case.expected_sql), ""),
        logged_question=question,
        seen=int(not is_written),
        source=f"a phrasing of {case.id}",
        phrasing_of=case.id,
        phrased_question=case.question,
        findings=findings_on_sql(original),
    )


def _asking(case: Case) -> tuple[object, ...]:
    return (
        case.database,
        case.follows,
        plain_question(case.question),
        frozenset(case.variables.items()),
    )
