"""Lists of names in a message."""

from collections.abc import Sequence

_NAMED = 10


def some_of(names: Sequence[object], most: int = _NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more


def naming(problem: str, names: Sequence[object], most: int = _NAMED) -> tuple[str, ...]:
    """One sentence, or none if there is nothing to name."""
    return (f"{problem}: {some_of(names, most)}.",) if names else ()
