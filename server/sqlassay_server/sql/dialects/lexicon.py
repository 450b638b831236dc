"""The patterns from which a record says how its dialect writes tokens."""

import re
import string


def letter(but: str = "", *, also: str = "") -> str:
    """A pattern for one letter of a word. Every engine takes anything beyond ASCII for one."""
    allowed = f"{string.ascii_letters}_{also}"
    others = "".join(chr(code) for code in range(128) if chr(code) not in allowed)
    return f"[^{re.escape(others)}{but}]"


PLAIN_STRING = r"'[^']*(?:''[^']*)*'"
ESCAPE_STRING = r"'[^'\\]*(?:(?:''|\\.)[^'\\]*)*'"
DOUBLE_QUOTED_STRING = ESCAPE_STRING.replace("'", '"')
QUOTED_NAME = r'"[^"]*(?:""[^"]*)*"'
BACKTICKED = r"`[^`]*(?:``[^`]*)*`"
BLOCK_COMMENT = r"/\*.*?\*/"
NUMBER = r"(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][+-]?[0-9]+)?"
OPERATOR = r"<=>|->>|->|=>|\|\||\|>|&&|<[=><]|>>>|>[=>]|[=!:^]=|!>|!<|::"
IN_NUMBER = letter(also=string.digits)
IN_WORD = letter(also=string.digits + "$")


def any_of(
    *,
    spaces: str,
    word: str = f"{letter()}{IN_WORD}*",
    number: str = f"{NUMBER}{IN_WORD}*",
    symbol: str = f"{OPERATOR}|.",
    **earlier: str,
) -> re.Pattern[str]:
    """A lexicon. The first rule that matches wins, and each has a name that `tokenize` knows."""
    patterns = {**earlier, "word": word, "number": number, "symbol": symbol}
    rules = "|".join(f"(?P<{name}>{text})" for name, text in patterns.items())
    return re.compile(f"[{spaces}]*+(?:{rules})", re.DOTALL)


def postgres_family(extra_spaces: str = "") -> re.Pattern[str]:
    first = letter(extra_spaces)
    in_tag = letter(extra_spaces, also=string.digits)
    in_word = letter(extra_spaces, also=string.digits + "$")
    return any_of(
        spaces=rf" \t\n\r\f\v{extra_spaces}",
        comment=r"--[^\n\r]*",
        nested_comment=r"/\*",
        continued_string=rf"[eE]{ESCAPE_STRING}|(?:[bBxXnN]|[uU]&)?{PLAIN_STRING}",
        dollar_string=rf"\$(?:{first}{in_tag}*)?\$",
        quoted_name=rf"(?:[uU]&)?{QUOTED_NAME}",
        unclosed=r"""[eE]?'|\"""",
        operators=r"(?:(?!--|/\*)[-+*/<>=~!@#%^&|`?])+",
        word=f"{first}{in_word}*",
        number=f"{NUMBER}{in_tag}*",
        symbol=r"::|:=|\$[0-9]+|.",
    )
