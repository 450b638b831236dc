"""What a tool's file holds for a product."""

from dataclasses import dataclass

from sqlassay_server.model.product import Example


@dataclass(frozen=True, slots=True)
class Contents:
    # As a JSON file of cases would have them.
    cases: list[dict[str, object]]
    instructions: str = ""
    examples: tuple[Example, ...] = ()
    notes: tuple[str, ...] = ()
