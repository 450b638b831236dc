"""Stored results, with their transcripts and label history."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Literal

from sqlassay_server.model.answer import Answer, Turn
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import NotFound
from sqlassay_server.model.grade import Label
from sqlassay_server.model.run import Event, EventKind, Result, Run, RunStatus
from sqlassay_server.store.codec import Codec, instant
from sqlassay_server.store.database import StorePart
from sqlassay_server.store.events import append_event
from sqlassay_server.store.result_rows import (
    LABEL,
    RESULT_COLUMNS,
    Cells,
    answer_cells,
    case_cells,
    grade_cells,
    result_in,
)
from sqlassay_server.store.standings import MISSED

Party = Literal["agent", "judge"]

_TURNS = Codec(tuple[Turn, ...])
_BATCH = 500
_UNGRADED = Result(0, "", 0, 1, Case("", ""))
# What may have been a passing state of the agent, the judge or the database.
_OUTAGE = """label IS NULL AND (
    judge_failed OR reason IN ('agent_failed', 'expected_failed', 'expected_moved')
    OR (grade != 'GOOD' AND json_extract(grade_json, '$.lacked_a_table')))"""


class ResultStore(StorePart):
    """An answer that is read back has no transcript: `transcript` gives it."""

    def get(self, run: Run, case_id: str, attempt: int) -> Result:
        condition = "run = ? AND case_id = ? AND attempt = ?"
        for result in self._select(condition, run.number, case_id, attempt):
            return result
        raise NotFound(
            f"Run #{run.number} has no case `{case_id}`. See `sqlassay runs show {run.number}`."
        )

    def attempts(self, run: Run, case_id: str) -> list[Result]:
        return self._select("run = ? AND case_id = ? ORDER BY attempt", run.number, case_id)

    def next_turn(self, run: Run, turn: Result) -> Result | None:
        """The one right under it in its conversation, which may follow an earlier turn."""
        condition = "run = ? AND conversation = ? AND attempt = ? AND turn > 0 AND position = ?"
        place = turn.conversation, turn.attempt, turn.position + 1
        return next(iter(self._select(condition, run.number, *place)), None)

    def graded_page(
        self,
        run: Run,
        after: int,
        size: int,
        *,
        confirmations: bool = False,
        only_misses: bool = False,
    ) -> list[Result]:
        missed = f" AND {MISSED}" if only_misses else ""
        return self._page(run, _graded(confirmations) + missed, after, size)

    def graded(self, run: Run, *, confirmations: bool = False) -> Iterator[Result]:
        return self._batched(run, _graded(confirmations))

    def misses(self, run: Run) -> Iterator[Result]:
        """Those whose verdict is not GOOD, without confirmations."""
        return self._batched(run, f"NOT confirmation AND {MISSED}")

    def pending(self, run: Run) -> Iterator[Result]:
        return self._batched(run, "grade IS NULL")

    def all(self, run: Run) -> Iterator[Result]:
        """Graded or not, but without confirmations."""
        return self._batched(run, "NOT confirmation")

    def has_outages(self, run: Run) -> bool:
        return bool(self._page(run, _OUTAGE, 0, 1))

    def asked_in_vain(self, run: Run, party: Party) -> list[int]:
        """The keys of the pending results that were put to the party before, to no avail."""
        query = """SELECT key FROM results JOIN transcripts ON result = key
                   WHERE run = ? AND party = ? AND grade IS NULL
                   AND (party = 'judge' OR NOT answered)"""
        return [row[0] for row in self._database.rows(query, run.number, party)]

    def judged_and_labelled(self, product: str) -> list[Result]:
        """Most recently labelled first."""
        condition = """product = ? AND judgement IS NOT NULL AND label IS NOT NULL
                       ORDER BY (SELECT max(id) FROM labels WHERE result = key) DESC"""
        return self._select(condition, product)

    def labelled_without_manner(self, product: str) -> list[Result]:
        """Those that were graded by a release that did not record one."""
        condition = """product = ? AND label IS NOT NULL
                       AND json_type(grade_json, '$.manner') IS NULL ORDER BY key"""
        return self._select(condition, product)

    def transcript(self, result: Result, party: Party) -> tuple[Turn, ...]:
        query = "SELECT turns_json FROM transcripts WHERE result = ? AND party = ?"
        return _TURNS.load_optional(self._database.value(query, result.key, party)) or ()

    def labels(self, result: Result) -> list[Label]:
        query = "SELECT label_json FROM labels WHERE result = ? ORDER BY id"
        return [LABEL.load(row[0]) for row in self._database.rows(query, result.key)]

    def events(self, run: Run, after: int, size: int) -> list[Event]:
        query = f"""SELECT {RESULT_COLUMNS}, ? AS run_id, sequence, at, kind, status
                    FROM events LEFT JOIN results ON key = result
                    WHERE events.run = ? AND sequence > ? ORDER BY sequence LIMIT ?"""
        return list(map(_event, self._database.rows(query, run.id, run.number, after, size)))

    def add(self, run: Run, results: Iterable[Result]) -> None:
        """Freezes cases in the run, each with its answer if that is known from the start."""
        with self._database.writing() as db:
            for result in results:
                cells = {"run": run.number, **case_cells(result)}
                names, marks = ", ".join(cells), ", ".join("?" * len(cells))
                query = f"INSERT INTO results ({names}) VALUES ({marks})"
                key = db.execute(query, (*cells.values(),)).lastrowid
                if result.answer and key:
                    _write_answer(db, key, result.answer)

    def record_answer(self, result: Result, answer: Answer) -> None:
        with self._database.writing(flush=False) as db:
            _write_answer(db, result.key, answer)

    def record_grade(
        self, run: Run, result: Result, judge_transcript: tuple[Turn, ...] = ()
    ) -> None:
        """Stores the result's grade, judging and suggested label, but never its label."""
        with self._database.writing(flush=False) as db:
            _update(db, grade_cells(result), "key = ?", result.key)
            _write_transcript(db, result.key, "judge", judge_transcript)
            _tell(db, run, result, EventKind.GRADED)

    def record_search(self, run: Run, result: Result) -> None:
        """Stores what a later search added to a grade, whose verdict and reason stay."""
        with self._database.writing(("runs", run.product)) as db:
            _update(db, grade_cells(result), "key = ?", result.key)
            _tell(db, run, result, EventKind.LABELLED)

    def record_label(self, run: Run, result: Result, label: Label) -> None:
        with self._database.writing(("runs", run.product)) as db:
            self.take_over_label(result, label)
            _tell(db, run, result, EventKind.LABELLED)

    def take_over_label(self, result: Result, label: Label) -> None:
        """Has no event of its own: it belongs in the transaction that stores the grade."""
        text = LABEL.dump(label)
        with self._database.writing() as db:
            db.execute("INSERT INTO labels (result, label_json) VALUES (?, ?)", (result.key, text))
            cells: Cells = {"label": label.verdict, "label_json": text if label.verdict else None}
            _update(db, cells, "key = ?", result.key)

    def reopen_outages(self, run: Run, *, ask_agent: bool) -> None:
        """Makes pending again what an outage left open.

        A labelled result stays: its label would otherwise judge an answer that nobody has seen.
        """
        with self._database.writing() as db:
            if ask_agent:
                unanswered = f"run = ? AND NOT answered AND (grade IS NULL OR {_OUTAGE})"
                _update(db, {"answer_json": None, "agent_cost": None}, unanswered, run.number)
            _update(db, grade_cells(_UNGRADED), f"run = ? AND {_OUTAGE}", run.number)

    def _batched(self, run: Run, condition: str) -> Iterator[Result]:
        after = 0
        while batch := self._page(run, condition, after, _BATCH):
            yield from batch
            after = batch[-1].key

    def _page(self, run: Run, condition: str, after: int, size: int) -> list[Result]:
        condition = f"run = ? AND key > ? AND {condition} ORDER BY key LIMIT ?"
        return self._select(condition, run.number, after, size)

    def _select(self, condition: str, *parameters: object) -> list[Result]:
        query = f"""SELECT {RESULT_COLUMNS}, runs.id AS run_id
                    FROM results JOIN runs ON number = run WHERE {condition}"""
        return list(map(result_in, self._database.rows(query, *parameters)))


def _graded(confirmations: bool) -> str:
    return f"grade IS NOT NULL AND confirmation = {confirmations:d}"


def _update(db: sqlite3.Connection, cells: Cells, condition: str, parameter: int) -> None:
    columns = ", ".join(f"{name} = ?" for name in cells)
    db.execute(f"UPDATE results SET {columns} WHERE {condition}", (*cells.values(), parameter))


def _tell(db: sqlite3.Connection, run: Run, result: Result, kind: EventKind) -> None:
    """Watchers hear of a confirmation apart, since it counts in no score."""
    kind = EventKind.CONFIRMED if result.confirmation else kind
    append_event(db, run.number, kind, result_key=result.key)


def _write_answer(db: sqlite3.Connection, key: int, answer: Answer) -> None:
    _update(db, answer_cells(answer), "key = ?", key)
    _write_transcript(db, key, "agent", answer.transcript)


def _write_transcript(
    db: sqlite3.Connection, key: int, party: Party, turns: tuple[Turn, ...]
) -> None:
    if turns:
        query = "INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?)"
        db.execute(query, (key, party, _TURNS.dump(turns)))


def _event(row: sqlite3.Row) -> Event:
    return Event(
        sequence=row["sequence"],
        at=instant(row["at"]),
        kind=EventKind(row["kind"]),
        status=RunStatus(row["status"]) if row["status"] else None,
        result=result_in(row) if row["key"] else None,
    )
