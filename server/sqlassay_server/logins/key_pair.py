"""A Snowflake user's private key, and the tokens that it signs."""

import base64
import hashlib
import re
import time

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as keys
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

from sqlassay_server.logins.token import Token
from sqlassay_server.model.errors import InvalidInput

KEY_VARIABLE = "SNOWFLAKE_PRIVATE_KEY"
PASSPHRASE_VARIABLE = "SNOWFLAKE_PRIVATE_KEY_PASSPHRASE"
# Snowflake honours none for more than an hour.
_LIFETIME_SECONDS = 59 * 60
_FEWEST_BITS = 2048


class KeyPair:
    """`written` is PEM, or only its base64. No message quotes it, or the passphrase."""

    def __init__(self, written: str, passphrase: str, where_to_give_it: str) -> None:
        try:
            try:
                key = _loaded(written, None)
            except TypeError:
                key = _decrypted(written, passphrase, where_to_give_it)
        except (ValueError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, RSAPrivateKey) or key.key_size < _FEWEST_BITS:
            raise InvalidInput(
                f"Snowflake needs a private RSA key of {_FEWEST_BITS} bits or more, as PEM. "
                "Give the whole text of the .p8 file, and not the public key."
            )
        self._key = key

    def unencrypted(self) -> str:
        """In the one form that Snowflake's driver surely reads."""
        form = keys.Encoding.PEM, keys.PrivateFormat.PKCS8, keys.NoEncryption()
        return self._key.private_bytes(*form).decode()

    def token(self, account: str, user: str) -> Token:
        public = self._key.public_key().public_bytes(
            keys.Encoding.DER, keys.PublicFormat.SubjectPublicKeyInfo
        )
        fingerprint = base64.b64encode(hashlib.sha256(public).digest()).decode()
        subject, now = f"{account_in(account)}.{user}".upper(), int(time.time())
        claims = {
            "iss": f"{subject}.SHA256:{fingerprint}",
            "sub": subject,
            "iat": now,
            "exp": now + _LIFETIME_SECONDS,
        }
        return Token.lasting(jwt.encode(claims, self._key, "RS256"), _LIFETIME_SECONDS)


def account_in(identifier: str) -> str:
    """The account as a token names it, from a host or any other way to write it."""
    name, _, rest = identifier.lower().removesuffix(".snowflakecomputing.com").partition(".")
    if rest == "global":
        # What follows the last hyphen is the id of a replication group.
        return name.rpartition("-")[0] or name
    # SQL writes ORG.ACCOUNT. A region has a hyphen, or is followed by its cloud.
    return f"{name}-{rest}" if re.fullmatch(r"(?!privatelink$)\w+", rest) else name


def _decrypted(written: str, passphrase: str, where_to_give_it: str) -> object:
    if not passphrase:
        raise InvalidInput(f"Snowflake's key is encrypted. Give its passphrase {where_to_give_it}.")
    try:
        return _loaded(written, passphrase.encode(errors="surrogateescape"))
    except ValueError:
        raise InvalidInput(
            f"Snowflake's key does not open with the passphrase {where_to_give_it}."
        ) from None


def _loaded(written: str, passphrase: bytes | None) -> object:
    """Raises TypeError if it is encrypted and there is no passphrase."""
    # A variable that has to fit on one line spells its line breaks out.
    data = written.replace("\\r", "").replace("\\n", "\n").encode("ascii", "ignore")
    if b"-----BEGIN" in data:
        return keys.load_pem_private_key(data, passphrase)
    return keys.load_der_private_key(base64.b64decode(data), passphrase)
