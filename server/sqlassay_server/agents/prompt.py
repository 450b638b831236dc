"""The built-in agent's system prompt."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.kinds.openai import OpenAISettings
from sqlassay_server.agents.relevance import words
from sqlassay_server.agents.schema_text import Samples, SchemaText
from sqlassay_server.agents.templates import fill, present_of, with_context
from sqlassay_server.model.answer import Question
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.resolution import NOTHING_RESOLVED
from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.names import quoted_name, sql_string

_TASK = """\
You write {{dialect}} SQL. Answer the user's question with one read-only query in a ```sql block.
Use only the tables and columns below, and return just the columns that the question asks for.
If this database cannot answer the question, say why in a sentence and write no SQL."""
_HEADINGS = {
    "description": "About the data",
    "schema": "Schema",
    "instructions": "Instructions",
    "examples": "Examples",
}
# The first rows only: DISTINCT would scan a whole table, which a warehouse may bill.
_ROWS_READ = 200
_LONGEST_VALUE = 60
# SQLite's columns may have no type at all.
_TEXT_TYPE = re.compile(r"char|text|string|enum|user-defined|^$", re.IGNORECASE)


class Prompter:
    def __init__(self, settings: OpenAISettings, context: AgentContext) -> None:
        self._settings = settings
        self._context = context
        self._sampler = _Sampler(context, settings.sample_values)
        budget = settings.schema_budget
        self._schemas = {name: SchemaText(each, budget) for name, each in context.schemas.items()}

    async def system_prompt(self, question: Question) -> str:
        product = self._context.product
        values = {
            "dialect": dialect_named(self._context.schemas[question.database].dialect).title,
            "description": product.description.strip(),
            "schema": await self._schema(question),
            "instructions": product.instructions.strip(),
            "examples": self._examples(question),
            "now": present_of(question, product),
        }
        sections = [f"# {title}\n{{{{{key}}}}}" for key, title in _HEADINGS.items() if values[key]]
        return str(fill(self._settings.prompt or "\n\n".join([_TASK, *sections]), values))

    async def _schema(self, question: Question) -> str:
        database, topic = question.database, _topic(question)
        schema = self._schemas[database]
        if not self._settings.sample_values:
            return schema.write(topic)
        return schema.write(topic, await self._sampler.samples(database, schema.tables_for(topic)))

    def _examples(self, question: Question) -> str:
        resolution = self._context.resolutions.get(question.database, NOTHING_RESOLVED)
        examples = [x for x in self._context.product.examples if x.sql not in resolution.refused]
        if len(examples) > self._settings.max_examples:
            asked = words(" ".join([*(past.question for past in question.history), question.text]))
            examples.sort(key=lambda example: -len(asked & words(example.question)))
        return "\n\n".join(
            f"{example.question}\n```sql\n{resolution.of(example.sql).strip()}\n```"
            for example in examples[: self._settings.max_examples]
        )


def _topic(question: Question) -> str:
    """A follow-up such as "And last year?" names no table, but the turns before it do."""
    earlier = [f"{past.question} {past.sql}" for past in question.history]
    return "\n".join([*earlier, with_context(question, but_for=["now", "history"])])


class _Sampler:
    """Common values of text columns, so that a model need not guess how they are spelled."""

    def __init__(self, context: AgentContext, per_column: int) -> None:
        self._context = context
        self._per_column = per_column
        self._known: dict[tuple[str, str], Mapping[str, Sequence[str]]] = {}
        self._reading = asyncio.Lock()

    async def samples(self, database: str, tables: Iterable[SchemaTable]) -> Samples:
        """Reads each table once in a run. Raises DatabaseUnreachable."""
        samples = {}
        for table in tables:
            key = (database, table.name)
            if key not in self._known:
                async with self._reading:
                    if key not in self._known:
                        self._known[key] = await self._read(database, table)
            samples[table.name] = self._known[key]
        return samples

    async def _read(self, database: str, table: SchemaTable) -> Mapping[str, Sequence[str]]:
        names = [column.name for column in table.columns if _TEXT_TYPE.search(column.type)]
        if not names:
            return {}
        dialect = self._context.schemas[database].dialect
        columns = ", ".join(quoted_name(name, dialect) for name in names)
        first_rows = dialect_named(dialect).first_rows
        sql = first_rows.format(columns=columns, table=table.name, rows=_ROWS_READ)
        try:
            result = await self._context.query(database, sql, _ROWS_READ)
        except InvalidSql:
            # A broken view, or a table that this role may not read, is still worth describing.
            return {}
        return {
            name: self._commonest(result.data.column(place).to_pylist())
            for place, name in enumerate(names)
            if result.columns[place].kind is Kind.TEXT
        }

    def _commonest(self, values: Iterable[object]) -> list[str]:
        counts = Counter(str(value) for value in values if value is not None)
        short = [value for value in counts if len(value) <= _LONGEST_VALUE]
        ranked = sorted(short, key=lambda value: (-counts[value], value))
        return [sql_string(value) for value in ranked[: self._per_column]]
