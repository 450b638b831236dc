"""How each dialect writes its tokens. The name of a rule is one that `tokenize` knows."""

import re
import string


def _any_of(*, spaces: str, **patterns: str) -> re.Pattern[str]:
    rules = "|".join(f"(?P<{name}>{text})" for name, text in patterns.items())
    return re.compile(f"[{spaces}]*+(?:{rules})", re.DOTALL)


def _letter(but: str = "", *, also: str = "") -> str:
    """Every engine takes anything beyond ASCII for a letter."""
    allowed = f"{string.ascii_letters}_{also}"
    others = "".join(chr(code) for code in range(128) if chr(code) not in allowed)
    return f"[^{re.escape(others)}{but}]"


PLAIN_STRING = r"'[^']*(?:''[^']*)*'"
ESCAPE_STRING = r"'[^'\\]*(?:(?:''|\\.)[^'\\]*)*'"
_QUOTED_NAME = r'"[^"]*(?:""[^"]*)*"'
_NUMBER = r"(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][+-]?[0-9]+)?"
_UNICODE_SPACES = "\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff"


def _postgres_family(extra_spaces: str = "") -> re.Pattern[str]:
    first = _letter(extra_spaces)
    in_tag = _letter(extra_spaces, also=string.digits)
    in_word = _letter(extra_spaces, also=string.digits + "$")
    return _any_of(
        spaces=rf" \t\n\r\f\v{extra_spaces}",
        comment=r"--[^\n\r]*",
        nested_comment=r"/\*",
        continued_string=rf"[eE]{ESCAPE_STRING}|(?:[bBxXnN]|[uU]&)?{PLAIN_STRING}",
        dollar_string=rf"\$(?:{first}{in_tag}*)?\$",
        quoted_name=rf"(?:[uU]&)?{_QUOTED_NAME}",
        unclosed=r"""[eE]?'|\"""",
        word=f"{first}{in_word}*",
        number=f"{_NUMBER}{in_tag}*",
        operators=r"(?:(?!--|/\*)[-+*/<>=~!@#%^&|`?])+",
        symbol=r"::|:=|\$[0-9]+|.",
    )


_IN_WORD = _letter(also=string.digits + "$")
_WORD = f"{_letter()}{_IN_WORD}*"
_BLOCK_COMMENT = r"/\*.*?\*/"
_BACKTICKED = r"`[^`]*(?:``[^`]*)*`"
_DOUBLE_QUOTED_STRING = ESCAPE_STRING.replace("'", '"')
_OPERATOR = r"<=>|->>|->|=>|\|\||\|>|&&|<[=><]|>>>|>[=>]|[=!:^]=|!>|!<|::"
_SPARK_SPACES = "\u00a0\u1680\u2000-\u200a\u2028\u202f\u205f\u3000"
_IN_SPARK_WORD = _letter(_SPARK_SPACES, also=string.digits)
_SPARK = _any_of(
    spaces=rf" \t\n\r\f\v{_SPARK_SPACES}",
    # A backslash carries the comment on to the next line.
    comment=r"--(?:\\\n|[^\n\r])*+",
    # What a hint holds is read as any other SQL.
    spark_comment=r"/\*(?!\+)",
    string=rf"""[rR](?:'[^']*'|"[^"]*")|[xX]?(?:{ESCAPE_STRING}|{_DOUBLE_QUOTED_STRING})""",
    quoted_name=_BACKTICKED,
    unclosed=r"""[rR]?['"]|`""",
    word=f"{_letter(_SPARK_SPACES)}{_IN_SPARK_WORD}*",
    number=f"{_NUMBER}{_IN_SPARK_WORD}*",
    symbol=rf"/\*\+|\*/|{_OPERATOR}|.",
)
PATTERNS = {
    "sqlite": _any_of(
        spaces=" \t\n\r\f\ufeff",
        comment=r"--[^\n]*|/\*.*?(?:\*/|\Z)",
        string=f"[xX]?{PLAIN_STRING}",
        quoted_name=rf"{_QUOTED_NAME}|{_BACKTICKED}|\[[^\]]*\]",
        unclosed=r"""['"`\[]""",
        word=_WORD,
        number=f"{_NUMBER}{_IN_WORD}*",
        symbol=rf"->>|->|\|\||<[=><]|>[=>]|[=!]=|[?:@$#]{_IN_WORD}*|.",
    ),
    "duckdb": _postgres_family(_UNICODE_SPACES),
    "postgres": _postgres_family(),
    "spark": _SPARK,
    "databricks": _SPARK,
    "snowflake": _any_of(
        spaces=r" \t\n\r\f",
        comment=rf"(?:--|//)[^\n\r]*|{_BLOCK_COMMENT}",
        string=rf"[xX]?{ESCAPE_STRING}|\$\$.*?\$\$",
        quoted_name=_QUOTED_NAME,
        unclosed=r"""['"]|\$\$|/\*""",
        word=_WORD,
        number=f"{_NUMBER}{_letter(also=string.digits)}*",
        symbol=rf"{_OPERATOR}|\${_letter(also=string.digits)}*|.",
    ),
    "bigquery": _any_of(
        spaces=r" \t\n\r\f\v\x08",
        comment=rf"(?:--|#)[^\n\r]*|{_BLOCK_COMMENT}",
        # Even in a raw string, a quote after a backslash does not end it.
        string=r"(?:[rR][bB]?|[bB][rR]?)?(?:{}|{})".format(
            *(
                rf"{q * 3}(?:\\.|[^\\])*?{q * 3}|(?!{q * 3}){q}(?:\\.|[^\\{q}\n\r])*+{q}"
                for q in "'\""
            )
        ),
        quoted_name=r"`(?:\\.|[^\\`])*+`",
        unclosed=r"""['"`]|/\*""",
        word=_WORD,
        number=f"{_NUMBER}{_IN_WORD}*",
        symbol=rf"{_OPERATOR}|@@?{_IN_WORD}*|.",
    ),
    "mysql": _any_of(
        spaces=r" \t\n\r\f\v",
        # 1--1 is 2, and the server runs what /*! and /*+ hold.
        comment=rf"(?:--(?![^\x00-\x20\x7f])|#)[^\n]*|(?!/\*(?:M?!|\+)){_BLOCK_COMMENT}",
        string=f"[bBxXnN]?{ESCAPE_STRING}|{_DOUBLE_QUOTED_STRING}",
        quoted_name=_BACKTICKED,
        unclosed=r"""['"`]|/\*(?!M?!|\+)""",
        word=f"{_letter(also='$')}{_IN_WORD}*",
        number=f"{_NUMBER}{_IN_WORD}*",
        symbol=rf"/\*(?:M?!|\+)|{_OPERATOR}|@@?{_IN_WORD}*|.",
    ),
    "trino": _any_of(
        spaces=r" \t\n\r",
        comment=rf"--[^\n\r]*|{_BLOCK_COMMENT}",
        string=f"(?:[xX]|[uU]&)?{PLAIN_STRING}",
        quoted_name=f"{_QUOTED_NAME}|{_BACKTICKED}",
        unclosed=r"""['"`]|/\*""",
        word=_WORD,
        number=f"{_NUMBER}{_IN_WORD}*",
        symbol=f"{_OPERATOR}|.",
    ),
}
DIALECTS = tuple(sorted(PATTERNS))
