"""The rate limit, deadline, retries and prices that agents and the judge have in common."""

import random
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import TypeVar

from aiolimiter import AsyncLimiter
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.outage import RATE_LIMITED, Outage
from sqlassay_server.agents.scrubber import Scrubber
from sqlassay_server.agents.settings import CallSettings
from sqlassay_server.model.answer import Usage
from sqlassay_server.model.errors import AgentMisconfigured

Result = TypeVar("Result")
# It is entered around each try, and so sees its outcome. By raising, it ends the asking.
Watch = Callable[[], AbstractContextManager[None]]

# A flaky endpoint deserves patience and a dead one does not. Other answers tell them apart.
TRIES_WHILE_ANSWERING = 9
TRIES_WHILE_SILENT = 4
LONGEST_RETRY_AFTER = 300.0
# The first wait and the longest, in seconds. Quotas mostly refill by the minute.
BACKOFF = (0.2, 2.0)
BACKOFF_WHEN_RATE_LIMITED = (0.5, 30.0)


class Caller:
    def __init__(self, settings: CallSettings, scrubber: Scrubber) -> None:
        self._settings = settings
        self._scrubber = scrubber
        rate = settings.requests_per_minute
        # A bucket of one spaces requests evenly; a full minute's burst would itself be throttled.
        self._limiter = AsyncLimiter(1, 60 / rate) if rate else None
        self._is_answering = False

    def begin(self, on_progress: Callable[[str], None]) -> Exchange:
        return Exchange(lambda text: on_progress(self._scrubber.line(text)), self._limiter)

    async def call(
        self, work: Callable[[], Awaitable[Result]], exchange: Exchange, watch: Watch
    ) -> Result:
        """The result of the first try that has one. Raises the last Outage if none does."""
        watch = watch if self._settings.stop_when_down else nullcontext
        retrying = AsyncRetrying(
            retry=retry_if_exception(_is_worth_retrying),
            stop=lambda state: state.attempt_number >= self._most_tries,
            wait=lambda state: seconds_to_wait(_outage_of(state), state.attempt_number),
            before_sleep=lambda state: exchange.report(
                f"try {state.attempt_number + 1} of {self._most_tries}, {_outage_of(state).summary}"
            ),
            reraise=True,
        )
        try:
            result: Result = await retrying(self._try_once, work, exchange, watch)
        except Outage as outage:
            if outage.retry:
                self._is_answering = False
            raise
        except AgentMisconfigured as error:
            cause = self._scrubber.line(str(error))
        else:
            self._is_answering = True
            return result
        # Raised out here, so that no chained exception carries the unredacted text to a log.
        raise AgentMisconfigured(cause)

    def describe(self, outage: Outage, exchange: Exchange) -> str:
        text = self._scrubber.line(str(outage))
        if outage.retry_after and outage.retry_after > LONGEST_RETRY_AFTER:
            text += f" (asked to wait {outage.retry_after:.0f} s)"
        if exchange.tries > 1:
            text += f" (after {exchange.tries} tries)"
        return text[:1].upper() + text[1:]

    def usage(self, exchange: Exchange) -> Usage | None:
        """What all tries used, since a try that failed may still be billed."""
        usage = exchange.usage
        if usage == Usage():
            return None
        priced = [
            tokens * price / 1_000_000
            for tokens, price in (
                (usage.input_tokens, self._settings.input_price),
                (usage.output_tokens, self._settings.output_price),
            )
            if tokens is not None and price is not None
        ]
        return replace(usage, cost=sum(priced)) if priced else usage

    @property
    def _most_tries(self) -> int:
        if self._settings.retries is not None:
            return self._settings.retries + 1
        return TRIES_WHILE_ANSWERING if self._is_answering else TRIES_WHILE_SILENT

    async def _try_once(
        self, work: Callable[[], Awaitable[Result]], exchange: Exchange, watch: Watch
    ) -> Result:
        try:
            with watch():
                await exchange.wait_for_turn()
                async with exchange.one_try(self._settings.timeout):
                    return await work()
        except Outage as outage:
            exchange.record("error", f"Try {exchange.tries}: {outage}")
            raise


def seconds_to_wait(outage: Outage, tries: int) -> float:
    hinted = outage.retry_after is not None
    blind = outage.summary == RATE_LIMITED and not hinted
    first, longest = BACKOFF_WHEN_RATE_LIMITED if blind else BACKOFF
    backoff = min(first * 2.0 ** (tries - 1), longest) * random.uniform(0.5, 1)
    return max(backoff, outage.retry_after or 0)


def _is_worth_retrying(error: BaseException) -> bool:
    if not isinstance(error, Outage):
        return False
    return error.retry and (error.retry_after or 0) <= LONGEST_RETRY_AFTER


def _outage_of(state: RetryCallState) -> Outage:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, Outage)
    return error
