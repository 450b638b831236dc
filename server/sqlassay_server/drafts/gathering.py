"""The job that reads the sources, and gives the best candidates. It executes nothing."""

import io
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from sqlassay_server.drafts.groups import groups_of
from sqlassay_server.drafts.known import Known
from sqlassay_server.drafts.ranking import Candidate, Ranking
from sqlassay_server.drafts.screening import Screen
from sqlassay_server.drafts.skipped import SkippedCounts
from sqlassay_server.drafts.tally import Tally
from sqlassay_server.drafts.uses import Uses
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.draft import DISLIKED, SUSPECT
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.sighting import LeftOut, Sighting
from sqlassay_server.workers.session import Session

Item = TypeVar("Item")

_READ_BYTES = 64 * 1024
_REPORT_EVERY_SECONDS = 0.2
# Without a sign of progress.
_STEP_SECONDS = 600


class Upload(NamedTuple):
    """A source as the backend has received it."""

    name: str
    path: Path
    encoding: str = ""


class Progress(NamedTuple):
    stage: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Gathered:
    candidates: list[Candidate]
    skipped: SkippedCounts
    disliked: set[str]
    # The stored cases and drafts whose query a user disliked, as it is or with other literals.
    warnings: list[tuple[Known, Finding]]
    # The stored drafts that these sources have too, and that still lack their question.
    unasked: list[str]


def gather(
    session: Session,
    uploads: Sequence[Upload],
    schemas: Mapping[str, Schema],
    resolve: Callable[[str], str],
    stored: Mapping[str, Sequence[Known]],
    disliked: Sequence[str],
    most: int,
) -> Gathered:
    # Only the workers need the readers.
    from sqlassay_server.formats.sources.reading import read_sources

    # Reading again after a step that was killed would only end the same way.
    for name in session.fatal_steps:
        session.step(name, _STEP_SECONDS)
    screen, skipped = Screen(schemas, resolve), SkippedCounts()
    uses, tally = Uses(screen, skipped), Tally(screen.rough_shapes, skipped)
    steps = _Steps(session)
    uses.add_known(stored, partial(steps.counted, "Comparing"))
    conversations = 0
    for found in read_sources(_files(uploads, steps), screen.dialect):
        if isinstance(found, LeftOut):
            skipped.add(found)
        elif not isinstance(found, Sighting):
            # They come once every file is read, and how many there are is not known before.
            steps.report(Progress("Conversations", conversations := conversations + 1))
            uses.add_conversation(found)
        elif found.question or "{{" in found.sql:
            uses.add_sighting(found)
        else:
            tally.add(found)
        steps.report()
    for sighting in steps.counted("Screening", list(tally.commonest())):
        uses.add_sighting(sighting)
    grouping = partial(steps.counted, "Grouping")
    groups = groups_of(uses.all(), uses.disliked.union(disliked), screen, grouping)
    known_in = [(k, group) for group in dict.fromkeys(groups.values()) for k in group.known]
    once_disliked = {k.id for k, _ in known_in if k.disliked}
    others = [(k, each) for k, each in known_in if k.id not in once_disliked]
    return Gathered(
        Ranking(groups, skipped).best(most),
        skipped,
        uses.disliked,
        [(k, DISLIKED if each.is_disliked else SUSPECT) for k, each in others if each.is_suspect],
        list({k.id: k for k, each in others if k.is_unasked and each.seen and not each.replaces}),
    )


def progress_in(step: str) -> Progress:
    stage, done, total = step.split()
    return Progress(stage, int(done), int(total))


class _Steps:
    """A step's name is all that a worker can tell the backend while it works."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._due = 0.0
        self._latest = Progress("Reading")
        self._thread = threading.get_ident()

    def report(self, progress: Progress | None = None) -> None:
        """Without `progress`, it is the latest."""
        self._latest = progress or self._latest
        # Arrow reads a file in threads of its own, and the session is not for sharing.
        if time.monotonic() > self._due and threading.get_ident() == self._thread:
            self._session.step(" ".join(map(str, self._latest)), _STEP_SECONDS)
            self._due = time.monotonic() + _REPORT_EVERY_SECONDS

    def counted(self, stage: str, items: Collection[Item]) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.report(Progress(stage, done, len(items)))
            yield item


def _files(uploads: Sequence[Upload], steps: _Steps) -> Iterator[SourceFile]:
    """Each reports as it is read, since a reader may give nothing before its end."""
    sizes = [upload.path.stat().st_size for upload in uploads]
    total = sum(sizes)

    def opened(path: Path, start: int) -> IO[bytes]:
        file = _WatchedFile(path, lambda at: steps.report(Progress("Reading", start + at, total)))
        return io.BufferedReader(file, _READ_BYTES)

    for (name, path, encoding), start in zip(uploads, accumulate(sizes, initial=0), strict=False):
        yield SourceFile(name, partial(opened, path, start), encoding)


class _WatchedFile(io.FileIO):
    def __init__(self, path: Path, on_read: Callable[[int], None]) -> None:
        super().__init__(path)
        self._on_read = on_read

    def readinto(self, buffer: Any, /) -> int:
        self._on_read(self.tell())
        return super().readinto(buffer) or 0
