"""A month of a team's gate on a real PostgreSQL, across the end of summer time."""

from datetime import date, timedelta

import pytest

from sqlassay.documents import run_document
from sqlassay.v1.common_pb2 import File
from tests.live.databases import change, written_to
from tests.live.shop import QUESTIONS, SALES, SOUND, open_shop, orders_on
from tests.workbench import Bench, PacedAgent

FIRST_DAY = date(2024, 10, 20)


class Team:
    def __init__(self, client, uri, agent):
        self.uri, self.agent, self.day = uri, agent, 0
        cases = [{"id": id, "question": id, "sql": each.expected} for id, each in QUESTIONS.items()]
        self.bench = Bench(client, uri, cases, agents=agent.settings)
        first = self.run()
        for id, question in QUESTIONS.items():
            if question.label:
                self.bench.label(first, id, question.label)
        assert self.bench.get(first).scores.good == len(QUESTIONS) - 1
        report = b"".join(client.export_run(first, "json"))
        self.baseline = {"baseline_report": File(filename="baseline.json", content=report)}

    def run(self, answers=None, *, from_file=False, **options):
        """A regression in a file needs no confirming, which spares eight more tries."""
        today = FIRST_DAY + timedelta(self.day)
        turn = {id: each.answers[self.day % len(each.answers)] for id, each in QUESTIONS.items()}
        self.agent.answers = turn | (answers or {})
        with written_to(self.uri, orders_on(today, 1), pause=0.02) as writes:
            before = len(writes)
            file = self.agent.answers if from_file else None
            run = self.bench.run(file, as_of=f"{today}T23:30", **options)
            assert len(writes) > before
        return run

    def gate(self, answers=None, **options):
        return run_document(self.run(answers, gate=self.baseline, **options))["gate"]


@pytest.fixture(scope="module")
def team(client, make_database):
    with PacedAgent() as agent:
        yield Team(client, open_shop(make_database), agent)


def test_the_gate_passes_on_every_day(team):
    for team.day in range(1, 31):
        change(team.uri, orders_on(FIRST_DAY + timedelta(team.day), 40))
        run = team.run(gate=team.baseline)
        gate, scores = run_document(run)["gate"], run.scores
        assert (gate["status"], gate["flaky"]) == ("PASSED", []), (team.day, gate["reasons"])
        assert (scores.good, scores.bad, scores.doubted) == (len(QUESTIONS) - 1, 1, 0), team.day


def view(**parts):
    return tuple(f"DROP VIEW sales; {SALES.format_map(each)}" for each in (SOUND | parts, SOUND))


def zone(name):
    sql = """DO $$ BEGIN
        EXECUTE format('ALTER DATABASE %I SET timezone = %L', current_database(), '{}'); END $$"""
    return sql.format(name), sql.format("America/New_York")


ON_SALES = {"revenue", "last-month", "running", "by-month"}
# Each with the script that plants it and the one that undoes it, and the cases that it breaks.
IN_THE_DATABASE = {
    "cents for dollars": (view(amount="o.amount * 100"), ON_SALES),
    "a tax of 5%": (view(amount="o.amount * 1.05"), ON_SALES),
    "amounts gone NULL": (view(amount="NULL::numeric"), ON_SALES),
    "amounts as text": (view(amount="o.amount::text"), ON_SALES),
    "a lost filter": (view(filter="true"), ON_SALES | {"last-week"}),
    "a join that fans out": (view(join="c.id % 10 = o.customer_id % 10"), ON_SALES | {"last-week"}),
    "an empty view": (view(filter="false"), ON_SALES | {"last-week"}),
    "a view that stopped loading": (
        view(filter="o.status = 'paid' AND o.placed < '2024-10-15'"),
        {"revenue", "running", "by-month", "last-week"},
    ),
    "a dropped view": (("DROP VIEW sales", SALES.format_map(SOUND)), ON_SALES | {"last-week"}),
    "a labelled answer's table emptied": (
        (
            "CREATE TABLE kept AS TABLE regions; DELETE FROM regions",
            "INSERT INTO regions TABLE kept; DROP TABLE kept",
        ),
        {"by-region"},
    ),
    "a labelled answer's column renamed": (
        ("ALTER TABLE regions RENAME title TO t", "ALTER TABLE regions RENAME t TO title"),
        {"by-region"},
    ),
    "another time zone": (zone("UTC"), {"by-day"}),
}
IN_THE_AGENT = {
    "days in UTC": (
        "by-day",
        "SELECT (placed AT TIME ZONE 'UTC')::date, count(*) FROM orders GROUP BY 1",
    ),
    "a day too many": ("last-week", "SELECT count(*) FROM sales WHERE placed >= current_date - 7"),
    "refunds in a labelled form": (
        "by-month",
        "SELECT to_char(placed, 'YYYY-MM') AS month, sum(amount) FROM orders GROUP BY 1",
    ),
    "no SQL": ("orders", ""),
}


def test_it_fails_on_each_broken_database_and_passes_once_that_is_mended(team):
    for name, ((plant, undo), broken) in IN_THE_DATABASE.items():
        change(team.uri, plant)
        try:
            gate = team.gate(from_file=name != "cents for dollars")
        finally:
            change(team.uri, undo)
        assert gate["status"] == "FAILED", name
        assert broken <= set(gate["regressed"]) <= broken | {"last-month"}, name
    assert team.gate()["status"] == "PASSED"


@pytest.mark.parametrize("name", IN_THE_AGENT)
def test_it_fails_on_a_broken_agent(team, name):
    case_id, sql = IN_THE_AGENT[name]
    gate = team.gate({case_id: sql})
    assert (gate["status"], gate["regressed"]) == ("FAILED", [case_id])
