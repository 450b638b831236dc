import json
import tracemalloc

import pytest

from sqlassay_server.formats.sources.conversations.log_reader import LogReader
from sqlassay_server.formats.sources.conversations.tool_calls import is_failure, sql_in
from sqlassay_server.model.sighting import LeftOut, LoggedQuery, Why
from tests.formats.conversations.logs import (
    A,
    B,
    C,
    calls,
    chat,
    exchange,
    outline,
    ratings,
    read,
    requests,
    result,
    says,
    source,
    turns,
    user,
)

FIRST, SECOND = exchange("First?", A, "1"), exchange("Second?", B, "2")
BOTH = [("First?", A), ("Second?", B)]


@pytest.mark.parametrize(
    "arguments",
    [
        A,
        json.dumps(A),
        [A],
        {"a": {"b": [{"c": A}]}, "limit": 5},
        {"payload": json.dumps({"text": A})},
        str({"query": A}),
        {"code": f"Here:\n```sql\n{A}\n```"},
        {"code": f'rows = con.execute("""{A}""").fetchall()'},
        {"command": f'psql -c "{A}"'},
        {"thought": B, "examples": [C], "q": A},
    ],
)
def test_sql_is_found_in_any_argument(arguments):
    assert sql_in(arguments) == (A,)


@pytest.mark.parametrize(
    "sql",
    [
        "select name from users",
        "select a, b as c from t x where d",
        "select distinct name from users order by 1",
        "select name nm from users limit 5",
        "select case when paid then 1 else 0 end from orders",
        "select name, amount from orders",
        "with t as (select 1) select 2 from t",
        "-- Counts them.\nselect count(*) from t",
        "show tables",
        "DESCRIBE orders",
        "delete from orders",
        "from orders limit 5",
    ],
)
def test_plain_sql_is_sql(sql):
    assert sql_in({"query": sql}) == (sql,)


@pytest.mark.parametrize(
    "phrase",
    [
        "select a plan",
        "Select a plan from the list",
        "select plan from pricing page",
        "from march to june",
        "describe orders",
        "delete from my account",
        "show revenue by region",
        "create table of contents",
        "USE of discounts in 2024",
        "Select customers (new ones) by region",
    ],
)
def test_a_phrase_is_no_sql(phrase):
    assert sql_in({"query": phrase}) == ()


@pytest.mark.parametrize(
    ("said", "has_failed"),
    [
        ("Error: (sqlite3.OperationalError) no such table: x", True),
        ('ERROR:  column "x" does not exist', True),
        ("(psycopg2.errors.UndefinedColumn) column x", True),
        ("Error executing query: timeout", True),
        ("[TABLE_OR_VIEW_NOT_FOUND] The table cannot be found", True),
        ("002003 (42S02): SQL compilation error: no", True),
        ('{"error": "no"}', True),
        ('{"success": false}', True),
        ('{"content": [{"type": "text", "text": "no"}], "isError": true}', True),
        ('{"error": null, "rows": [[1]]}', False),
        ('[{"error": "timeout", "n": 3}]', False),
        ('{"status": "failed", "count": 3}', False),
        ("error,count\ntimeout,3", False),
        ("error\ntimeout", False),
        ("[('failed',)]", False),
        ("[('Error: disk full', 3)]", False),
    ],
)
def test_a_result_tells_of_failure(said, has_failed):
    assert is_failure(said) is has_failed


def anthropic():
    def use(id, sql):
        thought = {"type": "thinking", "thinking": C}
        return says([thought, {"type": "tool_use", "id": id, "name": "t", "input": {"q": sql}}])

    def told(id, **more):
        return user([{"type": "tool_result", "tool_use_id": id, "content": "no", **more}])

    question = user([{"type": "text", "text": "First?"}, {"type": "image", "source": {}}])
    steps = use("1", B), told("1", is_error=True), use("2", A), told("2")
    return [chat(question, *steps, says([{"type": "text", "text": "Done."}]))]


def legacy():
    def use(sql):
        return says(None, function_call={"name": "t", "arguments": json.dumps({"q": sql})})

    steps = use(B), {"role": "function", "content": "Error: no"}, use(A)
    return [chat({"role": "system", "content": C}, user("First?"), *steps, says("Done."))]


def responses():
    def use(id, sql):
        return {"type": "function_call", "call_id": id, "arguments": json.dumps({"q": sql})}

    def line(id, given, *output):
        request = {"model": "m", "input": given, "previous_response_id": id - 1 or None}
        return {"request": request, "response": {"id": id, "output": list(output)}}

    def told(id, output):
        return [{"type": "function_call_output", "call_id": id, "output": output}]

    done = {"type": "message", **says([{"type": "output_text", "text": "Done."}])}
    return [
        line(3, told("2", "4"), done),
        line(1, "First?", {"type": "reasoning", "content": [{"text": C}]}, use("1", B)),
        line(2, told("1", "Error: no"), use("2", A)),
    ]


def langchain():
    uses = [{"name": "t", "args": {"q": sql}, "id": id} for id, sql in (("1", B), ("2", A))]
    return [
        chat(
            {"lc": 1, "id": ["langchain", "HumanMessage"], "kwargs": {"content": "First?"}},
            {"type": "ai", "data": {"content": "", "tool_calls": uses}},
            {"type": "tool", "tool_call_id": "2", "content": "4"},
            {"type": "tool", "tool_call_id": "1", "content": "no", "status": "error"},
            {"type": "ai", "content": "<think>Five?</think>Done."},
        )
    ]


def without_tools():
    steps = (
        says(f"```sql\n{B}\n```"),
        user("Observation: Error: no"),
        says(A),
        user("Observation: 4"),
    )
    return [chat(user("Tables: a, b\n\nQuestion: First?"), *steps, says("Done."))]


def message_by_message():
    steps = calls(B), result("Error: no"), calls(A), result(), says("Done.")
    lines = enumerate([user("First?"), *steps], 1)
    return [x | {"conversation_id": 7, "timestamp": at} for at, x in lines][::-1]


@pytest.mark.parametrize(
    "log", [anthropic, legacy, responses, langchain, without_tools, message_by_message]
)
def test_each_shape_of_messages_gives_the_same_turn(log):
    ((turn,),) = turns(log())
    assert (turn.question, turn.reply) == ("First?", "Done.")
    assert turn.queries == (LoggedQuery(B, failed=True), LoggedQuery(A))


@pytest.mark.parametrize("session", [{}, {"metadata": {"sessionId": "s"}}])
def test_a_growing_conversation_has_each_turn_once(session):
    lines = requests(FIRST + SECOND, **session)
    assert outline(lines) == outline(lines[::-1]) == [BOTH]
    only_sent = [line["request"] | session for line in lines]
    assert outline(only_sent) == [BOTH]
    without_calls = (
        requests(FIRST, **session) + requests([FIRST[0], FIRST[3], *SECOND], **session)[1:]
    )
    assert outline(without_calls) == [BOTH]


def test_a_session_outlasts_a_window_of_history():
    third = exchange("Third?", C, "3")
    lines = requests(FIRST + SECOND, session_id=1) + requests(SECOND + third, session_id=1)[2:]
    assert outline(lines) == [[*BOTH, ("Third?", C)]]


def test_two_users_who_ask_the_same_are_two_conversations():
    assert outline(requests(FIRST + SECOND) * 2) == [BOTH, BOTH]
    assert ratings([chat(*FIRST, feedback="down"), chat(*FIRST)]) == [[-1], [0]]


def test_a_turn_that_is_asked_again_leaves_the_one_before_disliked():
    again = requests(FIRST + exchange("Second?", C, "3"))[2:]
    lines = requests(FIRST + SECOND) + again
    lines[1]["feedback"] = "down"
    assert ratings(lines) == [[-1, 0], [-1, 0]]


def test_a_prompts_examples_are_no_turns():
    example = [user("Example?"), says(C)]
    asked = [FIRST, SECOND, exchange("Third?", A)]
    alone = [[("First?", A)], [("Second?", B)], [("Third?", A)]]
    assert outline([x for each in asked for x in requests(example + each)[1:]]) == alone
    assert outline([chat(*example, *each) for each in asked]) == alone
    marked = [each | {"name": f"example_{each['role']}"} for each in example]
    assert outline([chat(*marked, *FIRST)]) == alone[:1]


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("feedback", ["thumbs_down", "👎", "negative", "not helpful", "thumbsDown"], [-1] * 5),
        ("feedback", ["up", "👍", "Helpful", "Thanks, that is just what I needed"], [1] * 4),
        ("feedback", [None, "", "none", {}, "neutral"], [0] * 5),
        ("feedback", ["It counts the refunds too", "Good, but for last year"], [-1, -1]),
        ("feedback", [True, False, "false"], [1, -1, -1]),
        ("feedback", [-1, 0, 1], [-1, 0, 1]),
        ("feedback", [0, 1], [-1, 1]),
        ("feedback", [1], [1]),
        ("feedback", [{"type": "down"}, {"value": "up", "user": "x"}], [-1, 1]),
        ("feedback", [{"thumbs": "down"}, {"sentiment": "negative"}, {"verdict": "bad"}], [-1] * 3),
        ("feedback", [{"rating": 5, "text": "It was not slow"}, {"rating": 1}], [1, -1]),
        ("feedback", [{"score": 4, "max": 10}, "2/5", "5 stars"], [-1, -1, 1]),
        (
            "feedback",
            [{"key": "user_score", "score": 0}, {"name": "Support", "value": 0}],
            [-1, -1],
        ),
        ("rating", [1, 2, 3, 4, "5"], [-1, -1, 0, 1, 1]),
        ("rating", [1], [-1]),
        ("rating", [1, -1], [1, -1]),
        ("rating", [5, 9], [-1, 1]),
        ("score", [0.2, 0.9, 1], [-1, 1, 1]),
        ("score", [30, 90], [-1, 1]),
        ("thumbsDown", [True, False, 1, 0], [-1, 0, -1, 0]),
        ("metadata", [{"user_rating": 2}, {"relevance_score": 0}, {"feedback_id": 0}], [-1, 0, 0]),
        ("scores", [{"latency": 0}, {"correctness": 0}], [0, -1]),
    ],
)
def test_a_rating_is_read_on_the_scale_of_its_file(key, values, expected):
    lines = [chat(*FIRST, **{key: value}) for value in values]
    assert ratings(lines) == [[each] for each in expected]


def test_a_file_of_only_ones_takes_its_scale_from_the_others():
    def file(*values):
        return [chat(*FIRST, score=value) for value in values]

    assert ratings(file(1), file(4), file(0, 1)) == [[-1], [1], [-1], [1]]


def test_which_turns_a_rating_condemns():
    assert ratings([chat(*FIRST, *SECOND, feedback="down")]) == [[0, -1]]
    assert ratings([chat(*FIRST, *SECOND, conversation_rating=1)]) == [[-1, -1]]
    assert ratings([chat(*FIRST[:3], says("Four.", feedback="down"), *SECOND)]) == [[-1, 0]]
    assert ratings([chat(*FIRST, user("That is off"), says("Sorry."), rating=1)]) == [[-1, -1]]
    assert ratings([chat(*FIRST, user("And the weather?"), says("No."), rating=1)]) == [[0, -1]]
    log = [chat(*FIRST[:3], says("Four.", id="m1"), *SECOND, conversation_id="c")]
    assert ratings(log, [{"message_id": "m1", "feedback": "down"}]) == [[-1, 0]]
    assert ratings(log, [{"conversation_id": "c", "feedback": "down"}]) == [[-1, -1]]


def test_a_log_that_was_made_into_a_table_keeps_its_ratings():
    table = ["question,sql,feedback,comment", f"First?,{A},down,Too few", f"Second?,{B},,"]
    assert (outline(table), ratings(table)) == ([BOTH[:1], BOTH[1:]], [[-1], [0]])
    assert turns(table)[0][0].comment == "Too few"


@pytest.mark.parametrize(
    "record",
    [
        {
            "query_id": "1",
            "query_text": A,
            "session_id": 4,
            "start_time": "2026-01-01",
            "role": "AI",
        },
        {"query": A, "user": "x", "role": "user", "session_id": 4},
        {"query": A, "trace_id": "t", "start_time": "2026-01-01", "type": "QueryFinish"},
        {"id": 1, "name": "Orders", "type": "model", "dataset_query": {"native": {"query": A}}},
        {"question": "First?", "sql": A, "session_id": 1},
        {"query": A, "score": 0},
        {"question": "First?", "sql": A, **chat(*FIRST)},
        {"id": "a", "input": "First?", "output": A},
        {"id": "a", "queries": [A], "reply": "Four."},
    ],
)
def test_other_files_are_not_claimed(record):
    assert not LogReader().knows(source([record]))


def test_damage_costs_only_its_line():
    found = read([chat(*FIRST), '{"messages": [{"ro', {"messages": 5}, chat(*SECOND)])
    assert [x.place for x in found if isinstance(x, LeftOut) and Why.UNREADABLE in x.why] == [
        "line 2",
        "line 3",
    ]
    assert [x.place for x in found if not isinstance(x, LeftOut)] == ["line 1", "line 4"]


def test_prompts_and_results_are_not_kept():
    def line(number):
        long = f"{number} " * 20_000
        return chat({"role": "system", "content": long}, user("First?"), calls(A), result(long))

    reader, file = LogReader(), source([line(number) for number in range(100)])
    tracemalloc.start()
    assert list(reader.read(file)) == []
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 1_000_000
