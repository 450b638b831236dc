"""The ways to a product: connect a database, apply a file, open the demo, or switch."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from google.protobuf.struct_pb2 import Struct

from sqlassay.client import Client, SqlassayError
from sqlassay.names import product_id
from sqlassay.v1.products_pb2 import (
    ApplyProductFileRequest,
    CreateDemoRequest,
    CreateProductRequest,
    Product,
)
from sqlassay.v1.runs_pb2 import CreateRunRequest, Run
from sqlassay_tui.dbt_project import NOT_PARSED, DbtProject, dbt_project_here
from sqlassay_tui.dialogs.dialog import Waiting
from sqlassay_tui.dialogs.form import BUTTON, Field, Form, Submit, Values
from sqlassay_tui.dialogs.picker import Option, Picker
from sqlassay_tui.flows import agents, files
from sqlassay_tui.product_files import DEFAULT_MODEL, change_text, folder_of
from sqlassay_tui.shell import InputError, Shell, missing_variable
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.wording import counted

OnProduct = Callable[[Product], object]
DATABASE_ADVICE = (
    "A SQLite or DuckDB file, a folder of CSV or Parquet files, or a URI.\n"
    "A password is never stored, so name a variable for it: "
    "postgresql://me:${DB_PASSWORD}@host/db"
)
_FIRST_AGENT = "sql_query_agent"


def connect(shell: Shell, on_product: OnProduct) -> None:
    async def create(values: Values, *, validate_only: bool = False) -> Product:
        request = CreateProductRequest(
            product_id=values["name"], product=_draft(shell, values), validate_only=validate_only
        )
        return await in_thread(shell.client.products.CreateProduct, request)

    async def save(values: Values) -> None:
        on_product(await create(values))

    async def test(values: Values) -> str:
        product = await create(values, validate_only=True)
        said = "\n".join(["✓ The database answers.", *(f"! {w}" for w in product.warnings)])
        if values["kind"] == agents.NO_AGENT:
            return said
        draft = _draft(shell, values)
        try:
            return f"{said}\n{await agents.try_agent(shell.client, draft, _FIRST_AGENT)}"
        except SqlassayError as error:
            if missing_variable(error):
                raise
            raise InputError(f"The database answers, but the agent failed: {error}") from None

    project = local_dbt_project(shell) or DbtProject("")
    agent = Struct()
    agent.update({"model": DEFAULT_MODEL} if project.manifest else {})
    fields = [
        Field(
            "name",
            "Name",
            project.name,
            example="shop",
            advice='Letters, digits, "_", "." and "-".',
        ),
        Field(
            "database",
            "Database",
            project.database,
            example="shop.sqlite or postgresql://me@host/db",
            advice=DATABASE_ADVICE,
        ),
        *[dbt_field(project.manifest)] * bool(project.name),
        Field("description", "Description", advice="What the data is about. The agent reads it."),
        *agents.agent_fields(agent, optional=True),
    ]
    testing = Submit("Test", test, "Testing the database and the agent…", must_finish=False)
    saving = Submit("Save", save, "Connecting…")
    start_on = BUTTON if project.database else "database" if project.name else None
    message = NOT_PARSED if project.name and not project.manifest else ""
    form = Form(
        "Connect a database",
        fields,
        saving,
        testing,
        message=message,
        enter_submits=False,
        start_on=start_on,
    )
    shell.push_screen(form)


def local_dbt_project(shell: Shell) -> DbtProject | None:
    """A folder of this machine means nothing to a remote server."""
    return None if shell.client.remote else dbt_project_here()


def dbt_field(value: str) -> Field:
    advice = (
        "A dbt manifest, or its project's folder. Expected SQL may then use ref() and source(), "
        "and the agent and the judge read the descriptions."
    )
    return Field("dbt", "dbt", value, "target/manifest.json", advice)


def apply_file(shell: Shell, on_product: OnProduct) -> None:
    async def apply(values: Values) -> None:
        file = await in_thread(files.read_file, values["path"])
        folder = folder_of(files.locate(values["path"]))
        request = ApplyProductFileRequest(file=file, directory=str(folder))
        product = await in_thread(shell.client.products.ApplyProductFile, request)
        if product.changes:
            shell.warn("\n".join([f"{file.filename} changed:", *map(change_text, product.changes)]))
        on_product(product)

    message = "Creates the product that the file names, or replaces its settings. Its cases stay."
    fields = [files.path_field("path", "File", example="shop.yaml")]
    submit = Submit("Apply", apply, "Connecting…")
    shell.push_screen(Form("Apply a product file", fields, submit, message=message))


def open_demo(shell: Shell, on_demo: Callable[[Product, Run], object]) -> None:
    async def build() -> None:
        on_demo(*await in_thread(build_demo, shell.client))
        waiting.close()

    waiting = Waiting("Demo", build, "Building the demo…")
    shell.push_screen(waiting)


def build_demo(client: Client) -> tuple[Product, Run]:
    """Blocks. A demo that has been run before is opened as it is."""
    product = client.products.CreateDemo(CreateDemoRequest())
    run = next(client.list_runs(product_id(product.name)), None)
    request = CreateRunRequest(parent=product.name, agent="sample_answers")
    return product, run or client.runs.CreateRun(request)


def switch(shell: Shell, on_product: OnProduct) -> None:
    more = [
        Option(f"{shell.keymap[name].description}…", partial(shell.perform, name))
        for name in ("new_product", "apply_product", "open_demo")
    ]

    async def load() -> None:
        products: list[Product] = await in_thread(list, shell.client.list_products())
        options = [
            Option(product_id(p.name), partial(on_product, p), counted(p.case_count, "case"))
            for p in products
        ]
        waiting.close()
        shell.push_screen(Picker("Products", options + more))

    waiting = Waiting("Products", load)
    shell.push_screen(waiting)


def _draft(shell: Shell, values: Values) -> Product:
    if not values["name"] or not values["database"]:
        raise InputError("Give the product a name and a database.")
    has_agent = values["kind"] != agents.NO_AGENT
    return Product(
        description=values["description"],
        databases={"default": values["database"]},
        dbt=values.get("dbt", ""),
        agents={_FIRST_AGENT: agents.agent_from(values, Struct())} if has_agent else {},
        # A folder of this machine means nothing to a remote server.
        directory="" if shell.client.remote else str(Path.cwd()),
    )
