"""Searches stored misses for repairs, on today's data. No grade, ruling or verdict changes."""

import logging
import traceback
from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.errors import AssayError, InvalidInput, Unavailable
from sqlassay_server.model.grade import Grade
from sqlassay_server.model.run import Result, Run, Snapshot
from sqlassay_server.runs.review import submission_of
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.store import Store

_NO_LONGER = "no search was made: on today's data it is no longer such a miss"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Explained:
    """How far a search of a run's misses has come, in results."""

    total: int
    searched: int = 0
    repaired: int = 0


class Explainer:
    def __init__(self, store: Store, run: Run, snapshot: Snapshot, databases: Databases) -> None:
        self._store = store
        self._run = run
        self._snapshot = snapshot
        self._databases = databases

    def is_free(self, result: Result) -> bool:
        """Whether its search can be made without anyone being billed."""
        dialect = self._databases.target(result.case.database).dialect
        return dialect_named(dialect).queries_are_free

    def explain(self, result: Result) -> None:
        self._connect([result])
        self._search([result])

    def explain_all(self) -> Generator[Explained, None, None]:
        """Tells its progress. What was found is stored at once, and so outlasts a cancelling."""
        misses = [each for each in self._store.results.misses(self._run) if each.explainable]
        alike: dict[tuple[str, str], list[Result]] = defaultdict(list)
        for result in misses:
            alike[result.case.id, result.answer.sql if result.answer else ""].append(result)
        yield (progress := Explained(len(misses)))
        self._connect(misses)
        for attempts, is_repaired in self._databases.map(self._search, alike.values()):
            searched, repaired = len(attempts), len(attempts) * is_repaired
            progress = Explained(
                progress.total, progress.searched + searched, progress.repaired + repaired
            )
            yield progress

    def _connect(self, misses: Sequence[Result]) -> None:
        """A database that is gone is the caller's to hear of, and says nothing of any one miss."""
        for database in dict.fromkeys(each.case.database for each in misses):
            self._databases.connect(database)

    def _search(self, attempts: Sequence[Result]) -> bool:
        """Makes one search for the attempts that gave one answer. True if it finds a repair."""
        today = self._evaluate(attempts[0])
        with self._store.writing():
            for result in attempts:
                current = self._store.results.get(self._run, result.case.id, result.attempt)
                # A resume may have replaced the answer meanwhile, or another search ended first.
                if current.grade and current.grade == result.grade:
                    explained = replace(current, grade=_with_search(current.grade, today))
                    self._store.results.record_search(self._run, explained)
        return isinstance(today, Grade) and today.repair is not None

    def _evaluate(self, result: Result) -> Grade | str:
        """Today's grade with its search, or else why there is none."""
        submission = submission_of(self._snapshot, result, counter_examples=False)
        redact = self._databases.environment.redact
        try:
            today = self._databases.evaluate(
                result.case.database, replace(submission, explain=True)
            ).grade
        except AssayError as error:
            # The pool raises this very class for work that kills worker after worker.
            if type(error) is not Unavailable and not isinstance(error, InvalidInput):
                raise
            return f"the search failed: {redact(str(error))}"
        except OSError:
            raise
        except Exception as error:
            log.error("A search for a repair met a bug\n%s", redact(traceback.format_exc()))
            return f"the search failed ({type(error).__name__}): see the backend's log"
        return _NO_LONGER if today.repair_search is None else today


def _with_search(grade: Grade, today: Grade | str) -> Grade:
    if isinstance(today, str):
        return replace(grade, repair_search=today)
    hinted = today if today.hint else grade
    return replace(
        grade,
        repair=today.repair,
        repair_search=today.repair_search,
        hint=hinted.hint,
        cause=hinted.cause,
        faults=today.faults,
    )
