# For other scripts to source: a throwaway PostgreSQL on 127.0.0.1, which asks for no password.

# PostgreSQL refuses to run as root.
as_owner() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi; }

# Fails if none is installed. Debian keeps its programs off the PATH.
find_postgres() {
    local initdb
    initdb=$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1) || true
    [[ -n $initdb ]] || initdb=$(command -v initdb) || return
    postgres_bin=$(dirname "$initdb")
}

start_postgres() {
    local port
    find_postgres
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    postgres_folder=$(as_owner mktemp -d /tmp/sqlassay-postgres.XXXXXX)
    as_owner "$postgres_bin/initdb" -D "$postgres_folder" -U postgres -A trust -E UTF8 --no-locale >/dev/null
    as_owner "$postgres_bin/pg_ctl" -D "$postgres_folder" -l "$postgres_folder/log" -w start \
        -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories=$postgres_folder -c fsync=off" >/dev/null
    export SQLASSAY_TEST_POSTGRES=postgresql://postgres@127.0.0.1:$port/postgres
}

stop_postgres() {
    [[ -n ${postgres_folder:-} ]] || return 0
    as_owner "$postgres_bin/pg_ctl" -D "$postgres_folder" -m immediate stop >/dev/null || true
    rm -rf "$postgres_folder"
}
