#!/usr/bin/env bash
# Runs tests/vendors, with a throwaway PostgreSQL in Redshift's place. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

. tests/postgres_server.sh
trap stop_postgres EXIT
if [[ -z ${SQLASSAY_TEST_POSTGRES:-} ]] && find_postgres; then
    start_postgres
fi
.venv/bin/pytest -q tests/vendors "$@"
[[ -n ${SQLASSAY_TEST_POSTGRES:-} ]] ||
    echo "REDSHIFT WAS NOT TESTED. Install PostgreSQL, or set SQLASSAY_TEST_POSTGRES." >&2
