"""Stored results, with their transcripts and label history."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from sqlassay_server.model.answer import Answer, Turn, Usage
from sqlassay_server.model.errors import NotFound
from sqlassay_server.model.grade import Grade, Label
from sqlassay_server.model.run import Event, EventKind, Judging, Result, Run, RunStatus
from sqlassay_server.store.case_store import CASE
from sqlassay_server.store.codec import Codec, instant
from sqlassay_server.store.database import Database
from sqlassay_server.store.events import append_event

Party = Literal["agent", "judge"]

JUDGING = Codec(Judging)
_ANSWER = Codec(Answer)
_GRADE = Codec(Grade)
_LABEL = Codec(Label)
_TURNS = Codec(tuple[Turn, ...])
_BATCH = 500
# What may have been a passing state of the agent, the judge or the database.
_OUTAGE = """label IS NULL AND (
    judge_failed OR reason IN ('agent_failed', 'expected_failed', 'expected_moved')
    OR (grade != 'GOOD' AND json_extract(grade_json, '$.lacked_a_table')))"""


class ResultStore:
    """An answer that is read back has no transcript: `transcript` gives it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, run: Run, case_id: str, attempt: int) -> Result:
        condition = "run = ? AND case_id = ? AND attempt = ?"
        for result in self._select(condition, run.number, case_id, attempt):
            return result
        raise NotFound(
            f"Run #{run.number} has no case `{case_id}`. See `sqlassay runs show {run.number}`."
        )

    def attempts(self, run: Run, case_id: str) -> list[Result]:
        return self._select("run = ? AND case_id = ? ORDER BY attempt", run.number, case_id)

    def graded_page(
        self,
        run: Run,
        after: int,
        size: int,
        *,
        confirmations: bool = False,
        only_misses: bool = False,
    ) -> list[Result]:
        missed = " AND coalesce(label, judgement, grade) != 'GOOD'" if only_misses else ""
        return self._page(run, _graded(confirmations) + missed, after, size)

    def graded(self, run: Run, *, confirmations: bool = False) -> Iterator[Result]:
        return self._batched(run, _graded(confirmations))

    def pending(self, run: Run) -> Iterator[Result]:
        return self._batched(run, "grade IS NULL")

    def all(self, run: Run) -> Iterator[Result]:
        """Graded or not, but without confirmations."""
        return self._batched(run, "NOT confirmation")

    def has_outages(self, run: Run) -> bool:
        return bool(self._page(run, _OUTAGE, 0, 1))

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
        with self._database.reading() as db:
            query = "SELECT turns_json FROM transcripts WHERE result = ? AND party = ?"
            row = db.execute(query, (result.key, party)).fetchone()
        return _TURNS.load(row[0]) if row else ()

    def labels(self, result: Result) -> list[Label]:
        with self._database.reading() as db:
            query = "SELECT label_json FROM labels WHERE result = ? ORDER BY id"
            return [_LABEL.load(row[0]) for row in db.execute(query, (result.key,))]

    def events(self, run: Run, after: int, size: int) -> list[Event]:
        query = """SELECT sequence, at, kind, status, results.*, ? AS run_id
                   FROM events LEFT JOIN results ON key = result
                   WHERE events.run = ? AND sequence > ? ORDER BY sequence LIMIT ?"""
        with self._database.reading() as db:
            return [_event(row) for row in db.execute(query, (run.id, run.number, after, size))]

    def add(self, run: Run, results: Iterable[Result]) -> None:
        """Freezes cases in the run, each with its answer if that is known from the start."""
        with self._database.writing() as db:
            for result in results:
                case = result.case
                key = db.execute(
                    """INSERT INTO results (run, position, case_id, attempt, confirmation,
                           has_expected, must_pass, case_json)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
                    (
                        *(run.number, result.position, case.id, result.attempt),
                        *(result.confirmation, bool(case.expected_sql), case.must_pass),
                        CASE.dump(case),
                    ),
                ).lastrowid
                if result.answer and key:
                    _write_answer(db, key, result.answer)

    def record_answer(self, result: Result, answer: Answer) -> None:
        with self._database.writing(flush=False) as db:
            _write_answer(db, result.key, answer)

    def record_grade(
        self, run: Run, result: Result, judge_transcript: tuple[Turn, ...] = ()
    ) -> None:
        """Stores the result's grade, judging and suggested label, but never its label."""
        grade, judging, suggestion = result.grade, result.judging, result.suggested_label
        assert grade is not None
        with self._database.writing(flush=False) as db:
            db.execute(
                """UPDATE results SET grade = ?, reason = ?, doubted = ?, grade_json = ?,
                       judgement = ?, judge_failed = ?, judging_json = ?, suggestion_json = ?,
                       judge_input_tokens = ?, judge_output_tokens = ?, judge_cost = ?
                   WHERE key = ?""",
                (
                    *(grade.verdict, grade.reason, bool(grade.doubts), _GRADE.dump(grade)),
                    result.standing.judgement,
                    bool(judging and judging.unreachable),
                    JUDGING.dump(judging) if judging else None,
                    _LABEL.dump(suggestion) if suggestion else None,
                    *_usage_columns(judging.usage if judging else None),
                    result.key,
                ),
            )
            _write_transcript(db, result.key, "judge", judge_transcript)
            kind = EventKind.CONFIRMED if result.confirmation else EventKind.GRADED
            append_event(db, run.number, kind, result_key=result.key)

    def record_doubts(self, run: Run, result: Result) -> None:
        """For a grade whose verdict and reason stay as they are."""
        assert result.grade is not None
        with self._database.writing(("runs", run.product)) as db:
            db.execute(
                "UPDATE results SET doubted = ?, grade_json = ? WHERE key = ?",
                (bool(result.grade.doubts), _GRADE.dump(result.grade), result.key),
            )
            kind = EventKind.CONFIRMED if result.confirmation else EventKind.LABELLED
            append_event(db, run.number, kind, result_key=result.key)

    def record_label(self, run: Run, result: Result, label: Label) -> None:
        with self._database.writing(("runs", run.product)) as db:
            self.take_over_label(result, label)
            kind = EventKind.CONFIRMED if result.confirmation else EventKind.LABELLED
            append_event(db, run.number, kind, result_key=result.key)

    def take_over_label(self, result: Result, label: Label) -> None:
        """Has no event of its own: it belongs in the transaction that stores the grade."""
        text = _LABEL.dump(label)
        with self._database.writing() as db:
            db.execute("INSERT INTO labels (result, label_json) VALUES (?, ?)", (result.key, text))
            db.execute(
                "UPDATE results SET label = ?, label_json = ? WHERE key = ?",
                (label.verdict, text if label.verdict else None, result.key),
            )

    def reopen_outages(self, run: Run, *, ask_agent: bool) -> None:
        """Makes pending again what an outage left open.

        A labelled result stays: its label would otherwise judge an answer that nobody has seen.
        """
        with self._database.writing() as db:
            if ask_agent:
                db.execute(
                    f"""UPDATE results SET answer_json = NULL
                        WHERE run = ? AND NOT answered AND (grade IS NULL OR {_OUTAGE})""",
                    (run.number,),
                )
            db.execute(
                f"""UPDATE results SET grade = NULL, reason = NULL, doubted = 0, grade_json = NULL,
                        judge_failed = 0, judging_json = NULL, suggestion_json = NULL
                    WHERE run = ? AND {_OUTAGE}""",
                (run.number,),
            )

    def _batched(self, run: Run, condition: str) -> Iterator[Result]:
        after = 0
        while batch := self._page(run, condition, after, _BATCH):
            yield from batch
            after = batch[-1].key

    def _page(self, run: Run, condition: str, after: int, size: int) -> list[Result]:
        condition = f"run = ? AND key > ? AND {condition} ORDER BY key LIMIT ?"
        return self._select(condition, run.number, after, size)

    def _select(self, condition: str, *parameters: object) -> list[Result]:
        query = f"""SELECT results.*, runs.id AS run_id FROM results JOIN runs ON number = run
                    WHERE {condition}"""
        with self._database.reading() as db:
            return [_result(row) for row in db.execute(query, parameters)]


def _graded(confirmations: bool) -> str:
    return f"grade IS NOT NULL AND confirmation = {confirmations:d}"


def _write_answer(db: sqlite3.Connection, key: int, answer: Answer) -> None:
    db.execute(
        """UPDATE results SET answered = ?, answer_seconds = ?, answer_json = ?,
               agent_input_tokens = ?, agent_output_tokens = ?, agent_cost = ?
           WHERE key = ?""",
        (
            answer.failure is None,
            answer.seconds if answer.failure is None else None,
            _ANSWER.dump(replace(answer, transcript=())),
            *_usage_columns(answer.usage),
            key,
        ),
    )
    _write_transcript(db, key, "agent", answer.transcript)


def _write_transcript(
    db: sqlite3.Connection, key: int, party: Party, turns: tuple[Turn, ...]
) -> None:
    if turns:
        query = "INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?)"
        db.execute(query, (key, party, _TURNS.dump(turns)))


def _usage_columns(usage: Usage | None) -> tuple[int | None, int | None, float | None]:
    return (usage.input_tokens, usage.output_tokens, usage.cost) if usage else (None, None, None)


def _result(row: sqlite3.Row) -> Result:
    return Result(
        key=row["key"],
        run_id=row["run_id"],
        position=row["position"],
        attempt=row["attempt"],
        case=CASE.load(row["case_json"]),
        answer=_ANSWER.load_optional(row["answer_json"]),
        grade=_GRADE.load_optional(row["grade_json"]),
        judging=JUDGING.load_optional(row["judging_json"]),
        label=_LABEL.load_optional(row["label_json"]),
        suggested_label=_LABEL.load_optional(row["suggestion_json"]),
        confirmation=bool(row["confirmation"]),
    )


def _event(row: sqlite3.Row) -> Event:
    return Event(
        sequence=row["sequence"],
        at=instant(row["at"]),
        kind=EventKind(row["kind"]),
        status=RunStatus(row["status"]) if row["status"] else None,
        result=_result(row) if row["key"] else None,
    )
