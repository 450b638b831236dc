"""The record for any other dialect that sqlglot knows, derived from sqlglot's description of it.

That may be wrong or incomplete, so whatever is in doubt is refused, or counts as a difference.
"""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import cache
from typing import Any

from sqlassay_server.sql.dialects import lexicon, record
from sqlassay_server.sql.dialects.clocks import STANDARD_WORDS, Clock

# Of SQL Server. They need not stand in FROM, where any unknown one is refused.
_REACH_OUT = r"open(rowset|query|datasource) fn_(xe_file|get_audit_file|trace_get|dump_)\w+"


def sqlglot_dialects() -> list[str]:
    from sqlglot.dialects import DIALECT_MODULE_NAMES

    return sorted(DIALECT_MODULE_NAMES)


@cache
def generic_record(name: str, known: Sequence[record.Dialect]) -> record.Dialect:
    """It refuses every function that one of `known` does, since the engine may be its fork."""
    import sqlglot

    dialect = sqlglot.Dialect.get_or_raise(name if name in sqlglot_dialects() else None)
    unsafe = defaultdict(str, {record.REACHES_FILES: _REACH_OUT})
    for gate in (each.gate for each in known):
        for why, names in (*gate.unsafe_functions.items(), *gate.hive_functions.items()):
            unsafe[why] += f" {names}"
    first_rows = sqlglot.select("c0").from_("t0").limit(7).sql(dialect)
    return record.Dialect(
        name,
        name.capitalize(),
        _lexicon(dialect.tokenizer_class),
        # Enough to tell that a query reads the clock, and too little to pin it.
        Clock(words=dict.fromkeys((*STANDARD_WORDS, "SYSDATE", "SYSTIMESTAMP"), "")),
        record.GateRules(
            unsafe_functions=unsafe,
            ctes_may_copy=True,
            unsafe_symbols={":=": "sets a variable"},
            double_quotes_may_name=True,
            table_functions=("NUMBERS", "STRING_SPLIT"),
            has_hive_extensions=isinstance(dialect, type(sqlglot.Dialect.get_or_raise("hive"))),
        ),
        is_generic=True,
        case_may_count=lambda keys: range(len(keys)),
        stored_name={"LOWERCASE": str.lower, "UPPERCASE": str.upper}.get(
            dialect.normalization_strategy.name, str
        ),
        name_quotes=dialect.IDENTIFIER_START + dialect.IDENTIFIER_END,
        first_rows=first_rows.replace("7", "{rows}")
        .replace("c0", "{columns}")
        .replace("t0", "{table}"),
        system_schemas=("system", "sys"),
        # sqlglot takes X'00FF' for a number in some.
        conformance={"bytes": "from_hex('00FF')"},
        text_type=sqlglot.exp.DataType.build("text").sql(dialect),
    )


def _lexicon(tokenizer: Any) -> re.Pattern[str]:
    names: Mapping[str, str] = dict(map(_marks, tokenizer.IDENTIFIERS))
    strings = {start: end for start, end in map(_marks, tokenizer.QUOTES) if start not in names}
    lines = "|".join(re.escape(mark) for mark in tokenizer.COMMENTS if isinstance(mark, str))
    in_word = re.escape("".join(sorted(tokenizer.VAR_SINGLE_TOKENS)))
    return lexicon.any_of(
        spaces=r" \t\n\r",
        comment=rf"(?:{lines})[^\n\r]*"
        + f"|{lexicon.BLOCK_COMMENT}" * (not tokenizer.NESTED_COMMENTS),
        # This also finds a plain one that is never closed.
        nested_comment=r"/\*",
        string=f"[nNxX]?(?:{_quoted(strings, tokenizer.STRING_ESCAPES)})",
        quoted_name=_quoted(names, tokenizer.IDENTIFIER_ESCAPES),
        unclosed="|".join(map(re.escape, [*strings, *names])),
        word=rf"[^\W\d][\w{in_word}]*",
        number=rf"{lexicon.NUMBER}\w*",
    )


def _marks(quote: str | tuple[str, str]) -> tuple[str, str]:
    return (quote, quote) if isinstance(quote, str) else quote


def _quoted(marks: Mapping[str, str], escapes: Container[str]) -> str:
    """A pattern for the text between any pair of `marks`, in which a closing one may be doubled."""
    escape = r"\\.|" if "\\" in escapes else ""
    pairs = (map(re.escape, pair) for pair in marks.items())
    return "|".join(f"{start}(?:{escape}{end}{end}|[^{end}])*+{end}" for start, end in pairs)
