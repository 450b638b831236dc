"""Tokens, backups and restores."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from grpc import ServicerContext as Context

from sqlassay.v1 import admin_pb2 as pb
from sqlassay.v1.admin_pb2_grpc import AdminServiceServicer
from sqlassay_server.model.access import Caller, Role, Token
from sqlassay_server.model.errors import InvalidInput, StoreUnavailable
from sqlassay_server.rpc import names
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.rpc.paging import chunks_of
from sqlassay_server.rpc.parts import Service
from sqlassay_server.store.backups import ACTIVE_IN_BACKUP, SCRATCH_PREFIX

_ROLES = {pb.ROLE_VIEWER: Role.VIEWER, pb.ROLE_EDITOR: Role.EDITOR, pb.ROLE_ADMIN: Role.ADMIN}
_LONGEST_USER = 100


class AdminService(Service, AdminServiceServicer):
    def CreateToken(self, request: pb.CreateTokenRequest, context: Context) -> pb.Token:
        sent, user = request.token, request.token.user.strip()
        if not (0 < len(user) <= _LONGEST_USER and user.isprintable()):
            raise InvalidInput(f"A user's name is one line of 1 to {_LONGEST_USER} characters.")
        if sent.role not in _ROLES:
            raise InvalidInput("A token's role is viewer, editor or admin.")
        for product in sent.products:
            self._store.products.get(product)
        try:
            expires_at = sent.expire_time.ToDatetime(UTC) if sent.HasField("expire_time") else None
        except ValueError:
            raise InvalidInput("The time of expiry is out of range.") from None
        caller = Caller(user, _ROLES[sent.role], tuple(sent.products))
        return _token_message(*self._store.tokens.create(caller, expires_at))

    def ListTokens(self, request: pb.ListTokensRequest, context: Context) -> pb.ListTokensResponse:
        return pb.ListTokensResponse(tokens=map(_token_message, self._store.tokens.all()))

    def RevokeToken(self, request: pb.RevokeTokenRequest, context: Context) -> pb.Token:
        return _token_message(self._store.tokens.revoke(names.token_id(request.name)))

    def BackupStore(
        self, request: pb.BackupStoreRequest, context: Context
    ) -> Iterator[pb.BackupStoreResponse]:
        if _is_empty_file(request.write_to):
            self._store.backups.write(Path(request.write_to))
            return
        with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=self._room_for_a_copy()) as folder:
            self._store.backups.write(copy := Path(folder, "backup.db"))
            with copy.open("rb") as file:
                yield from (pb.BackupStoreResponse(chunk=chunk) for chunk in chunks_of(file))

    def RestoreStore(
        self, request_iterator: Iterator[pb.RestoreStoreRequest], context: Context
    ) -> pb.RestoreStoreResponse:
        with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=self._parts.home.path) as folder:
            backup = Path(folder, "backup.db")
            try:
                with backup.open("wb") as file:
                    file.writelines(request.chunk for request in request_iterator)
            except OSError as error:
                raise StoreUnavailable(f"Cannot receive the backup: {error.strerror}.") from None
            saved = self._store.backups.restore(backup)
        self._parts.views.forget()
        self._parts.runs.tidy(ACTIVE_IN_BACKUP)
        self._store.changes.close()
        return pb.RestoreStoreResponse(saved_as=str(saved))

    def _room_for_a_copy(self) -> Path:
        """The data folder, unless a copy there would leave the store too little."""
        home = self._parts.home
        has_room = shutil.disk_usage(home.path).free > 2 * self._store.size_in_bytes()
        return home.path if has_room else Path(gettempdir())


def _is_empty_file(path: str) -> bool:
    with suppress(OSError):
        return Path(path).is_absolute() and Path(path).is_file() and not Path(path).stat().st_size
    return False


def _token_message(token: Token, secret: str = "") -> pb.Token:
    return message_of(
        pb.Token,
        *(token, token.caller),
        name=f"tokens/{token.id}",
        user=token.caller.name,
        expire_time=token.expires_at,
        create_time=token.created_at,
        secret=secret,
    )
