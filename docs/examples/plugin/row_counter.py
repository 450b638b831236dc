"""A plug-in. After `pipx inject sqlassay THIS_FOLDER`, `kind: row_counter` exists."""

import re


def ask(request: dict[str, str], options: dict[str, str]) -> str:
    question = request["question"].lower()
    if asked := re.fullmatch(r"how many (\w+) (?:are there|do we have)\??", question):
        return f"SELECT count(*) FROM {options.get('table_prefix', '')}{asked[1]}"
    return "I can only count the rows of a table."
