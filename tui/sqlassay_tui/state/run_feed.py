"""One run and its results, kept current."""

import asyncio
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from sqlassay.client import Client, SqlassayError
from sqlassay.client.errors import BACKEND_UNREACHABLE
from sqlassay.documents import counted_change
from sqlassay.names import result_name
from sqlassay.v1 import common_pb2
from sqlassay.v1.results_pb2 import Label, LabelResultRequest, Result
from sqlassay.v1.runs_pb2 import Activity, GetRunRequest, Run, WatchRunResponse
from sqlassay.verdicts import verdict_of
from sqlassay_tui.state.background import Load, Observable, follow, in_thread
from sqlassay_tui.state.labels import Labels, Step
from sqlassay_tui.wording import said_by

_REDRAW_SECONDS = 0.2
_RETRY_SECONDS = 1


class RunFeed(Observable):
    def __init__(self, client: Client, labels: Labels, run: Run) -> None:
        super().__init__()
        self._client = client
        self._labels = labels
        self._announcing = False
        self.run = run
        # Names this terminal in its holds, which end with the watch.
        self.reviewer = uuid.uuid4().hex
        self.loaded = Load()
        self.activities: list[Activity] = []
        self._results: dict[str, Result] = {}
        # Later results are appended, so that nothing moves under the cursor.
        self.names: list[str] = []
        # The baseline that the results were loaded against, and what became of them since.
        self.baseline = run.baseline
        self.changes: Counter[str] = Counter()
        self._attempts: dict[str, list[str]] = defaultdict(list)
        # From the name of a result that took one of its cases up again to that run, oldest first.
        self.follow_ups: dict[str, Run] = {}
        # When the label was given that each result came with. A later one is news to the user.
        self._first_label_times: dict[str, int] = {}

    async def keep_current(self, on_problem: Callable[[SqlassayError], None]) -> None:
        while True:
            try:
                return await self._load_and_follow()
            except SqlassayError as error:
                if error.reason not in (BACKEND_UNREACHABLE, "CANCELLED"):
                    return on_problem(error)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _load_and_follow(self) -> None:
        self.run = await in_thread(self._client.runs.GetRun, GetRunRequest(name=self.run.name))
        self.baseline = self.run.baseline
        results: list[Result] = await in_thread(list, self._client.list_results(self.run))
        for result in sorted(results, key=urgency):
            self._put(result)
        self.loaded.set()
        self.announce()
        # The product's watch shows the banner, so this one only has to come back.
        watch = self._client.watch_run(
            self.run,
            after_sequence=self.run.last_sequence,
            follow=True,
            reviewer=self.reviewer,
            on_lost=lambda _: None,
        )
        await follow(watch, self._apply)

    def result(self, name: str) -> Result:
        """With the label that has yet to reach the store, if there is one."""
        stored = self._results[name]
        sent = self._labels.unconfirmed.get(name)
        return stored if sent is None else _with_label(stored, sent.label)

    def attempts(self, result: Result) -> list[Result]:
        return [self.result(name) for name in self._attempts[result.case_id]]

    def turns_before(self, result: Result) -> list[Result]:
        """Those of its own run and attempt, oldest first, as far back as they have come."""
        run_id, turns = self.run_of(result.name).run_id, [result]
        while before := turns[-1].follows:
            if (name := result_name(run_id, before, result.attempt)) not in self._results:
                break
            turns.append(self.result(name))
        return turns[:0:-1]

    def is_flaky(self, result: Result) -> bool:
        """Its case was good on some attempts and not on others."""
        told = (each for each in self.attempts(result) if _tells_of_the_agent(each))
        return len({each.verdict == common_pb2.VERDICT_GOOD for each in told}) > 1

    def label_failed(self, name: str) -> bool:
        sent = self._labels.unconfirmed.get(name)
        return bool(sent and sent.error)

    def run_of(self, name: str) -> Run:
        return self.follow_ups.get(name, self.run)

    def knows(self, names: Iterable[str]) -> bool:
        return all(name in self._results for name in names)

    @property
    def steps(self) -> list[Step]:
        return self._labels.steps[self.run.name]

    def label(self, name: str, label: Label | None, step: Step, *, undoes: bool = False) -> None:
        terms = (
            LabelResultRequest(undo_of=step.id)
            if undoes
            else LabelResultRequest(request_id=step.id)
        )
        terms.known_label_time.FromNanoseconds(self._first_label_times[name])
        # The label that an undo brings back is older than the one that it replaces.
        on_stored = self._put if undoes else self._put_labelled
        self._labels.send(self._results[name], self.run_of(name).number, label, on_stored, terms)

    def put_follow_up(self, run: Run, results: Iterable[Result]) -> None:
        """They can be read and labelled as the run's own can, but count in none of its figures."""
        for result in results:
            self.follow_ups[result.name] = run
            self._put(result)
        self.announce()

    def put_searched(self, result: Result) -> None:
        """The watch brings what a search found only for the run's own results."""
        if result.name in self.follow_ups:
            self._put_labelled(result)
            self.announce()

    def _put_labelled(self, result: Result) -> None:
        known = self._results[result.name].label.create_time.ToNanoseconds()
        # The watch may already have brought a later label from another terminal.
        if not result.HasField("label") or result.label.create_time.ToNanoseconds() >= known:
            self._put(result)

    def _put(self, result: Result) -> None:
        if result.name not in self._first_label_times:
            shown = result.label if result.HasField("label") else result.ended_label
            self._first_label_times[result.name] = shown.create_time.ToNanoseconds()
        known, self._results[result.name] = self._results.get(result.name), result
        if result.name in self.follow_ups:
            return
        if known is None:
            self.names.append(result.name)
            self._attempts[result.case_id].append(result.name)
        else:
            self.changes[counted_change(known.baseline)] -= 1
        self.changes[counted_change(result.baseline)] += 1

    def _apply(self, update: WatchRunResponse) -> None:
        self.run = update.run
        self.activities = list(update.activities)
        for event in update.events:
            if (kind := event.WhichOneof("change")) in ("graded", "labelled"):
                self._put(getattr(event, kind))
        if not self._announcing:
            self._announcing = True
            asyncio.get_running_loop().call_later(_REDRAW_SECONDS, self._announce_changes)

    def _announce_changes(self) -> None:
        self._announcing = False
        self.announce()


def is_open(result: Result) -> bool:
    """Whether the run's accuracy waits for a label on it."""
    undecided = result.verdict == common_pb2.VERDICT_NEEDS_REVIEW
    return undecided and result.reason != common_pb2.REASON_EXPECTED_FAILED


def is_same_answer(one: Result, other: Result) -> bool:
    """Whether a label on one holds for the other. Where words count, a fingerprint covers them."""
    if (one.question, one.generated_sql) != (other.question, other.generated_sql):
        return False
    is_alike = one.sql_fingerprint == other.sql_fingerprint
    if not one.generated_sql:
        return is_alike and bool(one.reply or one.rows_only or one.kind)
    said = [(each.reply, each.kind, each.queries) for each in (one, other)]
    return is_alike or said[0] == said[1]


def urgency(result: Result) -> tuple[int, bool]:
    """Open answers, cases to fix, misses, broken cases, doubted and ruled passes, other passes.

    Regressions lead each.
    """
    return _rank(result), not (result.baseline.worse or result.baseline.undecided)


def _tells_of_the_agent(result: Result) -> bool:
    is_outage = result.reason in (common_pb2.REASON_AGENT_FAILED, common_pb2.REASON_EXPECTED_FAILED)
    return bool(result.label.verdict if is_outage else result.verdict)


def _rank(result: Result) -> int:
    if result.case_to_fix:
        return 2
    if is_open(result):
        return 1 if result.reason == common_pb2.REASON_AGENT_FAILED else 0
    if result.verdict != common_pb2.VERDICT_GOOD:
        return 4 if result.reason == common_pb2.REASON_EXPECTED_FAILED else 3
    if result.HasField("label"):
        return 7
    return 5 if result.doubts else 6 if result.HasField("ruling") else 7


def label_of(result: Result) -> Label | None:
    return result.label if result.HasField("label") else None


def _with_label(stored: Result, label: Label | None) -> Result:
    result = Result()
    result.CopyFrom(stored)
    result.ClearField("label")
    if label is not None:
        result.label.verdict, result.label.note = label.verdict, label.note
        result.case_to_fix = False
    result.verdict = verdict_of(partial(said_by, result)) or common_pb2.VERDICT_UNSPECIFIED
    return result
