"""An access token that lapses."""

import time
from dataclasses import dataclass, field
from typing import Self

# Longer than any request takes to arrive, and than two clocks usually differ.
_SECONDS_TO_SPARE = 300


@dataclass(frozen=True, slots=True)
class Token:
    value: str = field(repr=False)
    # By the wall clock, since the monotonic one stands still while a laptop sleeps.
    renew_at: float

    @classmethod
    def lasting(cls, value: str, seconds: float) -> Self:
        return cls(value, time.time() + seconds - min(_SECONDS_TO_SPARE, seconds / 2))

    @property
    def is_due(self) -> bool:
        return time.time() >= self.renew_at
