"""A run's breakdown, loaded again as the run changes."""

from collections.abc import Callable

from sqlassay.client import Client, SqlassayError
from sqlassay.v1.runs_pb2 import Run, RunBreakdown
from sqlassay_tui.state.background import Load, in_thread


class Breakdowns:
    """One load at a time, since a search for repairs changes a run many times a second."""

    def __init__(
        self, client: Client, start: Callable[..., object], on_loaded: Callable[[], None]
    ) -> None:
        self._client = client
        self._start = start
        self._on_loaded = on_loaded
        self._wanted = Run(last_sequence=-1)
        self._is_loading = False
        self.latest = RunBreakdown()
        self.problem = ""
        self.loaded = Load()

    def want(self, run: Run) -> None:
        if run.last_sequence != self._wanted.last_sequence:
            self._wanted = run
            if not self._is_loading:
                self._is_loading = True
                self._start(self._load)

    async def _load(self) -> None:
        run = None
        while run is not self._wanted:
            run = self._wanted
            try:
                self.latest, self.problem = await in_thread(self._client.get_breakdown, run), ""
            except SqlassayError as error:
                self.problem = str(error)
            self._on_loaded()
            self.loaded.set()
        self._is_loading = False
