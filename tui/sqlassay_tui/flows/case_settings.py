"""The form for all of a case but its question, tags and queries."""

import json
from collections.abc import Callable, Mapping

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values
from sqlassay_tui.flows.policy import policy_fields, policy_from
from sqlassay_tui.shell import InputError
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.text.whole_answer import HOLDING_BACK

_AN_ANSWER = "answer"


def settings_form(case: Case, unsaved: Key, on_changed: Callable[[], None]) -> Form:
    """It changes `case`, and stores nothing."""

    async def keep(values: Values) -> None:
        variables, policy = variables_from(values["variables"]), policy_from(values, case.policy)
        case.policy.CopyFrom(policy)
        case.variables.clear()
        case.variables.update(variables)
        case.context, case.rubric = values["context"], values["rubric"]
        case.group, case.must_pass = values["group"], values["must_pass"] == "yes"
        case.as_of, case.follows = values["as_of"], values["follows"]
        case.expects = values["expects"] * (values["expects"] != _AN_ANSWER)
        case.case_id = values.get("id", case.case_id)
        on_changed()

    variables, example = variable_lines(case.variables), "NAME=value on each line, for {{NAME}}"
    fields = [] if case.name else [Field("id", "ID", case.case_id, "a short one is given")]
    fields += [
        Field("context", "Context", case.context, "For agent and judge", several_lines=True),
        Field("rubric", "Rubric", case.rubric, "For the judge", several_lines=True),
        Field("group", "Group", case.group, "shared by phrasings of one question"),
        Field("must_pass", "Must pass", "yes" * case.must_pass, options=["no", "yes"]),
        Field("as_of", "As of", case.as_of, "the present for its queries: 2024-12-31T12:00"),
        Field("follows", "Follows", case.follows, "the id of the turn before", prose=True),
        Field("expects", "Expects", case.expects, options=[_AN_ANSWER, *HOLDING_BACK]),
        Field("variables", "Variables", variables, example, several_lines=True),
        *policy_fields(case.policy),
    ]
    return Form("Settings of this case", fields, Submit("Done", keep), unsaved=unsaved)


def variable_lines(variables: Mapping[str, str]) -> str:
    """A value that a line would not give back as it is stands in JSON's quotes."""

    def written(value: str) -> str:
        if not value.isprintable():
            return json.dumps(value)
        is_plain = value == value.strip() and not value.startswith('"')
        return value if is_plain else json.dumps(value, ensure_ascii=False)

    return "\n".join(f"{name}={written(variables[name])}" for name in sorted(variables))


def variables_from(typed: str) -> dict[str, str]:
    variables: dict[str, str] = {}
    for each in filter(str.strip, typed.splitlines()):
        name, sign, value = (part.strip() for part in each.partition("="))
        if not (name and sign):
            raise InputError("Write each line of Variables as NAME=value, such as user=ana.")
        if name in variables:
            raise InputError(f"Variables has {name} twice. Remove one.")
        try:
            variables[name] = json.loads(value) if value.startswith('"') else value
            variables[name].encode()
        except ValueError:
            raise InputError(f"Write {name} without quotes, or as a string of JSON.") from None
    return variables
