"""`Vector.pair` for keys that are too many for memory: equal keys meet in one bucket."""

from collections.abc import Iterable, Iterator

import polars as pl

from sqlassay_server.matching import chunks
from sqlassay_server.matching.chunks import Buckets, Chunks, NewShelf, Pile
from sqlassay_server.matching.large_vectors import partners_of

_NO_ROWS = pl.DataFrame(schema={"item": pl.UInt64, "place": pl.UInt64})


def pair(left: Chunks, right: Chunks, new_shelf: NewShelf) -> list[Chunks]:
    """The four lists of places, as in `Pairs`."""
    found = Buckets.by_range("place", left.length, new_shelf)
    spare = Buckets.by_range("place", right.length, new_shelf)
    rows = max(left.length, right.length)
    for ours, theirs in _meetings(left.numbered(), right.numbered(), rows, new_shelf):
        partners = partners_of(ours["item"], theirs["item"])
        found.add(ours.select("place", partner=theirs["place"].gather(partners)))
        unpaired = pl.repeat(True, len(theirs), eager=True).scatter(partners.drop_nulls(), False)
        spare.add(theirs.select("place").filter(unpaired))
    piles = paired, their_partners, left_over, right_over = [Pile(new_shelf) for _ in range(4)]
    for bucket in found:
        # Every left place is here once, so each goes straight to where a sort would put it.
        places = bucket["place"]
        start = places.min()
        partners = bucket["partner"].clone().scatter(places - start, bucket["partner"])
        paired.add(partners.is_not_null().arg_true().cast(pl.UInt64) + start)
        their_partners.add(partners.drop_nulls())
        left_over.add(partners.is_null().arg_true().cast(pl.UInt64) + start)
    for bucket in spare:
        right_over.add(bucket["place"].sort())
    return [pile.chunks() for pile in piles]


def _meetings(
    left: Iterable[pl.DataFrame], right: Iterable[pl.DataFrame], rows: int, new_shelf: NewShelf
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Parts of both sides that fit in memory, such that a row's partner is in the same part."""
    ours, theirs = (Buckets.by_hash("item", rows, new_shelf).filled(side) for side in (left, right))
    for bucket, size in enumerate(map(max, ours.sizes, theirs.sizes)):
        one, other = ours.parts(bucket), theirs.parts(bucket)
        if size > 2 * chunks.BUCKET_ROWS:
            yield from _meetings(_told_apart(one), _told_apart(other), size, new_shelf)
        elif size:
            yield pl.concat([_NO_ROWS, *one], rechunk=True), pl.concat([_NO_ROWS, *other])


def _told_apart(parts: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Gives each repeat of a key its own, since one key in most rows would fill a single bucket."""
    seen = pl.DataFrame(schema={"item": pl.UInt64, "count": pl.UInt64})
    for part in parts:
        earlier = pl.col("count").fill_null(0) + pl.int_range(pl.len(), dtype=pl.UInt64).over(
            "item"
        )
        counted = part.join(seen, on="item", how="left", maintain_order="left")
        yield counted.select((pl.col("item").hash() + earlier).hash(), "place")
        counts = part.group_by("item").agg(count=pl.len().cast(pl.UInt64))
        seen = pl.concat([seen, counts]).group_by("item").sum()
