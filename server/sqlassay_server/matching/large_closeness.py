"""`closeness.close_pairs` in Polars, for columns in memory or spilled."""

import math
from collections.abc import Callable, Iterable, Iterator

import polars as pl

from sqlassay_server.matching import chunks, threads
from sqlassay_server.matching.chunks import Buckets, NewShelf
from sqlassay_server.matching.closeness import COARSEST_CUT, WIDEST_EXPONENT, NumberPair, widest
from sqlassay_server.matching.large_vectors import in_blocks

# Reads one side from its start, in frames of `key` and `number`.
Side = Callable[[], Iterable[pl.DataFrame]]

_KEY, _NUMBER = pl.col("key"), pl.col("number")
_MARGINS_PER_STEP, _LEAST_MARGIN = 1024, 4
_MOST_KEPT = 1 << 19
_SAMPLES_PER_BUCKET = 64
_MANTISSA_BITS = 52
_LOWEST_PLACE = -300
_UNITS = pl.Series([10.0**place for place in range(_LOWEST_PLACE, -_LOWEST_PLACE)])


def entries(keys: pl.Series, doubles: pl.Series) -> pl.DataFrame:
    return pl.DataFrame({"key": keys, "number": doubles})


def close_pair(
    sides: tuple[Side, Side],
    noise: float,
    *,
    as_sets: bool,
    new_shelf: NewShelf | None = None,
) -> NumberPair | None:
    """The widest of them. With `new_shelf`, no more than a bucket is in memory at once."""
    in_range = _NUMBER.abs().is_between(10.0**-WIDEST_EXPONENT, 10.0**WIDEST_EXPONENT, "none")
    number = pl.when(in_range).then(_NUMBER).otherwise(0.0)
    expected, generated = (
        (frame.with_columns(number) for frame in side) for side in _suspect_rows(sides, noise)
    )
    if as_sets:
        marked = (
            frame.with_columns(is_expected=side is expected)
            for side in (expected, generated)
            for frame in side
        )
        return widest(_in_sets(_ranges(marked, new_shelf), noise))
    ours, theirs = (
        (frame.sort(_KEY, _NUMBER)["number"] for frame in _ranges(side, new_shelf))
        for side in (expected, generated)
    )
    return widest(
        pair
        for frame in _abreast(ours, theirs)
        for pair in _widest_row(frame.filter(_are_close(frame["one"], frame["other"], noise)))
    )


def _suspect_rows(sides: tuple[Side, Side], noise: float) -> list[Iterable[pl.DataFrame]]:
    """The rows that must be sorted, which are few where the numbers differ by noise alone.

    Without the bits that noise may move, both sides then have the same rows, but for numbers on
    the edge of a step. Only those are kept, with the rows that round like them.
    """
    step = 1 << math.floor(_MANTISSA_BITS + math.log2(noise))
    margin = max(step // _MARGINS_PER_STEP, _LEAST_MARGIN)
    # Half a step on, so that round numbers are not on an edge.
    bits = _NUMBER.reinterpret(dtype=pl.UInt64) + step // 2
    total = ((bits & pl.lit(2**64 - step, pl.UInt64)) + _KEY).hash().sum()
    on_an_edge = _KEY.filter(((bits + margin) & (step - 1)) < 2 * margin).head(_MOST_KEPT + 1)
    everything = [side() for side in sides]

    def summed(frames: Iterable[pl.DataFrame]) -> int:
        return sum(int(in_blocks(frame.lazy().select(total)).item()) for frame in frames)

    def bounded(frames: Iterable[pl.DataFrame]) -> pl.DataFrame | None:
        kept = next(parts := iter(frames))
        while len(kept) <= _MOST_KEPT and (more := next(parts, None)) is not None:
            kept = kept.vstack(more)
        return kept if len(kept) <= _MOST_KEPT else None

    def kept_and_rest(side: Side) -> tuple[pl.DataFrame | None, int]:
        kept = bounded(frame.filter(_KEY.is_in(keys)) for frame in side())
        return kept, 0 if kept is None else (summed(side()) - summed([kept])) % 2**64

    ours, theirs = threads.at_once(lambda s: bounded(f.select(on_an_edge) for f in s()), sides)
    if ours is None or theirs is None:
        return everything
    keys = pl.concat([ours, theirs])["key"].implode()
    (ours, our_rest), (theirs, their_rest) = threads.at_once(kept_and_rest, sides)
    if ours is None or theirs is None or our_rest != their_rest:
        return everything
    return [[ours], [theirs]]


def _ranges(frames: Iterable[pl.DataFrame], new_shelf: NewShelf | None) -> Iterable[pl.DataFrame]:
    """The rows in parts that ascend by key and number, each unsorted. It can be read again."""
    if new_shelf is None:
        return [pl.concat(frames)]
    shelf, tickets, samples, rows = new_shelf(), [], [], 0
    # The place splits a run of equal rows, which could otherwise fill one bucket.
    order = pl.struct(_KEY, _NUMBER, "place")
    for frame in frames:
        placed = frame.with_columns(place=pl.int_range(rows, rows + len(frame)))
        tickets.append(shelf.put(placed.to_arrow()))
        every = max(chunks.BUCKET_ROWS // _SAMPLES_PER_BUCKET, 1)
        samples.append(placed.filter(pl.col("place").hash() % every == 0).select(order))
        rows += len(frame)
    per_bucket = min(_SAMPLES_PER_BUCKET, chunks.BUCKET_ROWS)
    edges = pl.concat(samples).to_series().sort().gather_every(per_bucket, per_bucket)
    bucket = pl.lit(edges).search_sorted(order) if len(edges) else pl.lit(0)
    shelved = (pl.DataFrame(shelf.get(ticket)) for ticket in tickets)
    return Buckets(len(edges) + 1, bucket, new_shelf).filled(shelved)


def _abreast(ours: Iterator[pl.Series], theirs: Iterator[pl.Series]) -> Iterator[pl.DataFrame]:
    """Two series of one length that come in parts of any lengths, side by side."""
    waiting = pl.Series(dtype=pl.Float64)
    for part in ours:
        while len(waiting) < len(part):
            waiting.append(next(theirs))
        yield pl.DataFrame({"one": part, "other": waiting.head(len(part))})
        waiting = waiting.slice(len(part))


def _in_sets(ranges: Iterable[pl.DataFrame], noise: float) -> Iterator[NumberPair]:
    is_expected = pl.col("is_expected")
    # A row's neighbour in another range is the first or the last that its side has there.
    ends = [
        end(side, 1, by=[_KEY, _NUMBER]).with_columns(is_own=False)
        for rows in ranges
        for side in rows.partition_by("is_expected")
        for end in (pl.DataFrame.bottom_k, pl.DataFrame.top_k)
    ]

    def neighbour(way: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
        def of(side: pl.Expr) -> pl.Expr:
            key, number = (way(pl.when(side).then(column)) for column in (_KEY, _NUMBER))
            return pl.when(key == _KEY).then(number)

        return pl.when(is_expected).then(of(~is_expected)).otherwise(of(is_expected))

    below, above = neighbour(pl.Expr.forward_fill), neighbour(pl.Expr.backward_fill)
    for rows in ranges:
        merged = pl.concat([rows.with_columns(is_own=True), *ends]).sort(_KEY, _NUMBER)
        merged = merged.with_columns(
            below=pl.coalesce(below, above), above=pl.coalesce(above, below)
        ).filter("is_own")
        for name in ("below", "above"):
            merged = merged.filter(_are_close(merged["number"], merged[name], noise))
        yield from _widest_row(
            merged.select(
                one=pl.when(is_expected).then(_NUMBER).otherwise("below"),
                other=pl.when(is_expected).then("below").otherwise(_NUMBER),
            )
        )


def _widest_row(pairs: pl.DataFrame) -> list[NumberPair]:
    one, other = pl.col("one"), pl.col("other")
    return pairs.top_k(1, by=[(one - other).abs(), one, other]).rows()


def _are_close(one: pl.Series, other: pl.Series, noise: float) -> pl.Series:
    less, more, gap, slack, rounded_at, cut_at = map(
        pl.col, ("less", "more", "gap", "slack", "rounded_at", "cut_at")
    )

    def place(size: pl.Expr) -> pl.Expr:
        return size.log10().ceil().clip(lower_bound=_LOWEST_PLACE).cast(pl.Int64)

    def ends_by(number: pl.Expr, place: pl.Expr) -> pl.Expr:
        unit = pl.lit(_UNITS).gather(place - _LOWEST_PLACE)
        return (number - (number / unit + 0.5).floor() * unit).abs() <= slack

    is_cut = (cut_at <= COARSEST_CUT) & ends_by(less, cut_at)
    is_explained = (gap <= slack) | ends_by(less, rounded_at) | ends_by(more, rounded_at) | is_cut
    return (
        pl.LazyFrame({"one": one.abs(), "other": other.abs()})
        .select(less=pl.min_horizontal("one", "other"), more=pl.max_horizontal("one", "other"))
        .with_columns(gap=more - less, slack=more * noise)
        .with_columns(
            rounded_at=place(pl.max_horizontal(2 * (gap - slack), slack)), cut_at=place(gap + slack)
        )
        .select(~is_explained)
        .collect(engine="streaming")
        .to_series()
    )
