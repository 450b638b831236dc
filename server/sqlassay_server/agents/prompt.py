"""The built-in agent's system prompt."""

from sqlassay_server.agents.context import AgentContext
from sqlassay_server.agents.kinds.openai import OpenAISettings
from sqlassay_server.agents.relevance import words
from sqlassay_server.agents.samples import Sampler
from sqlassay_server.agents.schema_text import SchemaText
from sqlassay_server.agents.templates import fill, present_of, with_context
from sqlassay_server.model.answer import Question
from sqlassay_server.sql.dialects import dialect_named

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


class Prompter:
    def __init__(self, settings: OpenAISettings, context: AgentContext) -> None:
        self._settings = settings
        self._context = context
        self._sampler = Sampler(context, settings.sample_values)
        self._schemas: dict[str, SchemaText] = {}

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
        database, topic = question.database, with_context(question, but_for=["now"])
        if database not in self._schemas:
            budget = self._settings.schema_budget
            self._schemas[database] = SchemaText(self._context.schemas[database], budget)
        schema = self._schemas[database]
        if not self._settings.sample_values:
            return schema.write(topic)
        return schema.write(topic, await self._sampler.samples(database, schema.tables_for(topic)))

    def _examples(self, question: Question) -> str:
        examples = list(self._context.product.examples)
        if len(examples) > self._settings.max_examples:
            asked = words(question.text)
            examples.sort(key=lambda example: -len(asked & words(example.question)))
        return "\n\n".join(
            f"{example.question}\n```sql\n{example.sql.strip()}\n```"
            for example in examples[: self._settings.max_examples]
        )
