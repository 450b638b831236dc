#!/usr/bin/env bash
# Builds tests/dbt/project with dbt-duckdb, renews the manifest and the database script that the
# tests otherwise use, and runs them on the build itself. Any arguments go to pytest.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
bin=$root/.venv/bin
tools=${XDG_CACHE_HOME:-$HOME/.cache}/sqlassay-dbt

# dbt's pins differ from the lock's. From 1.12 on, installing it also downloads from GitHub.
[[ -d $tools ]] || "$bin/uv" venv --quiet --python "$bin/python" "$tools"
"$bin/uv" pip install --quiet --python "$tools/bin/python" dbt-duckdb 'dbt-core>=1.11,<1.12'

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$root/tests/dbt/project/." "$scratch"
cd "$scratch"
"$tools/bin/python" -c 'import duckdb; duckdb.connect("bakery.duckdb").execute(open("raw.sql").read())'
"$tools/bin/dbt" --quiet deps
"$tools/bin/dbt" --quiet build

cd "$root"
"$bin/python" -m tests.dbt.keep_build "$scratch"
SQLASSAY_TEST_DBT=$scratch "$bin/pytest" -q tests/dbt "$@"
