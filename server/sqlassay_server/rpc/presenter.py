"""Runs and results as every call returns them: with their scores, gate and baseline."""

from collections.abc import Callable
from functools import partial

from sqlassay.v1 import results_pb2, runs_pb2
from sqlassay_server.model.run import Result, Run
from sqlassay_server.rpc.messages.result_messages import result_message
from sqlassay_server.rpc.messages.run_messages import run_message
from sqlassay_server.runs.views import RunViews
from sqlassay_server.store import Store

Present = Callable[[Result], results_pb2.Result]


class Presenter:
    def __init__(self, store: Store, views: RunViews) -> None:
        self._results = store.results
        self._views = views

    def run(self, run: Run) -> runs_pb2.Run:
        return run_message(self._views.view(run))

    def results_of(self, run: Run) -> Present:
        baseline = self._views.baseline_of(run)
        return partial(result_message, has_judge=run.has_judge, baseline=baseline)

    def full_results_of(self, run: Run) -> Present:
        """With transcripts."""
        present = self.results_of(run)

        def with_transcript(result: Result) -> results_pb2.Result:
            message = present(result)
            for turn in self._results.transcript(result, "agent"):
                message.transcript.add(role=turn.role, content=turn.content)
            for turn in self._results.transcript(result, "judge") if result.judging else ():
                message.transcript.add(role=f"judge {turn.role}", content=turn.content)
            return message

        return with_transcript
