"""What each format of a source has to do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.sighting import Found


class Reader(ABC):
    """One is given all the files of its format, since a trace and its score may be in two."""

    # As in "chat.jsonl is …".
    title: str

    @abstractmethod
    def knows(self, file: SourceFile) -> bool:
        """Whether the file is of this format, by how it opens."""

    @abstractmethod
    def read(self, file: SourceFile) -> Iterable[Found]:
        """Damage costs only what it touches, which is given as LeftOut."""

    def finish(self) -> Iterable[Found]:
        """What had to wait for the last file."""
        return ()
