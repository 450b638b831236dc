"""Reads a Cortex Agent's answer from its events. The last, `response`, repeats all the others."""

import re
from dataclasses import dataclass
from typing import Any

from sqlassay_server.agents.agent import Reply
from sqlassay_server.agents.documents import REPORTED, blames_a_query, search, to_json
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.outage import RATE_LIMITED, CutOff, Outage
from sqlassay_server.agents.streams import CUT_SHORT, Stream
from sqlassay_server.model.answer import CLARIFICATION, Usage
from sqlassay_server.model.answer_parts import queries_in
from sqlassay_server.model.errors import AgentMisconfigured, InvalidInput

# Cortex Analyst once wrote the agents' SQL. Snowflake's reference spells that tool in both ways.
_SQL_TOOLS = ("system_execute_sql", "cortex_analyst_text_to_sql", "cortex_analyst_text2sql")
_THROTTLED = re.compile(r"rate.?limit|too many requests|throttl|\b429\b", re.IGNORECASE)
_NOT_ALLOWED = re.compile(r"not authorized|insufficient privileges", re.IGNORECASE)
_NO_SQL_TOOL = re.compile(rf"TOOL_NOT_ACCESSIBLE.*\(({'|'.join(_SQL_TOOLS)})\)")
_CHECK_GRANTS = "Check the grants of the user's default role."
_OF_THE_QUERY = re.compile(r"division by zero|is not recognized", re.I)


@dataclass(frozen=True, slots=True)
class _Step:
    """One use of a tool that writes or runs SQL."""

    sql: str
    # Empty unless it failed.
    error: str
    # Among the response's content.
    place: int


def has_ended(stream: Stream) -> bool:
    return _last(stream, "response") is not None or _last(stream, "error") is not None


def read_run(stream: Stream, exchange: Exchange) -> Reply:
    """Raises Outage or AgentMisconfigured."""
    response, error = _last(stream, "response"), _last(stream, "error")
    if response:
        exchange.record("response", to_json(response))
        exchange.usage += _usage_in(response)
    if error:
        if not response:
            exchange.record("response", stream.text)
        raise _failure(error)
    if not response:
        raise Outage(CUT_SHORT, "it lacks the agent's final `response`")
    if (status := response.get("status") or "completed") != "completed":
        raise Outage(f"the agent's run ended as {status}", retry=status != "timed_out")
    told = [x.get("message") for x in _named(stream, "response.warning")]
    warnings = dict.fromkeys(map(str, [*told, *(search("warnings[].message", response) or [])]))
    for warning in warnings:
        exchange.record("note", f"Snowflake warns: {warning}")
    content = [each for each in search("content[]", response) or [] if isinstance(each, dict)]
    if not content:
        raise Outage("unexpected reply", to_json(response))
    reply = _read(content)
    # Snowflake runs an agent without the tools that the role may not use, and it then apologises.
    if not reply.queries and (dropped := next(filter(_NO_SQL_TOOL.search, warnings), "")):
        raise Outage("its tool for SQL was withheld", f"{_CHECK_GRANTS} {dropped}", retry=False)
    return reply


def _read(content: list[dict[str, Any]]) -> Reply:
    steps = _steps(content)
    if steps and all(step.error for step in steps):
        # Its words are then an apology for, say, a suspended warehouse.
        error = steps[-1].error
        if not (steps[-1].sql and (_OF_THE_QUERY.search(error) or blames_a_query(error))):
            raise Outage(REPORTED, error)
    try:
        queries = queries_in([step.sql for step in steps])
    except InvalidInput as error:
        raise CutOff(str(error)) from None
    # What it says before its last query is a plan, whose figures are no claims.
    after = content[steps[-1].place :] if steps else content
    texts = search("[?type == 'text']", after) or search("[?type == 'text']", content)
    asks = not queries and any(each.get("is_elicitation") for each in texts)
    said = "\n\n".join(filter(None, (str(each.get("text") or "").strip() for each in texts)))
    return Reply("", said, queries, kind=CLARIFICATION if asks else "")


def _steps(content: list[dict[str, Any]]) -> list[_Step]:
    uses, results = _by_id(content, "tool_use"), _by_id(content, "tool_result", "tool_results")
    steps = []
    for key in uses | results:
        place, use = uses.get(key) or (results[key][0], {})
        result = results[key][1] if key in results else {}
        if not result and (use.get("client_side_execute") or search("permission.options", use)):
            detail = f"it waits for its caller to run or allow the tool {use.get('name')}"
            raise Outage("no answer yet", detail, retry=False)
        if (use.get("type") or result.get("type")) in _SQL_TOOLS:
            # The result has the SQL as it ran. What the agent wrote may use the model's own names.
            sql = search("content[].json.sql | [-1]", result) or search("input.sql", use) or ""
            error = to_json(result.get("content")) if result.get("status") == "error" else ""
            steps.append(_Step(str(sql), error, place))
    return sorted(steps, key=lambda step: step.place)


def _by_id(content: list[dict[str, Any]], *names: str) -> dict[str, tuple[int, dict[str, Any]]]:
    """The uses or the results of tools, each with its place."""
    found = ((place, item.get(name)) for place, item in enumerate(content) for name in names)
    return {str(x.get("tool_use_id")): (place, x) for place, x in found if isinstance(x, dict)}


def _failure(event: dict[str, Any]) -> Outage | AgentMisconfigured:
    said = f"{event.get('code') or ''} {event.get('message') or event.get('error') or ''}".strip()
    if _NOT_ALLOWED.search(said):
        return AgentMisconfigured(f"The Cortex Agent cannot answer. {_CHECK_GRANTS} {said}")
    return Outage(RATE_LIMITED if _THROTTLED.search(said) else REPORTED, said)


def _usage_in(response: dict[str, Any]) -> Usage:
    """Over all the models that took part. Tokens read from a cache count like the others."""

    def total(side: str) -> int | None:
        counts = search(f"metadata.usage.tokens_consumed[].{side}_tokens.total", response) or []
        return sum(each for each in counts if isinstance(each, int)) if counts else None

    return Usage(total("input"), total("output"))


def _last(stream: Stream, name: str) -> dict[str, Any] | None:
    return next(reversed(_named(stream, name)), None)


def _named(stream: Stream, name: str) -> list[dict[str, Any]]:
    return [x for x in stream.events if isinstance(x, dict) and x.get("event") == name]
