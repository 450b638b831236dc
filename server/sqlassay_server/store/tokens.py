"""Stored tokens. A secret is random enough for a plain hash to protect it."""

import hashlib
import secrets
from dataclasses import replace
from datetime import UTC, datetime

from sqlassay_server.model.access import Caller, Token
from sqlassay_server.model.errors import NotFound
from sqlassay_server.store.codec import Codec
from sqlassay_server.store.database import StorePart

_TOKEN = Codec(Token)


class TokenStore(StorePart):
    def create(self, caller: Caller, expires_at: datetime | None) -> tuple[Token, str]:
        """The token, and its secret."""
        token = Token(secrets.token_hex(4), caller, datetime.now(UTC), expires_at)
        secret = f"sqa_{token.id}_{secrets.token_urlsafe(32)}"
        with self._database.writing() as db:
            row = (token.id, _hash(secret), _TOKEN.dump(token))
            db.execute("INSERT INTO tokens VALUES (?, ?, ?)", row)
        return token, secret

    def with_secret(self, secret: str) -> Token | None:
        return next(iter(self._select("secret_hash = ?", _hash(secret))), None)

    def all(self) -> list[Token]:
        return self._select("1 ORDER BY rowid")

    def revoke(self, token_id: str) -> Token:
        with self._database.writing() as db:
            for token in self._select("id = ?", token_id):
                revoked = replace(token, revoked=True)
                query = "UPDATE tokens SET token_json = ? WHERE id = ?"
                db.execute(query, (_TOKEN.dump(revoked), token_id))
                return revoked
        raise NotFound("There is no token with this id. See `sqlassay tokens list`.")

    def _select(self, condition: str, *parameters: object) -> list[Token]:
        query = f"SELECT token_json FROM tokens WHERE {condition}"
        return [_TOKEN.load(row[0]) for row in self._database.rows(query, *parameters)]


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
