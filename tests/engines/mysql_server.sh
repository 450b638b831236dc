# For other scripts to source: a throwaway MySQL or MariaDB on 127.0.0.1, whose root has no password.

# Takes the path of a mysqld or a mariadbd, and returns at once.
start_mysql() {
    local port
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    mysql_folder=$(mktemp -d /tmp/sqlassay-mysql.XXXXXX)
    become_mysql "$1" "$mysql_folder" "$port" >"$mysql_folder/log" 2>&1 &
    mysql_pid=$!
    export SQLASSAY_TEST_MYSQL=mysql://root@127.0.0.1:$port
}

await_mysql() {
    for _ in {1..600}; do
        grep -q "ready for connections" "$mysql_folder/log" && return
        kill -0 "$mysql_pid" 2>/dev/null || break
        sleep 0.2
    done
    cat "$mysql_folder/log" >&2
    return 2
}

stop_mysql() {
    [[ -n ${mysql_pid:-} ]] || return 0
    kill -KILL "$mysql_pid" 2>/dev/null || true
    wait "$mysql_pid" 2>/dev/null || true
    rm -rf "$mysql_folder"
}

become_mysql() {
    local program=$1 folder=$2 port=$3
    local settings=(--no-defaults --datadir="$folder/data" --innodb-flush-log-at-trx-commit=0)
    [[ $(id -u) != 0 ]] || settings+=(--user=root)
    if [[ $("$program" --version) == *MariaDB* ]]; then
        settings+=(--innodb-log-file-size=8M)
        mariadb-install-db "${settings[@]}" --auth-root-authentication-method=normal --skip-test-db
    else
        "$program" "${settings[@]}" --initialize-insecure
        settings+=(--mysqlx=off --skip-log-bin)
    fi
    # The certificate signs itself, and so is also the authority.
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=sqlassay \
        -addext subjectAltName=IP:127.0.0.1 -keyout "$folder/key.pem" -out "$folder/certificate.pem"
    # A zone with summer time, which its tables do not name.
    TZ=Australia/Sydney exec "$program" "${settings[@]}" --bind-address=127.0.0.1 --port="$port" \
        --socket="$folder/socket" --ssl-cert="$folder/certificate.pem" --ssl-key="$folder/key.pem"
}
