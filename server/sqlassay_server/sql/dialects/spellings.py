"""What other tools call a dialect."""

_OTHER_NAMES = {
    "postgres": ("postgresql", "pg", "alloydb"),
    "mysql": ("mariadb",),
    "sqlite": ("sqlite3",),
    "bigquery": ("googlesql",),
    "tsql": ("sqlserver", "mssql"),
    "spark": ("sparksql",),
    "databricks": ("databrickssql",),
}


def names_of(dialect: str) -> tuple[str, ...]:
    """Its own first. All are in lower case and without punctuation."""
    return dialect, *_OTHER_NAMES.get(dialect, ())
