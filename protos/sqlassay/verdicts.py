"""The layers of a verdict, in the one order that the server, its store and the screens follow."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Said = TypeVar("Said")

# Each outranks those after it, and stands beside who gives it. A layer goes by this name in a
# result's message, JSON, record and standing, and as a column of the store.
LAYERS = {"label": "person", "judgement": "judge", "ruling": "rules", "grade": "rules"}
# What a result has before anyone reviews it.
AUTOMATIC_LAYERS = tuple(layer for layer in LAYERS if layer != "label")


def verdict_of(said_by: Callable[[str], Said], layers: Iterable[str] = LAYERS) -> Said | None:
    """What the first layer says that says anything. None before there is a grade."""
    return next(filter(None, map(said_by, layers)), None)


def decider_of(said_by: Callable[[str], object]) -> str:
    """Who gave a graded result its verdict, or "nobody" while it needs review."""
    layer = next(filter(said_by, LAYERS))
    return "nobody" if said_by(layer) == "NEEDS_REVIEW" else LAYERS[layer]
