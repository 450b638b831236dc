#!/bin/sh
# Runs the tests on ClickHouse, as chDB in a throwaway folder.
set -eu
cd "$(dirname "$0")/../.."
.venv/bin/uv pip install --quiet --python .venv/bin/python -e '.[chdb]'
SQLASSAY_TEST_CLICKHOUSE=$(mktemp -d)
export SQLASSAY_TEST_CLICKHOUSE
trap 'rm -r "$SQLASSAY_TEST_CLICKHOUSE"' EXIT
.venv/bin/pytest -q tests/engines -k clickhouse "$@"
