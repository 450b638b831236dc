import asyncio
import time

from sqlassay_server.runs.places import Places


async def test_questions_start_apart_and_fill_every_place():
    places, starts, everyone = Places(8), [], asyncio.Barrier(8)

    async def ask():
        async with places.take():
            starts.append(time.monotonic())
            await everyone.wait()

    async with asyncio.timeout(60):
        await asyncio.gather(*(ask() for _ in range(8)))
    assert starts[-1] - starts[0] > 7 * 0.003
