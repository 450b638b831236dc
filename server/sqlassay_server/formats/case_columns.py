"""The columns of a case file."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from sqlassay_server.formats.case_sql import ANY_DIALECT
from sqlassay_server.formats.columns import Columns, Records, looks_like_sql, plain
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.formats.sources.conversations.scores import is_rating_key
from sqlassay_server.model.case import PLAIN_FIELDS
from sqlassay_server.model.phrases import some_of
from sqlassay_server.model.policy import POLICY_KEYS

VARIABLE = "var_"
# Each of these columns adds to a case's tags, in this order.
TAG_COLUMNS = ("tags", "tag", "query_category", "category", "categories", "difficulty")
ID_HEADERS = ("id", "case_id", "question_id test_id")
DATABASE_HEADERS = ("database", "db db_id db_name database_name")
QUESTION_HEADERS = (
    "question",
    "questions user_question question_text natural_language_question nl_question",
    "prompt utterance natural_language nl nlq nl_query natural_language_query user_query",
    "query input request",
    "nl_prompt",
)
# The columns that other tools' files name otherwise. Any other goes by its field's name alone.
_HEADERS = {
    "sql": (
        "sql expected_sql gold_sql golden_sql ground_truth_sql reference_sql correct_sql "
        "target_sql sql_query sql_answer expected_query expected_sql_query gold_query",
        "query answer expected_answer ground_truth expected gold reference output",
    ),
    "question": QUESTION_HEADERS,
    "id": ID_HEADERS,
    "database": DATABASE_HEADERS,
    "tags": TAG_COLUMNS,
    "context": ("context", "evidence", "instructions"),
}
_COLUMNS = (*_HEADERS, *PLAIN_FIELDS, "variables", "labels", *POLICY_KEYS)
_LAYOUT = {name: _HEADERS.get(name, (name,)) for name in _COLUMNS}
_OF_A_TRACE = ("traceid", "parentobservationid", "toolcalls")
_MORE_TAGS = {plain(name): name for name in TAG_COLUMNS[1:]}
# These take in a misspelt cell too, so that its row is rejected with the right spelling.
_LIKE_HOLDING_BACK = re.compile(r"\s*(clarif|refus)\w*\s*\Z", re.IGNORECASE)
_LIKE_A_MAPPING = re.compile(r"\s*(\{|\w+\s*[=:])")


class CaseColumns(Columns):
    def __init__(self, source: InputFile) -> None:
        super().__init__(source, _LAYOUT, keys=("question",), instead_of_sql=("expects",))

    def unfolded(self, record: dict[object, object]) -> dict[object, object]:
        """Under --column sql=golden_sql.mysql, that dialect's SQL gets a key of its own."""
        chosen = self._source.options.columns.get("sql", "")
        outer, _, dialect = map(plain, chosen.rpartition("."))
        for key, by_dialect in record.items() if outer else ():
            if plain(key) == outer and isinstance(by_dialect, dict):
                sql = next(
                    (by_dialect[each] for each in by_dialect if plain(each) == dialect), None
                )
                is_filled = any(sql) if isinstance(sql, list) else sql
                # An empty mapping rejects its row, where an empty text would be stored.
                own = {ANY_DIALECT: sql} if is_filled else {}
                return {k: v for k, v in record.items() if k != key} | {chosen: own}
        return record

    def survey(self, shapes: Collection[Sequence[object]], records: Records) -> None:
        """Leaves out an `expects` or `variables` column that means something else in this file."""
        headers = {header for shape in shapes for header in shape}
        for_sql = self._headers_for("sql", headers)

        def filled(column: str) -> Iterator[tuple[object, Mapping[object, object]]]:
            own = self._headers_for(column, headers)
            for record in records() if own and column not in self._source.options.columns else ():
                yield from ((record[each], record) for each in own if record.get(each))

        if not any(_LIKE_HOLDING_BACK.match(str(cell)) for cell, _ in filled("expects")) and any(
            looks_like_sql(cell) or any(map(record.get, for_sql))
            for cell, record in filled("expects")
        ):
            self._tiers["expects"] = []
        if any(filled("variables")) and not any(
            _LIKE_A_MAPPING.match(str(cell)) for cell, _ in filled("variables")
        ):
            self._tiers["variables"] = []

    def log_note(self) -> tuple[str, ...]:
        """A warning if what was left out so far shows the file to be a log."""
        signs = [f"`{x}`" for x in self._unused if is_rating_key(x) or plain(x) in _OF_A_TRACE]
        if not signs:
            return ()
        return (
            f"{self._source.name} looks like a log, since it has {some_of(signs)}. An import takes "
            "all its SQL as right, even what users disliked. `cases draft` reads their ratings.",
        )

    def _open_column(self, header: object) -> str:
        name = str(header).strip()
        if plain(name) in self._chosen:
            return ""
        if name.lower().startswith(VARIABLE):
            return VARIABLE + name[len(VARIABLE) :]
        return "" if "tags" in self._source.options.columns else _MORE_TAGS.get(plain(name), "")
