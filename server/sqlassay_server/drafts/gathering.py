"""The job that reads the sources, and gives the best candidates. It executes nothing."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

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
    files, steps = _Files(uploads), _Steps(session)
    for done, _ in enumerate(uses.add_known(stored)):
        if steps.is_due:
            steps.announce(Progress("Comparing", done, len(stored)))
    steps.announce(Progress("Reading", 0, files.size))
    for found in read_sources(files, screen.dialect):
        if isinstance(found, LeftOut):
            skipped.add(found)
        elif not isinstance(found, Sighting):
            uses.add_conversation(found)
        elif found.question or "{{" in found.sql:
            uses.add_sighting(found)
        else:
            tally.add(found)
        if steps.is_due:
            steps.announce(Progress("Reading", files.bytes_read, files.size))
    commonest = list(tally.commonest())
    for done, sighting in enumerate(commonest):
        uses.add_sighting(sighting)
        if steps.is_due:
            steps.announce(Progress("Grouping", done, len(commonest)))
    groups = groups_of(uses.all(), uses.disliked.union(disliked), screen)
    known_in = [(k, group) for group in dict.fromkeys(groups.values()) for k in group.known]
    once_disliked = {k.id for k, _ in known_in if k.disliked}
    others = [
        (k, each) for k, each in known_in if k.id not in once_disliked and k.id != each.replaces
    ]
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

    @property
    def is_due(self) -> bool:
        return time.monotonic() > self._due

    def announce(self, progress: Progress) -> None:
        self._session.step(" ".join(map(str, progress)), _STEP_SECONDS)
        self._due = time.monotonic() + _REPORT_EVERY_SECONDS


class _Files:
    """The uploads in turn, and how far they have been read."""

    def __init__(self, uploads: Sequence[Upload]) -> None:
        self._uploads = uploads
        self.size = sum(upload.path.stat().st_size for upload in uploads)
        self._finished = 0
        self._open: IO[bytes] | None = None

    def __iter__(self) -> Iterator[SourceFile]:
        for name, path, encoding in self._uploads:
            yield SourceFile(name, partial(self._opened, path), encoding)
            self._finished, self._open = self._finished + path.stat().st_size, None

    @property
    def bytes_read(self) -> int:
        return self._finished + (self._open.tell() if self._open and not self._open.closed else 0)

    def _opened(self, path: Path) -> IO[bytes]:
        self._open = path.open("rb")
        return self._open
