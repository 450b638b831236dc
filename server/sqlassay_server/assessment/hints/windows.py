"""How two queries differ in a window: its direction, partition, order, frame or function."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from sqlglot import exp

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.sides import Sides, beyond, contrast
from sqlassay_server.assessment.wording import ANSWER, EXPECTED, code
from sqlassay_server.sql.query.lineage import Lineage, Term
from sqlassay_server.sql.query.row_limits import sort_keys_of

_MOST_COMPARED = 10
_UP_TO_HERE = ("UNBOUNDED PRECEDING", "CURRENT ROW")
_ALL_ROWS = ("UNBOUNDED PRECEDING", "UNBOUNDED FOLLOWING")
_FRAMELESS = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.PercentRank, exp.CumeDist, exp.Ntile)


class _Difference(NamedTuple):
    # Each query's clause, or nothing where it has none.
    ours: str
    theirs: str
    # It changes a result only where rows tie.
    is_slight: bool = False


class _Window:
    def __init__(self, term: Term, lineage: Lineage, sides: Sides) -> None:
        parts, read = term.node.args, lineage.term
        self.function = read(term.node.this)
        call = self.function.node.find(exp.Func) or self.function.node
        self.call_text = lineage.tree.quote(call)
        partition = [read(each) for each in parts.get("partition_by") or ()]
        self.partition = {sides.subject(each) for each in partition if not each.is_constant}
        self.partition_text = _clause("PARTITION BY", list(map(lineage.text, partition)))
        order = sort_keys_of(term.node)
        self.order = [
            (sides.subject(read(key.this)), bool(key.args.get("desc")), key.args["nulls_first"])
            for key in order
        ]
        self.order_text = _clause("ORDER BY", list(map(lineage.sort_key_text, order)))
        spec = None if isinstance(call, (*_FRAMELESS, exp.Lag, exp.Lead)) else parts.get("spec")
        self.unit = spec.text("kind").upper() if spec else "RANGE"
        self.bounds = _bounds(spec, _meaning) if spec else _UP_TO_HERE if order else _ALL_ROWS
        written = " AND ".join(_bounds(spec, lineage.tree.quote)) if spec else ""
        self.frame_text = written and f"{self.unit} BETWEEN {written}"


def other_window(sides: Sides) -> Hint | None:
    return _first_hint(sides, even_slight=False)


def other_window_at_ties(sides: Sides) -> Hint | None:
    return _first_hint(sides, even_slight=True)


def _first_hint(sides: Sides, *, even_slight: bool) -> Hint | None:
    """Of the windows that only one query has, it compares the two that are most alike."""
    generated, expected = (
        [_Window(t, own.lineage, sides) for t in beyond(own.windows, other.windows) if t.is_known]
        for _, own, other in sides.each_way()
    )
    pairs = product(generated[:_MOST_COMPARED], expected[:_MOST_COMPARED])
    compared = [(ours, theirs, list(_differences(ours, theirs))) for ours, theirs in pairs]
    # Two spellings of one window are no partners for a third.
    alike = {id(each) for *pair, found in compared if not found for each in pair}
    for ours, theirs, found in sorted(compared, key=lambda each: len(each[2])):
        if alike.isdisjoint((id(ours), id(theirs))):
            first = next((each for each in found if even_slight or not each.is_slight), None)
            return _hint(ours, first) if first else None
    return None


def _hint(window: _Window, difference: _Difference) -> Hint | None:
    ours, theirs, _ = difference
    if ours == window.call_text:
        return contrast("takes", [ours], [theirs], Cause.WINDOW)
    lone = Hint(f"only {ANSWER if ours else EXPECTED} has {code(ours or theirs)}", Cause.WINDOW)
    hint = contrast("has", [ours], [theirs], Cause.WINDOW) if ours and theirs else lone
    return hint and Hint(f"in the window of {code(window.call_text)}, {hint.text}", hint.cause)


def _differences(ours: _Window, theirs: _Window) -> Iterator[_Difference]:
    """The surest first. Two keys may stand for each other, as an id and a name do."""
    in_order = _Difference(ours.order_text, theirs.order_text)
    shared = list(zip(ours.order, theirs.order, strict=False))
    is_reversed = any(one[0] == other[0] and one[1] != other[1] for one, other in shared)
    if is_reversed:
        yield in_order
    if ours.function.key != theirs.function.key:
        yield _Difference(ours.call_text, theirs.call_text)
    if ours.partition != theirs.partition:
        yield _Difference(ours.partition_text, theirs.partition_text)
    is_whole = ours.bounds == theirs.bounds == _ALL_ROWS and not (ours.order and theirs.order)
    if ours.order != theirs.order and not is_reversed and not is_whole:
        yield in_order._replace(is_slight=bool(shared) and shared[0][0] == shared[0][1])
    in_frame = _Difference(ours.frame_text, theirs.frame_text)
    if ours.bounds != theirs.bounds and (ours.frame_text or theirs.frame_text):
        yield in_frame
    elif ours.unit != theirs.unit and ours.bounds != _ALL_ROWS:
        yield in_frame._replace(is_slight=ours.bounds == _UP_TO_HERE)


def _clause(words: str, keys: list[str]) -> str:
    return f"{words} {', '.join(keys)}" if keys else ""


def _bounds(spec: exp.WindowSpec, spell: Callable[[exp.Expr], str]) -> tuple[str, ...]:
    bounds = []
    for edge in ("start", "end"):
        bound = spec.args.get(edge) or "CURRENT ROW"
        words = bound if isinstance(bound, str) else spell(bound)
        bounds.append(f"{words} {spec.text(f'{edge}_side').upper()}".strip())
    return tuple(bounds)


def _meaning(distance: exp.Expr) -> str:
    """The same for '1 day' and '1 days'."""
    return distance.sql().upper().replace("'", "").removesuffix("S")
