import asyncio
from contextlib import suppress
from types import SimpleNamespace

import pytest

from sqlassay_server.agents.outage import Outage
from sqlassay_server.model.case import Case
from sqlassay_server.model.product import Product
from sqlassay_server.model.run import Hashes, Result, RunFacts, Snapshot
from sqlassay_server.runs.breaker import FAILED_TRIES, SetAside
from sqlassay_server.runs.case_work import CaseWork
from sqlassay_server.runs.conversations import Conversations
from sqlassay_server.store import Store


def result(key):
    return Result(key, "", key, 1, Case(f"c{key}", "?"))


async def test_a_case_is_set_aside_without_waiting_for_a_place(tmp_path):
    store, asked = Store(tmp_path / "store.db"), asyncio.Event()

    async def never_answer(*_):
        asked.set()
        await asyncio.Future()

    store.products.put(product := Product("p", {"default": "sqlite:///shop.db"}))
    snapshot = Snapshot(product, {}, None)
    facts = RunFacts("agent", "http", Hashes("", "", "", ""), "me", concurrency=1)
    run = store.runs.create(facts, snapshot)
    participants = SimpleNamespace(snapshot=snapshot, agent=SimpleNamespace(ask=never_answer))
    work = CaseWork(store, run, participants, Conversations(store, run, snapshot))
    holder = asyncio.create_task(work.carry_out(result(0)))
    async with asyncio.timeout(20):
        await asked.wait()
        for key in range(1, FAILED_TRIES + 1):
            with suppress(Outage), work.breakers["agent"].one_try(result(key)):
                raise Outage("HTTP 500")
        with pytest.raises(SetAside):
            await work.carry_out(result(99))
    holder.cancel()
    store.close()
