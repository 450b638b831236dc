import pytest

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql import check_fully_understood, single_query

REFUSED = {
    "SELECT * FROM csv.`/data/orders.csv`": "names a file",
    "SELECT * FROM `CSV` /* c */ . orders": "names a file",
    "SELECT (SELECT count(*) FROM parquet.orders)": "names a file",
    "SELECT * FROM t JOIN other.`s3://bucket/orders` USING (id)": "names a file",
    "WITH f AS (FROM `org.apache.spark.sql.json`.orders SELECT *) SELECT * FROM f": "names a file",
    "SELECT 1 WHERE 1 IN (TABLE csv.orders)": "names a file|all of it is understood",
    "SELECT reflect('java.lang.Math', 'abs', -1)": "Java",
    "SELECT `Java_Method` /* c */ ('java.lang.Math', 'abs', -1)": "Java",
    "SELECT system.builtin.try_reflect('java.lang.Math', 'abs', -1)": "Java",
    "SELECT r'\\', reflect('java.lang.Math', 'abs', -1) -- '": "Java",
    "SELECT TRANSFORM(id) USING 'cat' AS copy FROM orders": "runs a program",
    "FROM orders MAP id USING 'cat'": "runs a program",
    "SELECT * FROM IDENTIFIER('orders')": "cannot be checked",
    "SELECT * FROM read_files('orders')": "reaches files",
    "SELECT secret('scope', 'key')": "secrets",
    "SELECT '${spark.app.name}'": "variables",
}
ALLOWED = [
    "SELECT transform(ids, id -> id + 1) FROM orders JOIN shop.lines USING (id)",
    "SELECT text.body, json.`a/b` FROM notes AS text",
    "SELECT 'reflect(x) FROM csv.`/x`', identifier, secret FROM `my-shop`.`order lines`",
    "SELECT * FROM main.text.notes -- csv.`/x`",
    "SELECT DATE '2024-01-05' + INTERVAL '1' DAY, 'it\\'s' 'so', X'00'",
]


@pytest.mark.parametrize("dialect", ["spark", "databricks"])
def test_what_reaches_beyond_the_tables_is_refused(dialect):
    for sql, why in REFUSED.items():
        with pytest.raises(InvalidSql, match=why):
            check_fully_understood(sql, dialect)


@pytest.mark.parametrize("sql", ALLOWED)
def test_what_only_looks_like_it_runs(sql):
    assert check_fully_understood(sql, "spark") is None


def test_another_driver_for_spark_may_read_files():
    sql = "SELECT reflect('java.lang.Math', 'abs', -1) FROM csv.`/data/orders.csv`"
    assert check_fully_understood(single_query(sql, "spark"), "spark", hive_rules=False) is None
