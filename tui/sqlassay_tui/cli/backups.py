"""`sqlassay backup` and `sqlassay restore`."""

import os
import sys
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from sqlassay.client import Client, SqlassayError
from sqlassay.v1.admin_pb2 import BackupStoreRequest, RestoreStoreRequest
from sqlassay_tui.cli.diagnostics import Exit, fail, tell, warn
from sqlassay_tui.cli.output import print_json
from sqlassay_tui.cli.parameters import AsJson, Yes

BackupFile = Annotated[Path, typer.Argument(metavar="FILE")]
_CHUNK_BYTES = 1024 * 1024


def backup(file: BackupFile, as_json: AsJson = False) -> None:
    """Copy the whole store to a new file. Runs go on meanwhile."""
    if file.exists():
        fail(f"{file} is already there. Choose a new name.")
    unfinished = file.with_name(f"{file.name}.part")
    try:
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as out:
            _back_up(Client(), unfinished, out)
            out.flush()
            os.fsync(out.fileno())
        unfinished.rename(file)
    except OSError as error:
        fail(f"Cannot write {file}: {error.strerror}.")
    finally:
        if unfinished.exists():
            unfinished.unlink()
    tell(f"Wrote {file}.")
    if as_json:
        print_json({"output": str(file), "bytes": file.stat().st_size})


def restore(
    file: BackupFile,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Replace all but the tokens with a backup. What was there is saved first."""
    question = f"Replace every product, run and label with those of {file}?"
    if not (yes or (sys.stdin.isatty() and typer.confirm(question, err=True))):
        fail("Nothing was restored. Add --yes to replace every product, run and label.")
    done = _restore(Client(), file)
    tell(f"Restored {file}. What it replaced is saved as {done['saved_as']}.")
    if done["tokens_lost"]:
        warn("Its tokens could not be read, so there are none now. If you had any, make new ones.")
    if as_json:
        print_json({"restored": str(file), **done})


def _back_up(client: Client, file: Path, out: IO[bytes]) -> None:
    # A path that is no UTF-8 cannot be sent, and the backup then comes in chunks.
    path = os.fsencode(file.absolute()).decode(errors="replace")
    request = BackupStoreRequest(write_to="" if client.remote else path)
    try:
        out.writelines(each.chunk for each in client.admin.BackupStore(request))
    except SqlassayError:
        if out.tell() or not _has_store_but_no_backend(client):
            raise
        client.backend.back_up(file)


def _restore(client: Client, file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as source:
            chunks = iter(lambda: source.read(_CHUNK_BYTES), b"")
            done = client.admin.RestoreStore(RestoreStoreRequest(chunk=each) for each in chunks)
        return {"saved_as": done.saved_as, "tokens_lost": False}
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.")
    except SqlassayError as error:
        is_damaged = "damaged" in error.metadata
        if client.remote and is_damaged:
            fail("The server's store is damaged. Restore it on the server's host.", Exit.UNFINISHED)
        if not (is_damaged or _has_store_but_no_backend(client)):
            raise
    return client.backend.restore(file)


def _has_store_but_no_backend(client: Client) -> bool:
    backend = client.backend
    return not client.remote and backend.home.store.exists() and not backend.is_listening()
