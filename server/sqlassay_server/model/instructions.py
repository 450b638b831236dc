"""One more instruction among a product's."""

from dataclasses import replace

from sqlassay.instructions import is_among
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.product import Product

_LONGEST = 10_000


def tidied_instruction(text: str) -> str:
    """Raises InvalidInput."""
    text = "\n".join(line.rstrip() for line in text.strip().splitlines())
    if not text:
        raise InvalidInput("The instruction is empty.")
    if len(text) > _LONGEST:
        raise InvalidInput(f"An instruction holds at most {_LONGEST:,} characters.")
    return text


def with_instruction(product: Product, instruction: str) -> Product:
    """After its own, on a line of its own, and only once."""
    if not instruction or is_among(instruction, product.instructions):
        return product
    lines = filter(None, [product.instructions.rstrip(), instruction])
    return replace(product, instructions="\n".join(lines) + "\n")
