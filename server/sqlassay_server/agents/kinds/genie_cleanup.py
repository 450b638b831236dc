"""Deletes the conversations that a run is done with, since a Genie space holds only so many."""

import asyncio
import logging
import re

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_exponential

from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.web import Endpoint
from sqlassay_server.model.errors import AgentMisconfigured

_TRIES = 3
_PATIENCE_SECONDS = 10
_OF_A_LIMIT = re.compile(
    r"(limit|maximum|too many|quota)[^.]{0,60}conversations"
    r"|conversation(s[^.]{0,60}|[ _])(limit|maximum|quota)",
    re.IGNORECASE,
)
_OF_A_RATE = re.compile(
    r"\brate|concurren|too many requests|\bper (second|minute|hour)", re.IGNORECASE
)

log = logging.getLogger(__name__)


class Cleanup:
    """It works in the background, so that it adds nothing to an answer's time and can lose none."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._under_way: set[asyncio.Task[None]] = set()
        self._left = 0

    def delete(self, path: str) -> None:
        self._left += 1
        task = asyncio.create_task(self._delete(path))
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)

    async def finish(self) -> None:
        if self._under_way:
            _, late = await asyncio.wait(self._under_way, timeout=_PATIENCE_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
        if self._left:
            log.warning("Genie did not delete %d of the conversations that are over", self._left)

    async def _delete(self, path: str) -> None:
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, Outage) and error.retry),
            stop=stop_after_attempt(_TRIES),
            wait=wait_exponential(multiplier=0.2, exp_base=10),
            reraise=True,
        )
        try:
            await retrying(self._endpoint.request, "DELETE", path)
        except (Outage, AgentMisconfigured):
            return
        self._left -= 1


def refuse_if_full(said: str) -> None:
    """Stops the run if a conversation was not started for want of room. No code tells that."""
    if _OF_A_LIMIT.search(said) and not _OF_A_RATE.search(said):
        raise AgentMisconfigured(
            "The Genie space holds as many conversations as it may. Delete old ones there, and "
            f"resume the run. Databricks said: {said}"
        )
