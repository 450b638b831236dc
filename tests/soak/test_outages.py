"""A database that goes away, and a disk that fills, in the middle of a run."""

import pytest

from sqlassay.client import SqlassayError
from tests.disks import cause_of_stop, small_disk
from tests.soak.figures import Stopwatch, report, setting
from tests.soak.postgres import own_postgres
from tests.team import TeamServer
from tests.workbench import Bench, numbered, refusal, status_of, wait_until

CASES = setting("OUTAGE_CASES", 400)


@pytest.fixture
def postgres():
    with own_postgres() as server:
        yield server


def answers_of(template):
    """Every third is wrong."""
    return {f"c{n}": template.format(n if n % 3 else -1) for n in range(CASES)}


def assert_true_verdicts(bench, run):
    assert status_of(run) == "COMPLETED", run.status_detail
    scores = [each.execution_score for each in bench.client.list_results(run)]
    assert scores == [int(n % 3 > 0) for n in range(CASES)]
    # An outage that was taken for a query's own failure would have a reason of its own.
    assert len(set(bench.reasons(run).values())) == 2


def wait_for_more(bench, run, count):
    target = bench.get(run).scores.pending - count
    wait_until(lambda: bench.get(run).scores.pending <= target)


def test_postgres_restarts(tmp_path, postgres):
    with TeamServer(tmp_path) as server:
        bench = Bench(server.owner, postgres.url, numbered(CASES))
        # The sleep puts each restart in the middle of several queries.
        run = bench.start(answers_of("SELECT {} FROM pg_sleep(0.1)"))
        for mode in ("fast", "immediate") * 3:
            wait_for_more(bench, run, CASES // 20)
            postgres.control("restart", mode)
        wait_for_more(bench, run, CASES // 20)

        postgres.control("stop", "immediate")
        with Stopwatch() as noticing:
            updates = list(bench.client.watch_run(run))
        paused = updates[-1].run
        assert (status_of(paused), "PostgreSQL" in paused.status_detail) == ("PAUSED", True)
        meanwhile = {each.stage for update in updates for each in update.activities}
        assert refusal(bench.resume, run).reason == "DATABASE_UNREACHABLE"
        postgres.control("start")
        assert_true_verdicts(bench, bench.wait(bench.resume(run)))
    report(
        f"PostgreSQL restarted 6 times, then stopped: all {CASES} verdicts are right",
        shown_while_it_tried_again=", ".join(sorted(meanwhile)),
        seconds_from_the_stop_to_the_pause=noticing.seconds,
        cause=paused.status_detail,
    )


def label_until_refused(bench, run):
    """The last note that was acknowledged, if any."""
    kept = None
    for number in range(1000):
        try:
            bench.label(run, "c0", "BAD", note := f"{number} {'x' * 10_000}")
        except SqlassayError as error:
            assert error.reason == "STORE_UNAVAILABLE"
            return kept
        kept = note
    pytest.fail("The disk is not full.")


def test_the_stores_disk_fills(tmp_path, shop, paced_agent):
    rounds, seconds = setting("ROUNDS", 6), []
    rows = numbered(CASES)
    for row in rows[::3]:
        row["sql"] += " + 100000"
    server = TeamServer(tmp_path)
    with small_disk(server.home) as disk, server:
        bench = Bench(server.owner, shop, rows, agents=paced_agent.settings)
        gates = [str(CASES * (n + 1) // (rounds + 2)) for n in range(rounds)]
        paced_agent.held.update(gates)
        run = bench.start(concurrency=1)
        for gate in gates:
            wait_until(lambda gate=gate: gate in paced_agent.asked)
            bench.label(run, "c0", "BAD", f"before {gate}")
            disk.fill(server)
            # The store's own files still have room inside them.
            kept = label_until_refused(bench, run) or f"before {gate}"
            paced_agent.held.discard(gate)
            with Stopwatch() as noticing:
                cause = cause_of_stop(bench, run)
            seconds.append(noticing.seconds)
            assert disk.cause in cause
            assert bench.results(run)["c0"]["label"]["note"] == kept
            disk.free()
            bench.resume(run)
        assert_true_verdicts(bench, bench.wait(run))
    report(
        f"The store's disk filled {rounds} times ({disk.kind}): all {CASES} verdicts are right",
        most_seconds_until_the_pause=max(seconds),
        cause=cause,
        questions_asked_again=len(paced_agent.bodies) - CASES,
    )


def test_the_disk_on_which_queries_sort_fills(tmp_path, shop):
    sort = """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
              SELECT count(*) - 100000 FROM (SELECT DISTINCT printf('%200d', i) FROM n)"""
    server = TeamServer(tmp_path, env={"TMPDIR": str(tmp_path / "temporary")})
    with small_disk(tmp_path / "temporary") as disk, server:
        if "tmpfs" not in disk.kind:
            pytest.skip("A full temporary folder: this user may not mount one")
        bench = Bench(server.owner, shop, numbered(1))
        disk.fill(server)
        paused = bench.run({"c0": sort})
        assert (status_of(paused), "full" in paused.status_detail) == ("PAUSED", True)
        disk.free()
        assert bench.wait(bench.resume(paused)).scores.accuracy == 1
    report("The temporary folder filled: the verdict is right", cause=paused.status_detail)
