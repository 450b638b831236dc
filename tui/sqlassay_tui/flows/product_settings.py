"""Changes to the open product. Each is refused if someone else changed it first."""

from copy import deepcopy
from functools import partial

from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.struct_pb2 import Struct

from sqlassay.v1.products_pb2 import DeleteProductRequest, Example, Product, UpdateProductRequest
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values
from sqlassay_tui.dialogs.picker import Option, Picker
from sqlassay_tui.flows import agents
from sqlassay_tui.flows.new_product import DATABASE_ADVICE, dbt_field
from sqlassay_tui.flows.policy import policy_fields, policy_from
from sqlassay_tui.shell import InputError, Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.state.workspace import Workspace

_LIMITS = {
    "query_timeout": ("Timeout", "Seconds for each query.", float),
    "max_rows": ("Most rows", "Reading a result stops at this many rows.", int),
    "max_bytes": ("Most bytes", "Reading a result stops at this many bytes.", int),
    "keep_tables_days": ("Keep tables", "Days until result tables expire. Verdicts stay.", float),
}
_CLOCK = {
    "time_zone": ("Time zone", "Such as Europe/Paris. Empty: the one that your own session gets."),
    "as_of": ("As of", "What queries see as the present, such as 2024-12-31T12:00. Empty: now."),
}


def edit(shell: Shell, workspace: Workspace) -> None:
    product = deepcopy(workspace.product)
    given = {field.name: value for field, value in product.ListFields()}
    limits = [
        Field(name, label, f"{given[name]:.15g}" if name in given else "", advice=advice)
        for name, (label, advice, _) in _LIMITS.items()
    ]
    databases = [
        Field(f"db {name}", "Database" if name == "default" else name, uri, advice=DATABASE_ADVICE)
        for name, uri in sorted(product.databases.items())
    ]
    fields = [
        Field("description", "Description", product.description, several_lines=True),
        Field("instructions", "Instructions", product.instructions, several_lines=True),
        *databases,
        dbt_field(product.dbt),
        *(
            Field(name, label, getattr(product, name), advice=advice)
            for name, (label, advice) in _CLOCK.items()
        ),
        *limits,
        Field("currency", "Currency", product.currency, advice="Of prices and costs, such as EUR."),
        *policy_fields(product.grading),
    ]

    async def save(values: Values) -> None:
        changes = Product(
            description=values["description"],
            instructions=values["instructions"],
            databases={name: values[f"db {name}"] for name in product.databases},
            dbt=values["dbt"],
            time_zone=values["time_zone"],
            as_of=values["as_of"],
            currency=values["currency"],
            grading=policy_from(values, product.grading),
        )
        _set_limits(changes, values)
        paths = ["description", "instructions", "databases", "grading", *_CLOCK, *_LIMITS]
        await _update(workspace, product, changes, *paths, "currency", "dbt")

    key = Key(workspace.id, "the product's settings")
    shell.push_screen(Form(f"Edit {workspace.id}", fields, Submit("Save", save), unsaved=key))


def choose_agent(shell: Shell, workspace: Workspace) -> None:
    names = sorted(workspace.product.agents)
    options = [Option(name, partial(edit_agent, shell, workspace, name)) for name in names]
    options.append(Option("Add an agent…", partial(edit_agent, shell, workspace, "")))
    shell.push_screen(Picker("Agents", options))


def edit_agent(shell: Shell, workspace: Workspace, name: str) -> None:
    product = deepcopy(workspace.product)
    before = product.agents[name] if name in product.agents else Struct()
    others = {other: settings for other, settings in product.agents.items() if other != name}

    def changed(values: Values) -> dict[str, Struct]:
        if not values["name"] or values["name"] in others:
            raise InputError("Give the agent a name that no other agent has.")
        return others | {values["name"]: agents.agent_from(values, before)}

    async def save(values: Values) -> None:
        await _update(workspace, product, Product(agents=changed(values)), "agents")

    async def test(values: Values) -> str:
        draft = deepcopy(product)
        draft.agents[values["name"]].CopyFrom(changed(values)[values["name"]])
        return await agents.try_agent(shell.client, draft, values["name"], workspace.cases)

    async def remove(values: Values) -> None:
        await _update(workspace, product, Product(agents=others), "agents")

    submits = [Submit("Save", save), Submit("Test", test, "Asking…", must_finish=False)]
    submits += [Submit("Remove", remove)] if name else []
    fields = [Field("name", "Name", name, "my_agent"), *agents.agent_fields(before)]
    shell.push_screen(Form("Edit the agent" if name else "Add an agent", fields, *submits))


def choose_example(shell: Shell, workspace: Workspace) -> None:
    product = deepcopy(workspace.product)
    labels = [*(example.question for example in product.examples), "Add an example…"]
    options = [
        Option(label, partial(_edit_example, shell, workspace, product, place))
        for place, label in enumerate(labels)
    ]
    shell.push_screen(Picker("Examples", options))


def _edit_example(shell: Shell, workspace: Workspace, product: Product, place: int) -> None:
    exists = place < len(product.examples)
    before = product.examples[place] if exists else Example()

    async def put(*examples: Example) -> None:
        every = [*product.examples[:place], *examples, *product.examples[place + 1 :]]
        await _update(workspace, product, Product(examples=every), "examples")

    async def save(values: Values) -> None:
        if not (values["question"] and values["sql"]):
            raise InputError("An example needs a question and its SQL.")
        await put(Example(question=values["question"], sql=values["sql"]))

    fields = [
        Field("question", "Question", before.question, prose=True),
        Field("sql", "SQL", before.sql, several_lines=True),
    ]
    submits = [Submit("Save", save), *[Submit("Remove", lambda _: put())] * exists]
    key = Key(workspace.id, f'the example "{before.question}"' if exists else "a new example")
    shell.push_screen(Form("Example", fields, *submits, unsaved=key))


def edit_judge(shell: Shell, workspace: Workspace) -> None:
    product = deepcopy(workspace.product)

    async def save(values: Values) -> None:
        changes = Product(judge=agents.judge_from(values, product.judge))
        await _update(workspace, product, changes, "judge")

    async def remove(values: Values) -> None:
        await _update(workspace, product, Product(), "judge")

    submits = [Submit("Save", save), *[Submit("Remove", remove)] * product.HasField("judge")]
    message = "A model that decides what the rules leave open. Your labels overrule it."
    fields, key = agents.judge_fields(product.judge), Key(workspace.id, "the judge's rubric")
    shell.push_screen(Form("Judge", fields, *submits, message=message, unsaved=key))


def delete(shell: Shell, workspace: Workspace) -> None:
    async def confirmed(values: Values) -> None:
        if values["name"] != workspace.id:
            raise InputError(f"Type {workspace.id} to delete it.")
        request = DeleteProductRequest(name=workspace.product.name, force=True)
        await in_thread(shell.client.products.DeleteProduct, request)
        for key in shell.unsaved.listed():
            if key.product == workspace.id:
                shell.unsaved.drop(key)
        workspace.deleted.set()

    message = f"This deletes {workspace.id} with its cases, runs and labels, and cannot be undone."
    fields = [Field("name", "Type its name")]
    submit = Submit("Delete", confirmed, "Deleting…")
    shell.push_screen(Form("Delete the product", fields, submit, message=message))


async def _update(workspace: Workspace, before: Product, changes: Product, *paths: str) -> None:
    changes.name, changes.etag = before.name, before.etag
    request = UpdateProductRequest(product=changes, update_mask=FieldMask(paths=paths))
    workspace.put_product(await in_thread(workspace.client.products.UpdateProduct, request))


def _set_limits(product: Product, values: Values) -> None:
    for name, (label, _, number) in _LIMITS.items():
        try:
            if values[name]:
                setattr(product, name, number(values[name]))
        except ValueError:
            raise InputError(f"{label} must be a number.") from None
