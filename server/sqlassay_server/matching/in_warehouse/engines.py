"""The little SQL that differs between engines. Each piece is in its engine's dialect, about `x`.

An engine is listed only if its spelling of every value is known. On any other, a result that
is too large stays so.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sqlassay_server.model.table import Kind


@dataclass(frozen=True, slots=True)
class Engine:
    dialect: str
    # The value as text that is compared byte by byte, whatever its column's collation.
    text: str
    # A quick integer for a text. It only proposes pairings, so it may be weak.
    column_hash: str
    # What stands for a row's text: no two rows may share one by more than chance in 64 bits.
    row_hash: str
    # Whether that is a signed 64-bit integer.
    has_hash: bool = True
    hex: str = "HEX(x)"
    length: str = "LENGTH(x)"
    # Whether text `x` has the pattern `pattern`, where the engine has instants at all.
    matches: str = ""
    # A decimal, and a double as its shortest decimal. Empty where `text` gives that.
    decimal: str = ""
    double: str = ""
    # Whether that is always the shortest. If not, values on which it could matter are unsure.
    spells_shortest: bool = True
    # By kind, or "double": a value that its column's first rows did not foretell.
    unsure: Mapping[str, str] = field(default_factory=dict)
    # Ends a subquery, so that the planner does not copy its expressions to each place of use.
    fence: str = ""


_DUCKDB = Engine(
    "duckdb",
    text="DECODE(ENCODE(CAST(x AS TEXT)))",
    column_hash="HASH(x)",
    # HASH lets a difference at the end of one 8-byte word cancel one at the end of the next.
    row_hash="CAST(MD5_NUMBER_LOWER(x) >> 1 AS BIGINT)",
    matches="REGEXP_MATCHES(x, pattern)",
)
_POSTGRES = Engine(
    "postgres",
    text='CAST(x AS TEXT) COLLATE "C"',
    column_hash="HASHTEXTEXTENDED(x, 0)",
    row_hash="HASHTEXTEXTENDED(x, 0)",
    hex="ENCODE(x, 'hex')",
    matches="x ~ pattern",
    # By way of NUMERIC, for the sake of money.
    decimal="CAST(CAST(x AS NUMERIC) AS TEXT)",
    # inet, numrange and nummultirange are respelled when fetched. COALESCE sees through a domain.
    unsure={Kind.TEXT: "CAST(PG_TYPEOF(COALESCE(x, NULL)) AS BIGINT) IN (869, 3906, 4532)"},
    fence="OFFSET 0",
)
_SQLITE = Engine(
    "sqlite",
    text="CAST(x AS TEXT) COLLATE BINARY",
    # SQLite has no hash function.
    column_hash="""LENGTH(x) + 61 * UNICODE(x) + 7919 * UNICODE(SUBSTR(x, -1))
        + 104729 * UNICODE(SUBSTR(x, -2)) + 613 * (CAST(x AS INTEGER) % 1000003)""",
    row_hash="HEX(x)",
    has_hash=False,
    length="LENGTH(CAST(x AS BLOB))",
    double="""CASE WHEN x IS NULL THEN NULL WHEN CAST(CAST(x AS TEXT) AS REAL) = x
        THEN CAST(x AS TEXT) ELSE PRINTF('%!.17g', x) END""",
    spells_shortest=False,
    # Each value has its own type, and one of another type changes the kind of its whole column.
    unsure={
        Kind.NUMBER: "TYPEOF(x) NOT IN ('null', 'integer')",
        "double": "TYPEOF(x) NOT IN ('null', 'integer', 'real')",
        Kind.TEXT: "TYPEOF(x) NOT IN ('null', 'integer', 'text')",
        Kind.BYTES: "TYPEOF(x) NOT IN ('null', 'blob')",
    },
    fence="LIMIT -1 OFFSET 0",
)
_SPARK = Engine(
    "spark",
    text="CAST(CAST(CAST(x AS STRING) AS BINARY) AS STRING)",
    column_hash="XXHASH64(x)",
    # RAND adds nothing, but keeps Spark from pushing a filter down through the layers of keys,
    # which would copy each layer's expressions into the next many times over.
    row_hash="XXHASH64(x) + CAST(RAND(0) * 0 AS BIGINT)",
    matches="x RLIKE pattern",
    # Java before 19 now and then gives a digit too many.
    spells_shortest=False,
)
_DATABRICKS = replace(_SPARK, dialect="databricks")

ENGINES = {engine.dialect: engine for engine in (_DUCKDB, _POSTGRES, _SQLITE, _SPARK, _DATABRICKS)}
