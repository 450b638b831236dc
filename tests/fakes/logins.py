"""How Databricks and Snowflake check a machine's login, after their docs and clients."""

import base64
import hashlib
import secrets
import time
from functools import cache
from urllib.parse import parse_qsl

import jwt
from cryptography.hazmat.primitives import serialization as keys
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "6f1d2c3b-0000-4000-8000-123456789abc", "dose0f9e8d7c6b5a49382716"
PRINCIPAL = {"DATABRICKS_CLIENT_ID": CLIENT_ID, "DATABRICKS_CLIENT_SECRET": CLIENT_SECRET}
TOKEN_PATH = "/oidc/v1/token"


class Issuer:
    """A workspace's token endpoint. Its tokens are JWTs, whose expiry the connector reads."""

    def __init__(self, url):
        self.url, self.seconds, self.issued, self.valid = url, 3600, [], set()

    def grant(self, headers, body):
        """The status and the body."""
        login = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if headers.get("Authorization") != f"Basic {login}":
            return 401, {"error": "invalid_client", "error_description": "Authentication failed"}
        is_form = headers.get("Content-Type") == "application/x-www-form-urlencoded"
        wanted = {"grant_type": "client_credentials", "scope": "all-apis"}
        if not is_form or dict(parse_qsl(body)) != wanted:
            return 400, {"error": "invalid_request"}
        claims = {"iss": f"{self.url}/oidc", "exp": int(time.time() + self.seconds)}
        self.issued.append(token := jwt.encode(claims, secrets.token_bytes(32)))
        self.valid.add(f"Bearer {token}")
        return 200, {"access_token": token, "token_type": "Bearer", "expires_in": self.seconds}


@cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


def pem(passphrase="", form=keys.PrivateFormat.PKCS8):
    locked = (
        keys.BestAvailableEncryption(passphrase.encode()) if passphrase else keys.NoEncryption()
    )
    return private_key().private_bytes(keys.Encoding.PEM, form, locked).decode()


def is_signed_for(subject, token):
    public = private_key().public_key()
    der = public.public_bytes(keys.Encoding.DER, keys.PublicFormat.SubjectPublicKeyInfo)
    issuer = f"{subject}.SHA256:{base64.b64encode(hashlib.sha256(der).digest()).decode()}"
    required = {"require": ["iat", "exp", "sub"]}
    try:
        claims = jwt.decode(token, public, ["RS256"], required, issuer=issuer)
    except jwt.InvalidTokenError:
        return False
    return claims["sub"] == subject and claims["exp"] - claims["iat"] <= 3600
