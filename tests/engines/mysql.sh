#!/usr/bin/env bash
# Starts a throwaway MySQL or MariaDB on 127.0.0.1, runs tests/engines against it, and stops it.
#
#   mysql.sh mysql              MySQL 9, which micromamba puts in the cache from conda-forge
#   mysql.sh mariadb -k tls     the installed MariaDB; further arguments go to pytest
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

fail() { echo "$*" >&2; exit 2; }

[[ -x .venv/bin/python ]] || fail "Run \`make install\` first."
if [[ ${1:-mysql} == mariadb ]]; then
    program=$(PATH=$PATH:/usr/sbin command -v mariadbd) ||
        fail "Install MariaDB: on Debian, mariadb-server-core and mariadb-client-core."
else
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/sqlassay-mysql
    program=$cache/bin/mysqld
    if [[ ! -x $program ]]; then
        command -v micromamba >/dev/null || fail "Put micromamba on PATH and try again."
        micromamba create --yes --quiet --prefix "$cache" --channel conda-forge 'mysql-server=9'
    fi
fi

. tests/engines/mysql_server.sh
trap stop_mysql EXIT
start_mysql "$program"
await_mysql
.venv/bin/pytest -q tests/engines -k mysql "${@:2}"
