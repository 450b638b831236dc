"""Chat Completions on any compatible endpoint, for the built-in agent and the judge."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2

from sqlassay_server.agents import cut_prompts, web
from sqlassay_server.agents.documents import to_json
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.outage import RATE_LIMITED, CutOff, Outage
from sqlassay_server.agents.replies import parse_json
from sqlassay_server.agents.scrubber import valid_utf8
from sqlassay_server.agents.settings import USUAL_KEY_VARIABLE, ChatSettings
from sqlassay_server.agents.usage import tokens_read, usage_in
from sqlassay_server.model.answer import Turn
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import AgentMisconfigured

DEFAULT_BASE_URL = "https://api.openai.com/v1"

_USUAL_HEADERS = {"Accept": "application/json", "User-Agent": "sqlassay"}
_WRONG_KEY_OR_MODEL = re.compile(
    r"model_not_found|(?:invalid|unknown|no such|not a valid)[ _]model|api[ _]key[ _]not[ _]valid"
    r"|model\b.{0,120}(?:not found|does not exist)|(?:invalid|incorrect)[ _]api[ _]key",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|prompt is too long", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy_violation")
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|structured out", re.IGNORECASE)
_CUT_OFF = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
_ABORTED = re.compile(r"error|abort|cancel|timeout|insufficient_system_resource")
_REFUSED = ("content_filter", "refusal", "safety", "sensitive")
_FINISHED = ("stop", "end_turn", "eos")
_OUT_OF_CREDIT = re.compile(
    r"insufficient_quota|credit balance is too low|billing_hard_limit_reached|spend_limit_reached"
    r"|reached your specified (\w+ )?API usage limits"
)
# Gemini asks for a wait of seconds then too.
_OUT_FOR_THE_DAY = re.compile(r'"quotaId":\s*"\w*PerDay')
# One request needs more tokens than a whole minute allows, so no wait helps.
_TOO_LARGE = re.compile(r"request too large", re.IGNORECASE)
_NO_KEY_WAS_SENT = (
    f"{USUAL_KEY_VARIABLE} is not set, so it was not sent. Export it, or name another key "
    "variable in `api_key_env`."
)

Options = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    refused: bool = False


class Chat:
    def __init__(
        self,
        settings: ChatSettings,
        environment: Environment,
        response_format: dict[str, Any] | None = None,
    ) -> None:
        self._model = settings.model
        self._checks_tokens = settings.check_prompt_tokens
        self._is_keyless = _may_go_without_key(settings, environment)
        headers = settings.headers if self._is_keyless else _headers(settings, environment)
        self._endpoint = web.Endpoint(base_url(settings, environment), headers, environment)
        version = {"api-version": settings.api_version} if settings.api_version else {}
        base = self._endpoint.url
        path = f"{base.raw_path.decode().partition('?')[0].rstrip('/')}/chat/completions"
        url = base.copy_with(path=path)
        self._url = url.copy_merge_params(version) if version else url
        self._headers = httpx2.Headers(_USUAL_HEADERS)
        self._headers.update(headers)
        options = {
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "response_format": response_format,
            **settings.extra_body,
        }
        self._options = {key: value for key, value in options.items() if value is not None}

    async def complete(
        self, messages: Sequence[Turn], exchange: Exchange, headers: Mapping[str, str] | None = None
    ) -> Completion:
        """Raises Outage or AgentMisconfigured. Options that the model refuses are given up.

        `headers` are those of the settings, as one question filled them in.
        """
        options, sent = self._options, self._headers.copy()
        sent.update(headers)
        while not (response := await self._post(messages, options, sent)).is_success:
            if response.status_code == 400 and _FILTERED.search(response.text):
                exchange.record("assistant", web.error_text(response))
                return Completion(web.error_text(response), refused=True)
            if response.status_code in (401, 403) and self._is_keyless:
                raise AgentMisconfigured(f"{_failure(response)} {_NO_KEY_WAS_SENT}")
            fewer = _without_refused(options, response)
            if fewer is None:
                raise _failure(response)
            options = fewer
            exchange.record("note", f"Asking again more plainly: {web.error_text(response)}")
            await exchange.wait_for_turn()
        self._options = options
        document = parse_json(response.text)
        exchange.usage += usage_in(document)
        if self._checks_tokens and await self._was_cut(messages, document, sent, exchange):
            raise cut_prompts.cut_prompt(document)
        return _read(document, exchange)

    async def close(self) -> None:
        await self._endpoint.close()

    async def _was_cut(
        self, messages: Sequence[Turn], document: Any, headers: httpx2.Headers, exchange: Exchange
    ) -> bool:
        if cut_prompts.is_far_short(messages, document):
            return True
        if not cut_prompts.may_fill_the_context(messages, document):
            return False
        longer = cut_prompts.lengthened(messages)
        response = await self._post(longer, {"max_tokens": 1}, headers)
        if not response.is_success:
            if cut_prompts.is_ollama(document):
                raise _failure(response)
            return False
        second = parse_json(response.text)
        exchange.usage += usage_in(second)
        return 0 < tokens_read(second) <= tokens_read(document)

    async def _post(
        self, messages: Sequence[Turn], options: Options, headers: httpx2.Headers
    ) -> httpx2.Response:
        sent = [{"role": turn.role, "content": valid_utf8(turn.content)} for turn in messages]
        body = {"model": self._model, "messages": sent, **options}
        try:
            # OpenAI's SDK would add half a second to a backend's first run, and its parser takes
            # a web page or an error object for a completion.
            return await self._endpoint.client.post(self._url, json=body, headers=headers)
        except httpx2.RequestError as error:
            raise web.connection_failure(error, self._endpoint.url) from None


def base_url(settings: ChatSettings, environment: Environment) -> str:
    url = settings.base_url or environment.variables.get("OPENAI_BASE_URL") or DEFAULT_BASE_URL
    address, mark, query = url.partition("?")
    if settings.api_version and not re.search(r"/openai/\w", address):
        resource = address.rstrip("/").removesuffix("/openai")
        return f"{resource}/openai/deployments/{quote(settings.model, safe='')}{mark}{query}"
    return url


def _may_go_without_key(settings: ChatSettings, environment: Environment) -> bool:
    """A model on this machine seldom needs one. A variable of another name is still required."""
    return (
        settings.api_key_env == USUAL_KEY_VARIABLE
        and not environment.variables.get(USUAL_KEY_VARIABLE)
        and web.is_loopback(base_url(settings, environment))
    )


def _headers(settings: ChatSettings, environment: Environment) -> dict[str, str]:
    headers = {}
    if settings.api_key_env and settings.api_version:
        headers["api-key"] = environment.secret(settings.api_key_env)
    elif settings.api_key_env:
        headers["Authorization"] = f"Bearer {environment.secret(settings.api_key_env)}"
    replaced = {name.lower() for name in settings.headers}
    kept = {name: value for name, value in headers.items() if name.lower() not in replaced}
    return kept | settings.headers


def _without_refused(options: Options, response: httpx2.Response) -> Options | None:
    """Plainer options that the endpoint may take, or None if they are not what it minds."""
    status, said = response.status_code, response.text
    if status not in (400, 422, 500, 501) or _TOO_LONG.search(said) or _OUT_OF_CREDIT.search(said):
        return None
    rest = dict(options)
    if status < 500 and "temperature" in options and "temperature" in said.lower():
        del rest["temperature"]
    elif "max_tokens" in options and "max_completion_tokens" in said:
        rest["max_completion_tokens"] = rest.pop("max_tokens")
    elif "response_format" in options and _may_mind_the_format(status, said):
        if "json_schema" in rest.pop("response_format"):
            rest["response_format"] = {"type": "json_object"}
    else:
        return None
    return rest


def _may_mind_the_format(status: int, said: str) -> bool:
    # Some servers refuse it without saying what they refuse.
    unexplained = status < 500 and not _WRONG_KEY_OR_MODEL.search(said)
    return unexplained or _ABOUT_FORMAT.search(said) is not None


def _failure(response: httpx2.Response) -> Outage | AgentMisconfigured:
    status, said = response.status_code, web.error_text(response)
    answered = f"{web.shown(response.request.url)} answered HTTP {status}."
    if status in (400, 429) and _OUT_OF_CREDIT.search(response.text):
        cause = "The account is out of credit, or at its spending limit."
        return AgentMisconfigured(f"{answered} {cause} {said}")
    if status == 429 and _OUT_FOR_THE_DAY.search(response.text):
        return AgentMisconfigured(f"{answered} The day's quota is used up. {said}")
    if status in (413, 429) and _TOO_LARGE.search(said):
        return Outage(
            "prompt too long", f"lower `schema_budget` or `max_tokens`. {said}", retry=False
        )
    if status in (400, 413, 422) and _TOO_LONG.search(response.text):
        return Outage("prompt too long", f"lower `schema_budget`. {said}", retry=False)
    if status in (400, 422) and _WRONG_KEY_OR_MODEL.search(response.text):
        return AgentMisconfigured(f"{answered} Check `model` and the key. {said}")
    if status == 400 and re.search(r"unsupported_(parameter|value)|unknown_param", response.text):
        return AgentMisconfigured(f"{answered} Check `extra_body`. {said}")
    return web.status_failure(response)


def _read(document: Any, exchange: Exchange) -> Completion:
    match document:
        case {"choices": [{"message": dict(message)} as choice, *_]} if not choice.get("error"):
            return _read_message(message, str(choice.get("finish_reason")).lower(), exchange)
        case {"error": {"code": 429}}:
            raise Outage(RATE_LIMITED, to_json(document))
        case _:
            raise Outage("not a chat completion", to_json(document))


def _read_message(message: dict[str, Any], finish: str, exchange: Exchange) -> Completion:
    if reasoning := message.get("reasoning_content") or message.get("reasoning"):
        exchange.record("reasoning", str(reasoning))
    refusal = message.get("refusal")
    text = str(refusal) if refusal else _text_of(message.get("content"))
    exchange.record("assistant", text)
    if finish in _CUT_OFF:
        raise CutOff("the model reached its limit of tokens. Raise `max_tokens`.")
    refused = bool(refusal) or finish.startswith(_REFUSED)
    # Silence is an answer only where the endpoint says that the model chose it.
    if _ABORTED.search(finish) or not (text.strip() or refused or finish.startswith(_FINISHED)):
        raise Outage("the model stopped early", f"finish_reason is {finish or 'empty'}")
    return Completion(text, refused)


def _text_of(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list):
        raise Outage("not a chat completion", f"its content is {to_json(content)}")
    parts = [part for part in content if isinstance(part, dict) and part.get("type") == "text"]
    return "".join(str(part.get("text") or "") for part in parts)
