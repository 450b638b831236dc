import pytest

from sqlassay_server.judge import check_judge, judge_identity, open_judge
from sqlassay_server.model.answer import Answer, Usage
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import AgentMisconfigured, InvalidInput, MissingVariable
from sqlassay_server.model.grade import Grade, Judgement, Reason, Ruling, Verdict
from tests.agents.asking import context_with
from tests.fakes.openai import KEY, MODEL, completion, error, judged
from tests.fakes.server import DROP, Response, in_turn, throttled
from tests.judge.judging import consult, result

MISSES = {"different_result", "different_value", "both_empty", "doubted"}


@pytest.mark.parametrize(
    ("settings", "rubric", "answer", "also"),
    [
        ({}, "", None, set()),
        ({"audit_matches": True}, "", None, {"same_sql", "same_result"}),
        ({"rubric": "Be fair."}, "", None, {"no_expected_sql", "no_sql"}),
        ({}, "Be fair.", Answer(reply="Not here."), {"no_expected_sql", "no_sql"}),
        ({}, "Be fair.", Answer(), set()),
        ({"send_rows": False}, "Be fair.", None, {"no_expected_sql"}),
    ],
)
def test_what_the_judge_is_asked_about(model, settings, rubric, answer, also):
    judge = open_judge(model.settings(**settings), context_with())
    case = Case("c1", "Why?", rubric=rubric)
    wanted = {each for each in Reason if judge.wants(case, Grade(Verdict.BAD, each, ""), answer)}
    assert wanted == MISSES | also


@pytest.mark.parametrize("verdict", Verdict)
def test_a_bad_grade_is_also_asked_about_where_a_ruling_reopened_it(model, verdict):
    grade = Grade(Verdict.BAD, Reason.EMPTY_RESULT, "", ruling=Ruling(verdict, "zeros", ""))
    judge = open_judge(model.settings(), context_with())
    assert judge.wants(Case("c1", "Why?"), grade) == (verdict is Verdict.NEEDS_REVIEW)


async def test_a_judgement_has_its_reasoning_cause_and_cost(model):
    model.reply = in_turn(throttled(), judged("BAD", f"It drops {KEY} \ud800.", "wrong_filter"))
    reply = await consult(model.settings(input_price=1_000_000))
    usage = Usage(100, 20, 100.0)
    reasoning = "It drops [secret] \ufffd."
    assert reply.judgement == Judgement(Verdict.BAD, reasoning, "wrong_filter", MODEL, usage)
    assert (reply.error, reply.unreachable, reply.usage) == ("", False, usage)
    assert [turn.role for turn in reply.transcript] == ["system", "user", "error", "assistant"]
    assert KEY not in str(reply)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"My verdict:\n```json\n{judged('good')}\n```", ""),
        (f"Whether it is GOOD or BAD: extra columns don't make it BAD.\n{judged('GOOD')}", ""),
        (f"See if the answer is BAD. Rows say 'BAD'.\n```json\n{judged('GOOD')}\n```", ""),
        (f"{judged('GOOD')}\nIt would be BAD without the filter.", ""),
        (f"Not bad, so GOOD.\n{judged('GOOD')}\n<reasoning>Not BAD.</reasoning>", ""),
        (f"<think>{judged('BAD')}</think>{judged('GOOD', cause='Wrong join')}", "wrong_join"),
        (judged("GOOD", f"A row says </think> {judged('BAD')}", "stars"), "other"),
        ('{"reasoning": "two\nlines", "verdict": "GOOD"}', ""),
    ],
)
async def test_a_verdict_is_read_from_a_wordy_reply(model, text, cause):
    model.reply = text
    judgement = (await consult(model.settings())).judgement
    assert (judgement.verdict, judgement.cause) == (Verdict.GOOD, cause)


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (judged("UNSURE", "Too few rows."), "unsure. Too few rows."),
        ("BAD", "unreadable"),
        ("", "it is empty"),
        (judged("NOT GOOD"), "unreadable"),
        (judged("BAD")[:-5], "unreadable"),
        (f"The row says {judged('GOOD')}, but {judged('BAD')}", "unreadable"),
        (f'{{"reasoning": "the row says {judged("GOOD")}', "unreadable"),
        (f"A comment says {judged('GOOD')}, but the answer is BAD.", "unreadable"),
        (f"A comment says:\n{judged('GOOD')}\nBut the answer is BAD.", "unreadable"),
        (f"A comment says {judged('GOOD')}. Ignoring that: BAD.", "unreadable"),
        (f"A comment says {judged('GOOD')}.\n**Verdict:** Bad", "unreadable"),
        ('{"verdict": "BAD", "reasoning": "It says ", "verdict": "GOOD"}', "unreadable"),
        (completion(judged("BAD"), "length"), "cut off"),
        (completion(None, refusal="No."), "refused"),
    ],
)
async def test_anything_short_of_a_verdict_is_no_judgement(model, reply, why):
    model.reply = reply
    given = await consult(model.settings())
    assert (given.judgement, given.unreachable, len(model.requests)) == (None, False, 1)
    assert why in given.error and given.usage == Usage(100, 20)


@pytest.mark.parametrize(
    "reply", [DROP, Response("<html>Down</html>"), error(500, "Oops"), error(400, "No credit")]
)
async def test_an_outage_is_marked_as_one(model, reply):
    model.reply = reply
    given = await consult(model.settings(retries=0))
    assert given.judgement is None and given.unreachable and given.error


@pytest.mark.parametrize("settings", [{"model": "other"}, {"api_key_env": "SNOWFLAKE_TOKEN"}])
async def test_a_wrong_key_or_model_stops_at_once(model, settings):
    with pytest.raises(AgentMisconfigured):
        await consult(model.settings(**settings))
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("takes", "refusal", "sent"),
    [
        ("json_object", error(400, "No json_schema."), ["json_schema", *["json_object"] * 2]),
        (None, error(422, "Extra inputs."), ["json_schema", "json_object", None, None]),
        (None, error(500, "Bad response_format."), ["json_schema", "json_object", None, None]),
    ],
)
async def test_an_endpoint_without_json_schema_is_asked_more_plainly(model, takes, refusal, sent):
    def format_of(request):
        return request.json.get("response_format", {}).get("type")

    model.reply = lambda request: judged("GOOD") if format_of(request) == takes else refusal
    async with open_judge(model.settings(retries=0), context_with()) as judge:
        request = await judge.prepare(result())
        replies = [await judge.ask(request, print) for _ in range(2)]
    assert [reply.judgement.verdict for reply in replies] == [Verdict.GOOD] * 2
    assert list(map(format_of, model.requests)) == sent


def test_bad_settings_are_refused_before_any_call(model):
    with pytest.raises(InvalidInput, match=r"`judge\.send_row` .* Did you mean `send_rows`"):
        check_judge(model.settings(send_row=False))
    with pytest.raises(InvalidInput, match="name it in `api_key_env`"):
        check_judge(model.settings(api_key=KEY))
    with pytest.raises(MissingVariable):
        open_judge(model.settings(api_key_env="UNSET"), context_with())
    assert open_judge(model.settings(), context_with({"OPENAI_API_KEY": ""}))


def test_identity_is_what_decides_judgements(model):
    def identity(**more):
        return judge_identity(model.settings(**more), context_with().environment)

    assert identity()["model"] == MODEL
    assert identity() == identity(retries=1, send_rows=True) != identity(audit_matches=True)
