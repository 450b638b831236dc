"""The keys that several kinds of agent share in a product file, and the types of their values."""

import re
import shlex
from datetime import date
from itertools import dropwhile
from typing import Annotated, Any, ClassVar, Self

import jmespath
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    PrivateAttr,
    model_validator,
)

from sqlassay_server.agents.agent import Agent, AgentContext
from sqlassay_server.agents.secrets import check_variable_name
from sqlassay_server.agents.templates import PLACEHOLDER, REQUEST_FIELDS, placeholders
from sqlassay_server.model.environment import VARIABLE

USUAL_KEY_VARIABLE = "OPENAI_API_KEY"
_PLACEHOLDER_IN_HOST = re.compile(r"(?:\w+://)?[^/?#]*\{\{")
_INTERPRETER = re.compile(r"(?:.*/)?(?:(?:a|ba|da|fi|k|z)?sh|python[\d.]*|node|perl|ruby)")
_TAKES_A_SCRIPT = re.compile(r"-[a-zA-Z]{0,4}c|-e|--eval")


def _url(text: str) -> str:
    if not (re.match(r"https?://[^/\s]", text, re.IGNORECASE) or VARIABLE.match(text)):
        raise ValueError("must start with http:// or https://")
    if _PLACEHOLDER_IN_HOST.match(text):
        raise ValueError("can have a {{placeholder}} only after the `/` or `?` that ends its host")
    return text


def _with_scheme(host: Any) -> Any:
    bare = isinstance(host, str) and host and "://" not in host and not VARIABLE.match(host)
    return f"https://{host}" if bare else host


def _path(text: str) -> str:
    try:
        jmespath.compile(text)
    except jmespath.exceptions.JMESPathError:
        raise ValueError("must be a JMESPath expression, such as `data.queries[0].sql`") from None
    return text


def _words(command: Any) -> Any:
    if not isinstance(command, str):
        return command
    try:
        # The spaces in `{{ user }}` must not part it.
        return shlex.split(PLACEHOLDER.sub(r"{{\1}}", command))
    except ValueError:
        raise ValueError("has a quotation mark that is never closed") from None


def _command(words: list[str]) -> list[str]:
    if placeholders(words[0]):
        raise ValueError("can have a {{placeholder}} only in the program's arguments")
    if placeholders(_script_in(words)):
        raise ValueError(
            "has a {{placeholder}} inside a script, where its value would run as code. Put it "
            "under `env`, and have the script read that variable"
        )
    return words


def _script_in(words: list[str]) -> str:
    """The code in a command such as `sh -c CODE`."""
    after_interpreter = list(dropwhile(lambda word: not _INTERPRETER.fullmatch(word), words))[1:]
    has_script = False
    for word in after_interpreter:
        if word.startswith("-"):
            has_script = has_script or bool(_TAKES_A_SCRIPT.fullmatch(word))
        elif has_script:
            return word
        elif "." in word or "/" in word:
            # A file, whose own options follow.
            break
    return ""


def check_placeholders(template: Any, known: tuple[str, ...]) -> None:
    for name in sorted(placeholders(template) - set(known)):
        raise ValueError(f"has no use for {{{{{name}}}}}. It can fill in: {', '.join(known)}")


def _request(template: dict[str, JsonValue]) -> dict[str, JsonValue]:
    if not {"question", "messages"} & placeholders(template):
        raise ValueError('must hold "{{question}}" somewhere, in quotes')
    return template


def _extra_body(body: dict[str, JsonValue]) -> dict[str, JsonValue]:
    for key in sorted({"stream", "messages", "model"} & body.keys()):
        raise ValueError(f"cannot set `{key}`")
    return body


Text = Annotated[str, Field(min_length=1)]
Url = Annotated[str, AfterValidator(_url)]
Host = Annotated[Url, BeforeValidator(_with_scheme)]
JsonPath = Annotated[str, AfterValidator(_path)]
VariableName = Annotated[str, AfterValidator(check_variable_name)]
Command = Annotated[
    list[str], Field(min_length=1), BeforeValidator(_words), AfterValidator(_command)
]
RequestTemplate = Annotated[dict[str, JsonValue], AfterValidator(_request)]
# YAML reads an unquoted 2024-10-21 as a date.
Version = Annotated[Text, BeforeValidator(lambda v: str(v) if isinstance(v, date) else v)]


class Keys(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        hide_input_in_errors=True,
        defer_build=True,
    )


class AnswersSettings(Keys):
    path: Text


class CallSettings(Keys):
    timeout: float = Field(120, gt=0, le=86_400)
    # None adapts to whether the endpoint answers other questions.
    retries: int | None = Field(None, ge=0, le=100)
    # False asks every case, however many have failed in a row.
    stop_when_down: bool = True
    requests_per_minute: float | None = Field(None, gt=0)
    # Per million tokens, in the product's currency.
    input_price: float | None = Field(None, ge=0)
    output_price: float | None = Field(None, ge=0)

    # A kind's own keys that, like those above, change no answer and so stay out of its hash.
    only_how_it_is_called: ClassVar[tuple[str, ...]] = ()
    # The keys whose variables are expanded for the hash. Elsewhere a variable stands for a secret
    # or for this machine, so it stays as it is written.
    names_of_what_answers: ClassVar[tuple[str, ...]] = ("model",)
    # The keys whose placeholders each question fills.
    templates: ClassVar[tuple[str, ...]] = ()
    _placed: dict[str, set[str]] = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._placed = {key: placeholders(getattr(self, key)) for key in self.templates}

    def placed(self, *keys: str) -> set[str]:
        """The placeholders that were written under these keys, or under any."""
        return {name for key in keys or self.templates for name in self._placed.get(key, ())}

    def variables_needed(self) -> set[str]:
        """The placeholders that only a case's variables can fill."""
        return self.placed().difference(REQUEST_FIELDS)

    def sends_instructions(self) -> bool:
        """Whether a request that has no template holds the product's instructions."""
        return False

    def open(self, context: AgentContext) -> Agent:
        """The agent of a built-in kind. It uses no network, and may load its SDK only now."""
        raise NotImplementedError


class ChatSettings(CallSettings):
    model: Text
    base_url: Url | None = None
    # None, for a server that needs no key.
    api_key_env: VariableName | None = USUAL_KEY_VARIABLE
    # Setting it selects Azure OpenAI.
    api_version: Version | None = None
    headers: dict[str, str] = {}
    temperature: float | None = Field(0, ge=0, le=2)
    max_tokens: int | None = Field(None, gt=0)
    extra_body: Annotated[dict[str, JsonValue], AfterValidator(_extra_body)] = {}
    # In characters.
    schema_budget: int = Field(40_000, ge=500)
    # False believes a reply even if the server counts far fewer tokens than were sent.
    check_prompt_tokens: bool = True

    only_how_it_is_called = ("api_key_env", "check_prompt_tokens")
    names_of_what_answers = ("model", "api_version")

    @model_validator(mode="after")
    def _azure_has_an_endpoint(self) -> Self:
        if self.api_version and not self.base_url:
            raise ValueError("has an `api_version`, so it needs the Azure resource as `base_url`")
        return self


class OwnAgentSettings(CallSettings):
    """For the kinds whose replies have whatever shape their authors gave them."""

    # Only a label for lists of runs.
    model: str = ""
    # Off unless asked for, since an agent may refuse a request with a key that it does not know.
    send_instructions: bool = False
    sql_path: JsonPath = "sql"
    reply_path: JsonPath | None = None
    # Unset, each is the key of its name.
    queries_path: JsonPath | None = None
    columns_path: JsonPath | None = None
    rows_path: JsonPath | None = None
    kind_path: JsonPath | None = None

    def sends_instructions(self) -> bool:
        return self.send_instructions
