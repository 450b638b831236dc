"""A path that is written in place of a database's URI."""

import os
from contextlib import suppress
from pathlib import Path

from sqlassay.home import Home
from sqlassay_server.model.errors import InvalidInput

_SCHEME_OF_ENDING = {
    ".db": "sqlite",
    ".db3": "sqlite",
    ".sqlite": "sqlite",
    ".sqlite3": "sqlite",
    ".ddb": "duckdb",
    ".duckdb": "duckdb",
}
_HEADER_BYTES = 16


def uri_of_path(typed: str, directory: str | Path) -> str | None:
    """The URI of a file or a folder, or None if `typed` does not seem to be a path.

    What a file holds decides its engine. One that is missing goes by its ending, and is reported
    when it is opened, as it would be under a URI.
    """
    if not typed or "\0" in typed:
        return None
    # Path.expanduser raises on an unknown user.
    path = Path(directory, os.path.expanduser(typed)).absolute()  # noqa: PTH111
    by_ending = _SCHEME_OF_ENDING.get(path.suffix.lower())
    with suppress(OSError):
        if path.is_dir():
            return f"files:///{path}"
        if path.is_file():
            if scheme := _scheme_of_content(path) or by_ending:
                return f"{scheme}:///{path}"
            raise InvalidInput(
                f"{path} is neither a SQLite nor a DuckDB database. For CSV or Parquet files, "
                "give the folder that holds them."
            )
    # It may be a mistyped URI with a password, which no message may repeat.
    if any(mark in typed for mark in ":@="):
        return None
    if by_ending:
        return f"{by_ending}:///{path}"
    if typed.startswith(("/", "./", "../", "~")) or typed.endswith("/"):
        raise InvalidInput(f"There is no file or folder to read at {path}. Check the path.")
    return None


def _scheme_of_content(path: Path) -> str | None:
    # Closing any descriptor of our own store would drop the locks that SQLite holds on it.
    if path.resolve() == Home(path.resolve().parent).store:
        return "sqlite"
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if header == b"SQLite format 3\0":
        return "sqlite"
    return "duckdb" if header[8:12] == b"DUCK" else None
