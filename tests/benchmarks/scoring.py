"""What it takes to score a large run again, as each reading of a running one does.

python -m tests.benchmarks.scoring
"""

import random
import tempfile
import timeit
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sqlassay_server.model.answer import Answer, Usage
from sqlassay_server.runs.scores import percentile
from sqlassay_server.runs.views import RunViews
from sqlassay_server.store import Store
from tests.benchmarks.commands import spread
from tests.runs.stored import ERROR, MATCH, PRODUCT, result, stored_run

RESULTS = 100_000


def results():
    dice = random.Random(1)
    for n in range(RESULTS):
        answer = Answer("SELECT 1", seconds=dice.expovariate(0.3), usage=Usage(900, 40, 0.01))
        yield replace(result(f"c{n}", MATCH if n % 10 else ERROR), answer=answer)


def main():
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "db"))) as store:
        store.products.put(PRODUCT)
        with store.writing():
            run = stored_run(store, list(results()))
        for name, work in {
            "All scores": lambda: RunViews(store).view(run),
            "Percentiles": lambda: percentile(sorted(store.standings.answer_seconds(run)), 0.95),
        }.items():
            print(f"{name}: {spread(timeit.repeat(work, number=1, repeat=7), 'ms')}")


if __name__ == "__main__":
    main()
