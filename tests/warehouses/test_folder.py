import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, InvalidSql
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse, resolve_uri
from tests.warehouses.results import rows


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "it's data"
    for year in (2023, 2024):
        (folder / "sales" / f"year={year}").mkdir(parents=True)
        pq.write_table(pa.table({"amount": [year - 2000]}), folder / f"sales/year={year}/0.parquet")
    (folder / "sales" / "_SUCCESS").touch()
    (folder / "orders.csv").write_text("id,customer\n1,Ana\n2,Björn\n")
    (folder / "Order Lines.TSV.GZ").write_bytes(gzip.compress(b"a\tb\n1\t2\n"))
    (folder / ".private.csv").write_text("secret\n1\n")
    (tmp_path / "outside.csv").write_text("secret\n1\n")
    return folder


def contents(folder):
    return {file: file.read_bytes() for file in folder.parent.rglob("*") if file.is_file()}


def test_each_file_and_subfolder_is_a_table(folder):
    with open_warehouse(resolve_uri(f"files:///{folder.name}", folder.parent)) as warehouse:
        names = [table.name for table in warehouse.schema().tables]
        assert names == ['"Order Lines"', "orders", "sales"]
        assert rows(warehouse, "SELECT year, amount FROM sales ORDER BY 1") == [
            (2023, 23),
            (2024, 24),
        ]
        assert rows(warehouse, 'FROM "Order Lines"') == [(1, 2)]
        assert rows(warehouse, "PIVOT sales ON year USING sum(amount)") == [(23, 24)]


def test_a_late_fraction_in_a_csv_file_is_not_rounded(folder):
    (folder / "late.csv").write_text("n\n" + "1\n" * 100_000 + "1.5\n")
    with open_warehouse(f"files:///{folder}") as warehouse:
        assert rows(warehouse, "SELECT max(n) FROM late") == [(1.5,)]


@pytest.mark.parametrize(
    ("content", "want"),
    [
        (b"a,b\n#1,x\n2,y\n3,z\n", [("#1", "x"), ("2", "y"), ("3", "z")]),
        (b"name\nSmith; Jo\nDoe; Al\n", [("Smith; Jo",), ("Doe; Al",)]),
        (b"a,b\n'x',1\n'y',2\n", [("'x'", 1), ("'y'", 2)]),
        (b'a,b\n1,"x\\"y"\n', [(1, 'x"y')]),
        (b'\xef\xbb\xbf\r\n"a, b, c";d\r\n1,5;2\r\n', [("1,5", 2)]),
        (b'"a\nb"|c\n1|2\n', [(1, 2)]),
        pytest.param(
            b"a,b\n" + b"1,x\n" * 50_000 + b'2,"y"\n', [(1, "x"), (2, "y")], id="a late quote"
        ),
    ],
)
def test_every_row_of_a_csv_file_is_read_as_written(tmp_path, content, want):
    (tmp_path / "t.csv").write_bytes(content)
    with open_warehouse(f"files:///{tmp_path}") as warehouse:
        assert list(dict.fromkeys(rows(warehouse, "FROM t"))) == want


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n1,2\n3,4,5\n6,7,8\n", "has a row with more or fewer fields"),
        (b"a,b,c\n1,2,3\n4,5\n6,7,8\n", "has a row with more or fewer fields"),
        ("name\nBjörn\n".encode("cp1252"), "is not UTF-8"),
        ("a,b\n1,2\n".encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_csv_file_that_cannot_be_read_whole_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(DatabaseUnreachable, match=f"t.csv {cause}"):
        open_warehouse(f"files:///{tmp_path}")


def test_csv_files_in_partitions(tmp_path):
    for code, amount in (("01234", 1), ("12345", 1.5)):
        (tmp_path / f"t/zip={code}").mkdir(parents=True)
        (tmp_path / f"t/zip={code}/0.csv").write_text(f"amount\n{amount}\n")
    (tmp_path / "t/zip=12345/empty.csv").touch()
    with open_warehouse(f"files:///{tmp_path}") as warehouse:
        assert rows(warehouse, "FROM t ORDER BY 1") == [(1, "01234"), (1.5, "12345")]


def test_csv_files_of_one_table_share_a_delimiter(tmp_path):
    (tmp_path / "t").mkdir()
    (tmp_path / "t/0.csv").write_text("a,b\n1,2\n")
    (tmp_path / "t/1.csv").write_text("a;b\n1;2\n")
    with pytest.raises(InvalidInput, match="differ in their delimiter"):
        open_warehouse(f"files:///{tmp_path}")


@pytest.mark.parametrize(
    "sql",
    [
        "FROM '{outside}'",
        "FROM '{folder}/../outside.csv'",
        "FROM '{folder}/.private.csv'",
        "FROM '{folder}/link.csv'",
        "FROM link",
        "FROM read_text('{outside}')",
        "FROM glob('{folder}/../*')",
        "COPY (SELECT 1) TO '{folder}/orders.csv' (USE_TMP_FILE false)",
        "WITH x AS (COPY (SELECT 1) TO '{folder}/orders.csv' (USE_TMP_FILE false)) SELECT 1",
        "WITH x AS (COPY (SELECT 1) TO '{folder}/new.csv') SELECT 1",
        "CREATE OR REPLACE VIEW orders AS SELECT 1",
    ],
)
def test_even_without_the_gate_nothing_else_is_read_and_nothing_is_written(folder, sql):
    (folder / "link.csv").symlink_to(folder.parent / "outside.csv")
    before = contents(folder)
    sql = sql.format(folder=str(folder).replace("'", "''"), outside=folder.parent / "outside.csv")
    with open_warehouse(f"files:///{folder}") as warehouse:
        assert "link.csv is left out" in warehouse.warnings()[0]
        with pytest.raises(InvalidSql):
            warehouse.execute(sql, Limits())
        with pytest.raises(InvalidSql):
            warehouse.execute(sql, Limits(), lambda: None)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("orders.csv", None),
        ("orders.csv", b"other\nx\n"),
        ("sales/year=2024/0.parquet", b"damaged, and long enough to have a footer"),
        ("sales/year=2024/0.parquet", b""),
    ],
)
def test_a_file_that_goes_bad_is_no_wrong_query(folder, name, content):
    with open_warehouse(f"files:///{folder}") as warehouse:
        (folder / name).unlink()
        if content is not None:
            (folder / name).write_bytes(content)
        with pytest.raises(DatabaseUnreachable, match="Repair the file"):
            rows(warehouse, "FROM orders, sales")


def test_a_file_that_was_damaged_all_along_is_no_wrong_query(folder):
    file = folder / "damaged.parquet"
    pq.write_table(pa.table({"n": range(1000)}), file)
    file.write_bytes(file.read_bytes()[:4] + b"\xff" * 100 + file.read_bytes()[104:])
    with open_warehouse(f"files:///{folder}") as warehouse, pytest.raises(DatabaseUnreachable):
        rows(warehouse, "FROM damaged")


def test_a_wrong_query_that_quotes_a_file_error_is_still_wrong(folder):
    with open_warehouse(f"files:///{folder}") as warehouse, pytest.raises(InvalidSql):
        rows(warehouse, "SELECT CAST('IO Error' AS INTEGER)")


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("ORDERS.parquet", "two tables named"),
        ("a[1].csv", "Rename it"),
        ("sales/more.csv", "both Parquet and CSV"),
        ("sales/_delta_log/0.json", "Delta or Iceberg"),
    ],
)
def test_a_folder_that_could_be_misread_is_refused(folder, name, remedy):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).touch()
    with pytest.raises(InvalidInput, match=remedy):
        open_warehouse(f"files:///{folder}")


def test_an_empty_or_missing_folder(tmp_path):
    with pytest.raises(InvalidInput, match="holds no Parquet or CSV file"):
        open_warehouse(f"files:///{tmp_path}")
    with pytest.raises(InvalidInput, match="There is no folder at"):
        open_warehouse(f"files:///{tmp_path}/absent")
