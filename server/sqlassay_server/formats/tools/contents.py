"""What a tool's file holds for a product."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlassay_server.model.product import Example


@dataclass(frozen=True, slots=True)
class Contents:
    # As a JSON file of cases would have them.
    cases: list[dict[str, object]]
    instructions: str = ""
    examples: tuple[Example, ...] = ()
    notes: tuple[str, ...] = ()
    # Why a case cannot be imported, by its number from 1.
    rejected: Mapping[int, str] = field(default_factory=dict)
