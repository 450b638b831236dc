"""Seeded pairs of queries whose results are equal, or nearly so, in many types and spellings."""

import random
from decimal import Decimal

from sqlassay_server.model.policy import Policy
from tests.in_warehouse.both_ways import Pair

_TYPES = {
    "sqlite": {"double": "REAL", "float": "REAL", "decimal": "REAL", "text": "TEXT"},
    "duckdb": {"double": "DOUBLE", "float": "REAL", "decimal": "DECIMAL(38, 18)", "text": "TEXT"},
    "postgres": {"double": "FLOAT8", "float": "REAL", "decimal": "NUMERIC", "text": "TEXT"},
    "spark": {"double": "DOUBLE", "float": "FLOAT", "decimal": "DECIMAL(38, 18)", "text": "STRING"},
    "trino": {"double": "DOUBLE", "float": "REAL", "decimal": "DECIMAL(38, 18)", "text": "VARCHAR"},
}
_WORDS = ["Ana", "ana", "Ana ", "", "-", "1:a", "Björn", "01", "1.", "1.0.0", "1e3", "nan.", "text"]
_INSTANTS = [
    "2024-01-10", "2024-01-01", "2024-10-01", "2000-01-20 00:00:00", "2024-01-10 10:00:00",
    "2024-01-10 01:00:00", "2024-01-10T10:00:00.100", "2024-01-10 10:00:00.01Z",
]  # fmt: skip
_TAILS = ["", "5", "49", "4999999", "49999999", "499999995", "4999999949", "50000000001", "9996"]


def number(rng):
    """Often at or near a half, and of any size."""
    digits = rng.choice(["1234", "9999", "1000", str(rng.randrange(1, 10**4))]) + rng.choice(_TAILS)
    value = Decimal(digits).scaleb(rng.choice([-8, -3, 0, 1, 2, 4, 5, 9, 14]) - len(digits) + 1)
    return rng.choice([value, value, value, -value, Decimal(0)])


def _nudged(rng, value):
    if not isinstance(value, Decimal):
        return rng.choice(_INSTANTS if value in _INSTANTS else _WORDS)
    return value * (
        1 + rng.choice([1, -1]) * Decimal(rng.choice(["1e-15", "1e-12", "1e-5", "1e-3"]))
    )


def _literal(value, form, dialect):
    name = _TYPES[dialect].get(form, form)
    if dialect == "sqlite" and form in ("DATE", "TIMESTAMP"):
        name = "TEXT"
    if value is None:
        return f"CAST(NULL AS {name})"
    if dialect == "trino" and form in ("DATE", "TIMESTAMP"):
        value = value[:10] if form == "DATE" else value.replace("T", " ").removesuffix("Z")
    if form == "BIGINT":
        value = int(value)
    return f"CAST('{f'{value:f}' if isinstance(value, Decimal) else value}' AS {name})"


def _query(rows, forms, dialect):
    cells = (zip(row, forms, strict=True) for row in rows)
    values = ", ".join(f"({', '.join(_literal(*c, dialect) for c in row)})" for row in cells)
    return f"VALUES {values}"


def random_pair(seed, dialect):
    rng = random.Random(seed)
    families = {
        "number": (number, ["double", "double", "decimal", "decimal", "float", "BIGINT", "text"]),
        "word": (lambda rng: rng.choice(_WORDS), ["text"]),
        "instant": (lambda rng: rng.choice(_INSTANTS), ["TIMESTAMP", "TIMESTAMP", "DATE", "text"]),
    }
    columns = [
        families[name] for name in rng.choices(list(families), [4, 1, 1], k=rng.randint(1, 3))
    ]
    rows = [
        [make(rng) if rng.random() > 0.1 else None for make, _ in columns]
        for _ in range(rng.randint(2, 4))
    ]
    forms = [rng.choice(choices) for _, choices in columns]
    other_forms = [
        rng.choice([form, rng.choice(choices)])
        for form, (_, choices) in zip(forms, columns, strict=True)
    ]
    others = [list(row) for row in rng.sample(rows, len(rows))]
    row, place = rng.choice(others), rng.randrange(len(columns))
    change = rng.choice(["none", "nudge", "nudge", "nudge", "repeat", "swap", "extra column"])
    if change == "nudge" and row[place] is not None:
        row[place] = _nudged(rng, row[place])
    elif change == "repeat":
        others.append(list(row))
    elif change == "swap":
        others[0][place], others[1][place] = others[1][place], others[0][place]
    elif change == "extra column":
        other_forms.append(other_forms[place])
        others = [[*row, rng.choice(others)[place]] for row in others]
    order = rng.sample(range(len(other_forms)), len(other_forms))
    others = [[row[index] for index in order] for row in others]
    policy = Policy(
        significant_digits=rng.choice([4, 4, 4, 1, 3, 11, 12]),
        extra_columns=rng.choice(["allow"] * 5 + ["forbid"]),
        duplicates=rng.choice(["count", "count", "ignore"]),
        strict=rng.random() < 0.3,
        decimals=rng.choice([None] * 8 + [0, 2, 3, 11]),
    )
    generated = _query(others, [other_forms[index] for index in order], dialect)
    return Pair(f"seed {seed}", [_query(rows, forms, dialect)], generated, policy)
