import os
from contextlib import closing

import pytest

from sqlassay_server.model.access import Caller, Role
from sqlassay_server.model.errors import StoreDamaged
from sqlassay_server.store import Store
from sqlassay_server.store.backups import replace_unopened
from tests.runs.stored import MATCH, PRODUCT, result, stored_run


def overwrite(path, start):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 8192)


DAMAGE = {
    "emptied": lambda path: os.truncate(path, 0),
    "cut to a byte": lambda path: os.truncate(path, 1),
    "cut in its first page": lambda path: os.truncate(path, 500),
    "without its end": lambda path: os.truncate(path, path.stat().st_size - 8192),
    "overwritten at its start": lambda path: overwrite(path, 0),
    "overwritten at its end": lambda path: overwrite(path, path.stat().st_size - 8192),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_gives_no_backup_and_takes_one(tmp_path, damage):
    path, backup = tmp_path / "store.db", tmp_path / "backup.db"
    with closing(Store(path)) as store:
        store.products.put(PRODUCT)
        token, secret = store.tokens.create(Caller("ci", Role.EDITOR), None)
        run = stored_run(store, [result(f"c{n}", MATCH, "x" * 2000) for n in range(20)])
        store.backups.write(backup)
        store.tokens.revoke(token.id)
    DAMAGE[damage](path)
    damaged = path.read_bytes()
    with (
        pytest.raises(StoreDamaged, match="`sqlassay restore FILE`"),
        closing(Store(path)) as store,
    ):
        store.backups.write(tmp_path / "useless.db")
    assert not (tmp_path / "useless.db").exists()

    saved, has_tokens = replace_unopened(path, backup)
    assert (saved.read_bytes(), has_tokens) == (damaged, "end" in damage)
    with closing(Store(path)) as store:
        assert len(list(store.results.all(run))) == 20
        # The backup's own copy of the token would have worked again.
        token = store.tokens.with_secret(secret)
        assert token.revoked if has_tokens else token is None
