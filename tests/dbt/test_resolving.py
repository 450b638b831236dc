"""What ref() and source() stand for, on a build of dbt-duckdb and on other databases."""

import json
import os
import pickle
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay_server.dbt.jinja_tags import split_around_tags
from sqlassay_server.dbt.manifest_file import manifest_at
from sqlassay_server.dbt.relations import Relations
from sqlassay_server.dbt.resolving import resolve
from sqlassay_server.formats.case_sql import bare_sql
from sqlassay_server.formats.tools.defog import expand_braces
from sqlassay_server.model.errors import InvalidSql, WrongState
from sqlassay_server.model.schema import Schema, SchemaTable
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse

EXAMPLES = YAML(typ="safe").load(Path(__file__).with_name("resolving.yaml"))


def value_of(sql, warehouse, relations):
    return warehouse.query(resolve(relations, sql), Limits()).data.column(0)[0].as_py()


def manifest_of(folder, **entries):
    """Each is a relation's name or a node's keys, by an id with __ for its dots."""
    sections = {"nodes": {}, "sources": {}}
    for key, entry in entries.items():
        node = {"relation_name": entry} if isinstance(entry, str) else entry
        sections["sources" if key.startswith("source") else "nodes"][key.replace("__", ".")] = node
    (folder / "manifest.json").write_text(
        json.dumps({"metadata": {"project_name": "p"}} | sections)
    )
    return manifest_at(".", str(folder))


@pytest.fixture(scope="module")
def bakery(project):
    with closing(open_warehouse(f"duckdb:///{project}/bakery.duckdb", "")) as warehouse:
        yield warehouse, Relations(manifest_at(".", str(project)), warehouse.schema())


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["sql"][:60])
def test_example(example, bakery):
    sql = example["sql"]
    if "refused" in example:
        with pytest.raises(InvalidSql) as caught:
            resolve(bakery[1], sql)
        assert example["refused"] in str(caught.value)
    else:
        assert value_of(sql, *bakery) == example["gives"]
        assert "as" not in example or resolve(bakery[1], sql) == example["as"]


def test_a_worker_can_be_sent_the_relations(bakery):
    sent = pickle.loads(pickle.dumps(bakery[1]))
    assert resolve(sent, "from {{ ref('orders') }}") == "from orders"


def test_a_copy_of_the_file_has_another_catalog(project, tmp_path):
    shutil.copy(project / "bakery.duckdb", tmp_path / "raw.duckdb")
    with closing(open_warehouse(f"duckdb:///{tmp_path}/raw.duckdb", "")) as warehouse:
        relations = Relations(manifest_at(".", str(project)), warehouse.schema())
        calls = ["ref('orders')", "ref('large_orders')", "source('till', 'sales')"]
        counts = [
            value_of(f"select count(*) from {{{{{x}}}}}", warehouse, relations) for x in calls
        ]
    assert counts == [4, 2, 5]


def test_a_manifest_of_postgresql_fits_each_engine(engine, make_database, tmp_path):
    uri = make_database(engine, "CREATE TABLE orders (id INT); INSERT INTO orders VALUES (7);")
    manifest = manifest_of(
        tmp_path,
        model__p__orders={"relation_name": '"dw"."public"."orders"', "description": "Sold."},
        model__p__unbuilt='"dw"."marts"."orders"',
        source__p__far__orders='"lake"."public"."orders"',
    )
    with closing(open_warehouse(uri, "")) as warehouse:
        relations = Relations(manifest, warehouse.schema())
        sql = "with orders as (select * from {{ ref('orders') }}) select id from orders"
        assert value_of(sql, warehouse, relations) == 7
    assert [table.comment for table in relations.described().tables] == ["Sold."]
    # A namesake in another schema or database is not taken for the table.
    assert resolve(relations, "{{ ref('unbuilt') }}") == '"marts"."orders"'
    assert resolve(relations, "{{ source('far', 'orders') }}") == '"lake"."public"."orders"'


@pytest.mark.parametrize(
    ("catalog", "tables", "names"),
    [
        ("copy", "main.orders main.users main.skus", 'orders users skus "raw"."visits"'),
        ("", "main.orders main.visits", 'orders "staging"."users" "raw"."skus" "raw"."visits"'),
        # These may be what the models are built from.
        ("copy", "main.orders main.skus", '"marts"."orders" "staging"."users" "raw"."skus"'),
        ("copy", "main.orders main.users raw.skus", '"marts"."orders" "staging"."users" skus'),
        ("marts", "main.orders", 'marts."marts"."orders"'),
    ],
)
def test_a_name_alone_counts_only_in_a_flat_copy(catalog, tables, names, tmp_path):
    manifest = manifest_of(
        tmp_path,
        model__p__orders='"dw"."marts"."orders"',
        model__p__users='"dw"."staging"."users"',
        source__p__raw__skus='"dw"."raw"."skus"',
        source__p__raw__visits='"dw"."raw"."visits"',
        seed__p__visits='"dw"."seeds"."visits"',
    )
    paths = [(catalog, *each.split(".")) for each in tables.split()]
    schema = Schema("duckdb", tuple(SchemaTable(path[2], (), "", path) for path in paths))
    calls = ["ref('orders')", "ref('users')", "source('raw', 'skus')", "source('raw', 'visits')"]
    sql = " ".join(f"{{{{ {call} }}}}" for call in calls[: len(names.split())])
    assert resolve(Relations(manifest, schema), sql) == names


def test_a_manifest_may_hold_nulls_and_long_numbers(bakery, tmp_path, monkeypatch):
    manifest_of(
        tmp_path,
        model__p__a={"relation_name": "x.a", "columns": None, "config": None, "meta": 10**20},
        model__p__b__v1={"schema": "x", "alias": "b_v1", "version": 1.5, "latest_version": 1.5},
        model__p__orders={"relation_name": None},
    )
    monkeypatch.setenv("HOME", str(tmp_path))
    relations = Relations(manifest_at("~/manifest.json", "/"), bakery[0].schema())
    assert resolve(relations, "{{ ref('a') }}, {{ ref('b', v=1.5) }}") == "x.a, x.b_v1"
    with pytest.raises(InvalidSql, match="is ephemeral"):
        resolve(relations, "from {{ ref('orders') }}")


def test_a_schema_on_the_search_path_needs_no_qualifier(make_database, tmp_path):
    script = "CREATE SCHEMA marts; CREATE TABLE marts.orders (a INT); CREATE TABLE orders (b INT);"
    uri = make_database("postgresql", script)
    manifest = manifest_of(
        tmp_path, model__p__new="dw.MARTS.ORDERS", seed__p__old="dw.public.orders"
    )
    uri += f"{'&' if '?' in uri else '?'}options=-csearch_path%3Dmarts"
    with closing(open_warehouse(uri, "")) as warehouse:
        relations = Relations(manifest, warehouse.schema())
    assert resolve(relations, "{{ ref('new') }}, {{ ref('old') }}") == "orders, public.orders"


def test_the_projects_own_model_comes_before_a_packages(bakery, tmp_path):
    manifest = manifest_of(
        tmp_path,
        **{
            f"model__{package}__{name}": f"{package}.{name}"
            for package, name in ("qa", "pa", "qb", "rb")
        },
        model__p__parsed={"config": {"materialized": "ephemeral"}},
    )
    relations = Relations(manifest, bakery[0].schema())
    assert resolve(relations, "{{ ref('a') }}, {{ ref('q', 'a') }}") == "p.a, q.a"
    with pytest.raises(InvalidSql, match=r"q, r each have `b`. Name one, as in ref\('q', 'b'\)"):
        resolve(relations, "{{ ref('b') }}")
    with pytest.raises(InvalidSql, match=r"is ephemeral.*Run `dbt compile`"):
        resolve(relations, "from {{ ref('parsed') }}")


def test_descriptions_and_comments_are_each_said_once(bakery, make_database, tmp_path):
    tables = {table.name: table for table in bakery[1].described().tables}
    said = " ".join(tables["orders"].comment.split())
    assert said == "One row for each order. Test sales are left out."
    assert {x.name: x.comment for x in tables["orders"].columns if x.comment} == {
        "amount": "In euros, with tax."
    }
    uri = make_database("duckdb", "CREATE TABLE t (a INT); COMMENT ON TABLE t IS 'Nightly.'")
    manifest = manifest_of(tmp_path, model__p__t={"relation_name": "main.t", "description": "Sold"})
    with closing(open_warehouse(uri, "")) as warehouse:
        (table,) = Relations(manifest, warehouse.schema()).described().tables
    assert table.comment == "Sold. Nightly."


def test_queries_are_split_around_tags():
    text = "{# one; it's #} from {{ ref('a') }}; select ';' {# two; #} from {{ref('b')}};"
    assert split_around_tags(text, "duckdb") == [
        "from {{ ref('a') }}",
        "select ';' {# two; #} from {{ref('b')}}",
    ]


@pytest.mark.parametrize(
    ("before", "sql", "after"),
    [
        ("{# Was:\n\nselect 1 from orders;\n\nThat was wrong. #}\n", "select 2 from orders", ""),
        ("{# Was:\nselect 1 from orders\n\n#}\n", "select 2 from {{ ref('orders') }}", ""),
        ("{{ config(alias='x') }}\n\n", "select 2 from orders", "\n{#\n\nselect 1\n#}"),
        ("", "select 2 from orders\n{#\n\nThis leaves out the test sales.\n\n#}\nwhere id > 1", ""),
    ],
)
def test_an_import_reads_comments_as_an_edit_does(before, sql, after):
    text = before + sql + after
    assert [bare_sql(text)] == split_around_tags(text, "duckdb") == [sql]


def test_a_ref_is_none_of_defogs_choices():
    sql = "with o as (from {{ ref('orders') }}) select %s from o"
    assert expand_braces(sql % "{a, b}") == [sql % each for each in ("a", "b", "a, b")]


def test_a_manifest_is_read_again_only_once_it_has_changed(copy):
    ways = ("target/manifest.json", "target", ".", "dbt_project.yml")
    first, *others = (manifest_at(way, str(copy)) for way in ways)
    assert all(other is first for other in others)
    file = copy / ways[0]
    file.write_text(file.read_text().replace("In euros", "In pounds"), encoding="utf-8-sig")
    nodes = manifest_at(".", str(copy)).nodes
    assert "In pounds, with tax." in (text for node in nodes for text in node.columns.values())


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "There is no dbt manifest"),
        ("pipe", "There is no dbt manifest"),
        (b"", "is damaged"),
        (b"\xff\xfe", "is damaged"),
        (b'{"metadata": {}, "nodes": {"model.p.a": {"relation_name": "a"}, "mod', "is damaged"),
        (b"[1]", "is no dbt manifest"),
        (b'{"nodes": {"model.p.a": 3}}', "is no dbt manifest"),
        (
            b'{"metadata": {"dbt_schema_version": "catalog/v1"}, "nodes": {"model.p.a": {}}}',
            "is no dbt",
        ),
    ],
)
def test_a_file_that_is_no_manifest_names_the_remedy(content, problem, tmp_path):
    if content == "pipe":
        os.mkfifo(tmp_path / "m.json")
    elif content is not None:
        (tmp_path / "m.json").write_bytes(content)
    with pytest.raises(WrongState, match=f"{problem}.*`dbt parse`"):
        manifest_at("m.json", str(tmp_path))
