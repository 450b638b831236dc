"""The variables that a product's settings name. They are held in memory and never stored."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from types import MappingProxyType
from urllib.parse import unquote

from sqlassay_server.model.blanking import BLANK, Blanker
from sqlassay_server.model.errors import MissingVariable
from sqlassay_server.model.escapes import readings

VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)
_SECRET_PARAMETER = (
    r"[\w.-]{0,80}?(?:token|secret|password|pwd|passcode|passphrase|authorization(?:_header)?"
    r"|credentials|(?:api|access|private)[_-]?key(?:_pkcs8_value)?)=(?!(?:true|false)\b)"
    r"(?:(?:bearer|basic)(?: |%20))?"
)
# Spark and ODBC part their parameters with semicolons.
_SECRET_IN_URI = re.compile(
    rf"://[^/:@\s]*:([^/\s]+)@|[?&]{_SECRET_PARAMETER}([^&\s]+)|;{_SECRET_PARAMETER}([^;&\s]+)"
    r"|\b(?:password|pwd)=([^;&\s]+)",
    re.IGNORECASE,
)
_LOGIN_IN_URI = re.compile(r"://([^/:@\s]*:[^/\s]+)@")
# Blanking a word in SQL would change its verdict, so only what cannot be a name goes: SORT_KEY
# may well hold a column's.
_SHORTEST_SECRET_IN_SQL = 16
_LIKE_A_NAME = re.compile(r"[A-Za-z]+\d{0,4}([_. ][A-Za-z]*\d{0,4})*")


class Environment:
    def __init__(
        self, variables: Mapping[str, str], inherited: Iterable[str] | None = None
    ) -> None:
        self.variables = MappingProxyType(dict(variables))
        # What a command agent gets without naming it. By default, everything.
        names = variables if inherited is None else inherited
        self.inherited = {name: variables[name] for name in names if name in variables}
        self._secrets: frozenset[str] = frozenset()
        self._logins: frozenset[str] = frozenset()
        self._blankers: dict[tuple[frozenset[str], frozenset[str], bool], Blanker] = {}
        for name, value in variables.items():
            if _SECRET_NAME.search(name):
                self._remember(value)
            self._remember_those_in(value)

    def __repr__(self) -> str:
        return "Environment(...)"

    def value(self, name: str) -> str:
        if not self.variables.get(name):
            raise MissingVariable(
                f"The variable {name} is not set. Run `export {name}=...` and try again.",
                variable=name,
            )
        return self.variables[name]

    def secret(self, name: str) -> str:
        """A variable's value, which `redact` removes from now on whatever its name."""
        self._remember(self.value(name))
        return self.value(name)

    def hide(self, secret: str) -> None:
        """Has `redact` remove a secret that no variable holds, such as a token made from one."""
        self._remember(secret)

    def expand(self, text: str, *, secret: bool = False) -> str:
        lookup = self.secret if secret else self.value

        def filled(template: str) -> str:
            return VARIABLE.sub(lambda match: lookup(match[1]), template)

        expanded = filled(text)
        self._remember_those_in(expanded)
        # Once it is filled in, a password with a space or an `&` no longer shows where it ends.
        self._remember(*map(filled, _written_secrets_in(text)))
        self._logins |= {unquote(filled(login)) for login in _LOGIN_IN_URI.findall(text)}
        return expanded

    def redact(self, text: str) -> str:
        return self._blanker(self._secrets, in_part=True).blanked(text)

    def redact_sql(self, sql: str, public: str = "") -> str:
        """Spares all that a query may hold by right, as it may whatever stands in `public`."""
        unmistakable = frozenset(
            each
            for each in self._secrets
            if len(each) >= _SHORTEST_SECRET_IN_SQL
            and not _LIKE_A_NAME.fullmatch(each)
            and each.replace("'", "''") not in public
            and not any(each in reading for reading in _readings_of(public))
        )
        return self._blanker(unmistakable, in_part=False).blanked(sql)

    def _blanker(self, secrets: frozenset[str], *, in_part: bool) -> Blanker:
        key = secrets, self._logins, in_part
        if key not in self._blankers:
            self._blankers[key] = Blanker(secrets, self._logins, in_part=in_part)
        return self._blankers[key]

    def _remember(self, *secrets: str) -> None:
        # A secret that itself looks escaped loses that with a text's own escapes. Each reading
        # is a secret of its own, since a query may hold one of them by right.
        self._secrets |= {form for secret in secrets for form in readings(secret)}

    def _remember_those_in(self, uri: str) -> None:
        self._remember(*_secrets_in(uri))
        self._logins |= set(map(unquote, _LOGIN_IN_URI.findall(uri)))


@lru_cache(maxsize=1)
def _readings_of(public: str) -> tuple[str, ...]:
    """Remembered, since every cell of a shown table asks for the same."""
    return tuple(readings(public))


def _written_secrets_in(uri: str) -> Iterator[str]:
    return (match[match.lastindex or 0] for match in _SECRET_IN_URI.finditer(uri))


def _secrets_in(uri: str) -> Iterator[str]:
    """As written and as meant. One parameter may hold a whole URI, percent-encoded."""
    for secret in _written_secrets_in(uri):
        yield from (secret, unquote(secret))
    for nested in re.findall(r"[?&]uri=([^&]*%[^&]*)", uri):
        yield from _written_secrets_in(unquote(nested))


def has_written_password(uri: str) -> bool:
    """Or a token, a key or any other secret."""
    return not all(map(VARIABLE.fullmatch, _secrets_in(uri)))


def without_secrets_of(uri: str, message: str) -> str:
    """A secret too short to be told from a word goes only where the message quotes a URI."""
    secrets = set(_secrets_in(uri))

    def blanked(match: re.Match[str]) -> str:
        start, end = (place - match.start() for place in match.span(match.lastindex or 0))
        is_secret = match[0][start:end].startswith(tuple(secrets))
        return f"{match[0][:start]}{BLANK}{match[0][end:]}" if is_secret else match[0]

    return _SECRET_IN_URI.sub(blanked, Environment({"URI": uri}).redact(message))
