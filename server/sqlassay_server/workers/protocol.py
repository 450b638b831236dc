"""What the backend and a worker send each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlassay_server.model.table import Limits

# How long a worker that is told to leave may spend on cancelling its query.
LEAVING_SECONDS = 3


@dataclass(frozen=True, slots=True)
class Target:
    """A database to query. It may hold a password, so it is never stored or logged."""

    uri: str
    dialect: str
    limits: Limits
    # What a driver reads from the process's environment, such as PGPASSWORD.
    variables: tuple[tuple[str, str], ...] = ()
    # Stands for one run or call. What a worker learns of the database holds only that long.
    visit: str = ""
    # Both as in a product.
    time_zone: str = ""
    as_of: str = ""


@dataclass(frozen=True, slots=True)
class Job:
    """Calls `function(session, *arguments)`."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    # The steps in which a worker had to be killed during earlier tries, and why.
    fatal_steps: Mapping[str, str]


class Step(NamedTuple):
    """The worker starts on something, and is to be killed if it takes longer than `seconds`."""

    name: str
    seconds: float

    def line(self) -> bytes:
        return f"{self.seconds} {self.name}\n".encode()

    @classmethod
    def of(cls, line: bytes) -> "Step":
        seconds, _, name = line.decode().partition(" ")
        return cls(name, float(seconds))


@dataclass(frozen=True, slots=True)
class Done:
    value: Any = None
    error: Exception | None = None


class FatalStep(Exception):
    """Raised in place of a step that killed an earlier worker. Its text says how."""
