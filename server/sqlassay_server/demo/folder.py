"""Puts the demo's files in a folder."""

import csv
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlassay_server.demo.history import generate_tables

PRODUCT_FILE = "product.yaml"
CASES_FILE = "cases.csv"
_SHIPPED = files("sqlassay_server.demo") / "files"
_DATABASE = "shop.duckdb"


def write_demo(folder: Path) -> None:
    """Writes the database and three text files, replacing any earlier or edited copies."""
    # The product file comes last, so that whoever finds it also finds what it names.
    text_files = ("sample_answers.csv", CASES_FILE, PRODUCT_FILE)
    folder.mkdir(parents=True, exist_ok=True)
    # Inside the folder, because a rename is atomic only within one file system.
    with TemporaryDirectory(prefix=".writing-", dir=folder) as temporary:
        staging = Path(temporary)
        _create_database(staging / _DATABASE)
        for name in text_files:
            (staging / name).write_bytes((_SHIPPED / name).read_bytes())
        # DuckDB would replay the log of someone's unfinished edit onto the new database.
        (folder / f"{_DATABASE}.wal").unlink(missing_ok=True)
        for name in (_DATABASE, *text_files):
            (staging / name).replace(folder / name)


def _create_database(path: Path) -> None:
    # Here, so that a backend which never writes the demo does not pay for the import.
    import duckdb

    with TemporaryDirectory() as scratch, duckdb.connect(path) as connection:
        connection.begin()
        connection.execute((_SHIPPED / "schema.sql").read_text("utf-8"))
        for table, rows in generate_tables().items():
            # COPY takes milliseconds where an INSERT for each row takes seconds.
            rows_file = Path(scratch, f"{table}.csv")
            with rows_file.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows(rows)
            connection.execute(
                f"COPY {table} FROM ? (FORMAT csv, HEADER false, AUTO_DETECT false)",
                [str(rows_file)],
            )
        connection.commit()
