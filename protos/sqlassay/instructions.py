"""Whether a product's instructions already say something, as server and screens both ask."""

import re

# Where an instruction may begin: a line, an item of a list, or a sentence.
_START = r"(?:^[ \t]*(?:(?:[-*]|\d+\))[ \t]+)?|[.!?]\s+)"


def is_among(instruction: str, instructions: str) -> bool:
    """Also where its lines are wrapped otherwise, but not as a part of a longer sentence."""
    words = r"\s+".join(map(re.escape, instruction.split()))
    end = r"(?!\S)" if instruction.endswith((".", "!", "?")) else r"(?:[.!?](?!\S)|[ \t\r]*$)"
    return re.search(_START + words + end, instructions, re.MULTILINE) is not None
