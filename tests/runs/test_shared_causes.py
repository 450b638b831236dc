from dataclasses import replace

from sqlassay.documents import comparison_document
from sqlassay.v1.runs_pb2 import CompareRunsRequest
from sqlassay_server.model.grade import Fault
from sqlassay_server.rpc.messages.run_messages import comparison_message
from sqlassay_server.runs.shared_causes import CauseGroups
from tests.runs.stored import GOOD, MATCH, TEST_ROWS, faulty, result, ruled, stored_run

CODES = Fault("codes", "guess the codes of `role`")


def guessed(*codes):
    return replace(CODES, examples=codes)


def test_misses_are_grouped_largest_first_with_a_few_examples():
    results = [
        result("a", faulty(TEST_ROWS, TEST_ROWS, guessed("'A'", "'B'"))),
        result("b", faulty(TEST_ROWS, Fault("alone", "are alone"))),
        result("c", faulty(guessed("'B'", "'C'"))),
        result("c", faulty(guessed("'D'", "'E'", "'F'")), attempt=2),
        result("right", ruled(GOOD, faulty(TEST_ROWS))),
    ]
    assert [(each.summary, each.case_ids) for each in CauseGroups(results).shared()] == [
        (
            "3 answers guess the codes of `role` (they wrote 'A', 'B', 'C', 'D' and 2 more)",
            ("a", "c"),
        ),
        ("2 answers don't leave out test accounts", ("a", "b")),
    ]


def test_a_comparison_has_the_causes_of_what_broke_and_of_what_was_mended(store, views):
    then = dict.fromkeys("ab", faulty(CODES)) | dict.fromkeys("cd", MATCH)
    now = dict.fromkeys("ab", MATCH) | dict.fromkeys("cd", faulty(TEST_ROWS))
    base, new = (
        stored_run(store, [result(*x, sql) for x in (grades | {"e": faulty(TEST_ROWS)}).items()])
        for grades, sql in ((then, "old"), (now, "new"))
    )
    message = comparison_message(
        *(views.view(base), views.as_baseline(base).outcomes),
        *(views.view(new), views.as_baseline(new).outcomes),
        (views.causes(base), views.causes(new)),
        CompareRunsRequest(),
    )
    found = comparison_document(message)
    lists = (found[f"{name}_causes"] for name in ("fixed", "regression", "shared"))
    assert [[(each["id"], "".join(each["case_ids"])) for each in causes] for causes in lists] == [
        [("codes", "ab")],
        [("test rows", "cd")],
        [("test rows", "cde")],
    ]
