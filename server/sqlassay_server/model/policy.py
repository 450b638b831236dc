"""The grading settings that a product or a case may change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from sqlassay_server.model.errors import InvalidInput

# Only the keys that someone set, so that the rest can fall back.
PolicyOverrides = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Decimals:
    places: int


# What numbers are rounded to: so many significant digits, or decimal places.
Precision = int | Decimals


@dataclass(frozen=True, slots=True)
class Policy:
    significant_digits: int = 4
    extra_columns: Literal["allow", "forbid"] = "allow"
    row_order: Literal["ignore", "require"] = "ignore"
    duplicates: Literal["count", "ignore"] = "count"
    expects_empty: bool = False
    strict: bool = False
    counter_examples: bool = False
    decimals: int | None = None
    rulings: bool = True
    check_replies: bool = True
    # No setting: whether someone gave a precision, even the usual one. A ruling then keeps to it.
    is_precision_given: bool = field(default=False, compare=False)

    @property
    def precision(self) -> Precision:
        return self.significant_digits if self.decimals is None else Decimals(self.decimals)

    def overridden(self, overrides: PolicyOverrides) -> "Policy":
        """A layer that sets either kind of precision replaces both."""
        if not overrides.keys().isdisjoint(_USUAL_PRECISION):
            overrides = {**_USUAL_PRECISION, **overrides, "is_precision_given": True}
        return replace(self, **overrides) if overrides else self


POLICY_KEYS = tuple(each.name for each in fields(Policy) if each.compare)
_USUAL_PRECISION = {key: getattr(Policy(), key) for key in ("significant_digits", "decimals")}

_ALLOWED: dict[str, tuple[tuple[object, ...], str]] = {
    "significant_digits": (tuple(range(1, 13)), "a whole number from 1 to 12"),
    "decimals": (tuple(range(13)), "a whole number from 0 to 12"),
    "extra_columns": (("allow", "forbid"), "allow or forbid"),
    "row_order": (("ignore", "require"), "ignore or require"),
    "duplicates": (("count", "ignore"), "count or ignore"),
    "expects_empty": ((True, False), "true or false"),
    "strict": ((True, False), "true or false"),
    "counter_examples": ((True, False), "true or false"),
    "rulings": ((True, False), "true or false"),
    "check_replies": ((True, False), "true or false"),
}


def check_overrides(overrides: PolicyOverrides) -> None:
    for key, value in overrides.items():
        if key not in _ALLOWED:
            raise InvalidInput(f"`{key}` is no grading setting. Use {', '.join(POLICY_KEYS)}.")
        allowed, description = _ALLOWED[key]
        # True equals 1, so the type has to agree too.
        if type(value) is not type(allowed[0]) or value not in allowed:
            raise InvalidInput(f"`{key}` must be {description}, not {value!r}.")
