"""A case's SQL as files hold it: perhaps in a fence, or once for each dialect."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlassay_server.agents.extraction import REMARKS, declared_sql, extract_sql, without_reasoning
from sqlassay_server.dbt.jinja_tags import masked
from sqlassay_server.formats.columns import plain
from sqlassay_server.formats.rows import Row
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.phrases import some_of
from sqlassay_server.sql.dialects.spellings import names_of

# Stands for the dialect that --column chose.
ANY_DIALECT = "any"
# evalbench puts its own dataset's name here. The product's connection already has one.
_DATASET = "{{dataset}}."
_JINJA = re.compile(r"\{%|\{\{-?\s*\w+\s*\(")


@dataclass(frozen=True, slots=True)
class SqlByDialect:
    # The file's name for the column.
    header: str
    texts: Mapping[str, Sequence[str]]

    def of(self, dialect: str) -> Sequence[str]:
        """Never another dialect's, which may run here and yet mean something else."""
        filled = {plain(name): name for name, texts in self.texts.items() if texts}
        if own := next(
            (name for name in (*names_of(dialect), ANY_DIALECT) if name in filled), None
        ):
            return [bare_sql(text).replace(_DATASET, "") for text in self.texts[filled[own]]]
        if not filled:
            raise InvalidInput(f"`{self.header}` holds no query.")
        names = list(filled.values())
        raise InvalidInput(
            f"It has SQL for {some_of(names)}, and none for {dialect}. To take another dialect's, "
            f"name it, as in --column sql={self.header}.{names[0]}."
        )


def sql_by_dialect(row: Row) -> SqlByDialect | None:
    """None unless its `sql` is a mapping."""
    if not isinstance(cell := row.cells.get("sql"), dict):
        return None
    texts = {str(name): Row(row.number, {"sql": sql}).texts("sql") for name, sql in cell.items()}
    return SqlByDialect(row.sql_header, texts)


def bare_sql(text: str) -> str:
    """Without a fence or words around it. Words alone stay, for the import to reject."""
    if (sql := declared_sql(text)) in ("", text):
        return text
    if text.endswith(sql) and REMARKS.fullmatch(text.removesuffix(sql)):
        # Comments to some engines, and then part of the case's hash, to which its labels are tied.
        return text
    if "```" not in text:
        # What a Jinja comment holds is neither the query nor words around it.
        code = masked(text)
        if code != text and code.strip() and declared_sql(code) == code.strip():
            return text[len(code) - len(code.lstrip()) : len(code.rstrip())]
        if len(_JINJA.findall(masked(sql))) < len(_JINJA.findall(code)):
            # A tag is no prose, and without it the query might mean something else.
            return text
    # An agent's last query is its answer, but here either could be meant as right.
    if sql in text and any(map(extract_sql, _around(sql, without_reasoning(text)))):
        raise InvalidInput(
            "`sql` has several queries among other text. Keep only the acceptable ones, with `;` "
            "between them."
        )
    return sql


def _around(sql: str, text: str) -> tuple[str, str]:
    """What stands before and after it, less its own fence."""
    before, _, after = text.partition(sql)
    if before.count("```") % 2:
        return before.rpartition("```")[0], after.partition("```")[2]
    return before, after
