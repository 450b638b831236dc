"""Writes a query history as a busy warehouse has one, over the demo's database.

python -m tests.benchmarks.history_files PATH ROWS FORMAT
"""

import csv
import hashlib
import json
import random
import sys
from datetime import datetime, timedelta
from itertools import accumulate, islice
from pathlib import Path

FORMATS = ("csv", "jsonl", "parquet", "log")
_REPEATED_SHAPES = 2000
# Of all rows. The rest are queries of a repeated shape.
_ONE_OFF, _WRITE, _LOOK_UP, _FAILURE = 0.05, 0.12, 0.06, 0.03

# In these, {o} and its like are a table's alias, and {day} and its like a literal.
_JOINS = {
    "o": "orders {o}",
    "c": "JOIN customers {c} ON {c}.customer_id = {o}.customer_id",
    "r": "LEFT JOIN refunds {r} ON {r}.order_id = {o}.order_id",
    "i": "JOIN order_items {i} ON {i}.order_id = {o}.order_id",
    "p": "JOIN products {p} ON {p}.product_id = {i}.product_id",
    "k": "JOIN categories {k} ON {k}.category_id = {p}.category_id",
}
_GROUPS = [
    *("{o}.status", "{o}.channel", "{o}.coupon_code", "date_trunc('month', {o}.ordered_on)"),
    *("extract(year FROM {o}.ordered_on)", "{c}.segment", "{c}.country", "{c}.lead_source"),
    *("{c}.name", "{p}.name", "{k}.name", "{r}.reason"),
]
_MEASURES = [
    *("count(*)", "count(DISTINCT {o}.customer_id)", "count(DISTINCT {o}.order_id)"),
    *("sum({o}.shipping_fee)", "avg({o}.shipping_fee)", "max({o}.ordered_on)"),
    *("min({o}.ordered_on)", "avg({o}.shipped_on - {o}.ordered_on)", "sum({r}.amount)"),
    *("sum({i}.quantity)", "sum({i}.quantity * {i}.unit_price)", "avg({i}.unit_price)"),
    "sum({i}.quantity * ({i}.unit_price - {p}.unit_cost))",
]
_FILTERS = [
    *("{o}.status = '{status}'", "{o}.status <> '{status}'", "{o}.channel = '{channel}'"),
    *("{o}.ordered_on >= DATE '{day}'", "{o}.ordered_on BETWEEN '{day}' AND '2025-12-31'"),
    *("{o}.coupon_code IS NULL", "{o}.shipped_on IS NOT NULL", "{o}.shipping_fee < {n}"),
    *("{o}.customer_id IN ({ids})", "{o}.order_id > {id}", "{c}.segment = '{segment}'"),
    *("{c}.signed_up_on < '{day}'", "{i}.quantity <= {n}", "{p}.list_price > {n}"),
    *("{p}.discontinued_on IS NULL", "{r}.order_id IS NULL"),
]
_ALIASES = [
    {key: key for key in _JOINS},
    {key: f"t{at}" for at, key in enumerate(_JOINS)},
    dict(zip(_JOINS, ("ord", "cust", "rf", "item", "prod", "cat"), strict=True)),
]
_WRITES = [
    ("INSERT", "INSERT INTO refunds VALUES ({id}, '{day}', 'damaged', {n})"),
    ("UPDATE", "UPDATE orders SET status = '{status}' WHERE order_id = {id}"),
    ("DELETE", "DELETE FROM order_items WHERE order_id IN ({ids})"),
    ("CREATE_TABLE_AS_SELECT", "CREATE TABLE tmp_{id} AS SELECT * FROM orders"),
    ("COMMIT", "COMMIT"),
]
_LOOK_UPS = [
    ("SHOW", "SHOW TABLES"),
    ("DESCRIBE", "DESCRIBE orders"),
    ("SELECT", "SELECT column_name FROM information_schema.columns WHERE table_name = 'orders'"),
    ("SELECT", "SELECT 1"),
    ("SELECT", "SELECT current_date"),
]


def write_history(path, rows, file_format):
    """The same `rows` queries in each of FORMATS, of which `log` is PostgreSQL's."""
    writers = (_write_csv, _write_jsonl, _write_parquet, _write_log)
    dict(zip(FORMATS, writers, strict=True))[file_format](Path(path), _history(rows))


def _shape(dice):
    groups = dice.sample(_GROUPS, dice.choice((0, 1, 1, 1, 2)))
    measures = dice.sample(_MEASURES, dice.choice((1, 1, 2, 3)))
    filters = dice.sample(_FILTERS, dice.choice((0, 1, 2, 2, 3)))
    used = "{o}" + "".join(groups + measures + filters)
    used += "{p}" * ("{k}" in used)
    used += "{i}" * ("{p}" in used)
    listed = [*groups, *(f"{each} AS {{label}}_{at}" for at, each in enumerate(measures))]
    lines = [f"SELECT {', '.join(listed)}"]
    lines += ["FROM " * (key == "o") + join for key, join in _JOINS.items() if f"{{{key}}}" in used]
    lines += [f"{'AND' if at else 'WHERE'} {each}" for at, each in enumerate(filters)]
    if groups:
        lines.append(f"GROUP BY {', '.join(groups)}")
        if dice.random() < 0.4:
            lines.append(f"ORDER BY {len(groups) + 1} DESC, 1 LIMIT {{n}}")
    return "\n".join(lines)


def _spelt(shape, dice):
    sql = shape.format(
        **dice.choice(_ALIASES),
        label=dice.choice(("value", "value", "total", "m")),
        status=dice.choice(("open", "shipped", "cancelled", "refunded")),
        channel=dice.choice(("web", "app", "phone")),
        segment=dice.choice(("cafe", "hotel", "office", "restaurant")),
        day=f"{dice.randint(2024, 2025)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}",
        n=dice.randint(3, 40),
        id=dice.randint(1, 2000),
        ids=", ".join(str(dice.randint(1, 200)) for _ in range(dice.randint(1, 5))),
    )
    layout = dice.random()
    if layout < 0.4:
        return sql.replace("\n", " ")
    if layout < 0.55:
        return sql.lower() + ";"
    if layout < 0.65:
        return f'/* {{"dashboard": {dice.randint(1, 99999)}}} */\n{sql}'
    return sql.replace("\nAND", "\n  AND")


def _history(rows):
    dice = random.Random(17)
    shapes = [_shape(dice) for _ in range(_REPEATED_SHAPES)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(shapes) + 1)))
    for number in range(rows):
        kind, error, roll = "SELECT", None, dice.random()
        if (roll := roll - _ONE_OFF) < 0:
            shape = _shape(dice)
        elif (roll := roll - _WRITE) < 0:
            kind, shape = dice.choice(_WRITES)
        elif (roll := roll - _LOOK_UP) < 0:
            kind, shape = dice.choice(_LOOK_UPS)
        else:
            (shape,) = dice.choices(shapes, cum_weights=zipf)
            if roll < _FAILURE:
                kind, error = "UNKNOWN", "SQL compilation error:\nObject 'ORDER_S' does not exist."
                shape = shape.replace("FROM orders", "FROM order_s")
        sql, took = _spelt(shape, dice), int(dice.expovariate(1 / 900))
        start = datetime(2025, 6, 1) + timedelta(milliseconds=number * 2500)
        yield {
            "QUERY_ID": f"01bc{number:04x}-0000-7f3a-0000-{dice.getrandbits(48):012x}",
            "QUERY_TEXT": sql,
            "DATABASE_NAME": "SHOP",
            "SCHEMA_NAME": "PUBLIC",
            "QUERY_TYPE": kind,
            "SESSION_ID": 41_000_000_000 + number // 500 * 20 + dice.randrange(20),
            "USER_NAME": f"ANALYST_{dice.randrange(40)}",
            "ROLE_NAME": "REPORTING",
            "WAREHOUSE_NAME": "BI_WH",
            "WAREHOUSE_SIZE": "X-Small",
            "QUERY_TAG": "",
            "EXECUTION_STATUS": "FAIL" if error else "SUCCESS",
            "ERROR_CODE": error and "002003",
            "ERROR_MESSAGE": error,
            "START_TIME": start,
            "END_TIME": start + timedelta(milliseconds=took),
            "TOTAL_ELAPSED_TIME": took,
            "BYTES_SCANNED": dice.getrandbits(24),
            "ROWS_PRODUCED": dice.getrandbits(8),
            "COMPILATION_TIME": took // 4,
            "EXECUTION_TIME": took - took // 4,
            "CREDITS_USED_CLOUD_SERVICES": took / 10_000_000,
            "QUERY_HASH": hashlib.md5(sql.encode()).hexdigest(),
            "QUERY_PARAMETERIZED_HASH": hashlib.md5(shape.encode()).hexdigest(),
        }


def _write_csv(path, history):
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, lineterminator="\n")
        for number, row in enumerate(history):
            writer.writerows([row.values()] if number else [row, row.values()])


def _write_jsonl(path, history):
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(row, default=str) + "\n" for row in history)


def _write_parquet(path, history):
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    first = next(_history(1)) | {"ERROR_CODE": "", "ERROR_MESSAGE": ""}
    schema = pa.Table.from_pylist([first]).schema
    with ParquetWriter(path, schema) as writer:
        while group := list(islice(history, 50_000)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _write_log(path, history):
    """As under `log_statement = all`, with Debian's prefix."""
    with path.open("w", encoding="utf-8") as out:
        for row in history:
            moment = row["START_TIME"].isoformat(" ", "milliseconds")
            prefix = f"{moment} UTC [{row['SESSION_ID'] % 100_000}] {row['USER_NAME'].lower()}@shop"
            sql = row["QUERY_TEXT"].replace("\n", "\n\t")
            out.write(f"{prefix} LOG:  statement: {sql}\n")
            if row["ERROR_CODE"]:
                out.write(f'{prefix} ERROR:  relation "order_s" does not exist\n')
                out.write(f"{prefix} STATEMENT:  {sql}\n")


if __name__ == "__main__":
    write_history(sys.argv[1], int(sys.argv[2]), sys.argv[3])
