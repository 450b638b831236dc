#!/usr/bin/env bash
# Becomes a throwaway MySQL or MariaDB on 127.0.0.1, whose root has no password.
#
#   mysql_server.sh PROGRAM EMPTY_FOLDER PORT       PROGRAM is a mysqld or a mariadbd
set -euo pipefail

program=$1 folder=$2 port=$3
settings=(--no-defaults --datadir="$folder/data" --user="$(id -un)" --innodb-flush-log-at-trx-commit=0)

if "$program" --version | grep -q MariaDB; then
    settings+=(--innodb-log-file-size=8M)
    mariadb-install-db "${settings[@]}" --auth-root-authentication-method=normal --skip-test-db
else
    "$program" "${settings[@]}" --initialize-insecure
    settings+=(--mysqlx=off --skip-log-bin)
fi
# It signs its own certificate, which is therefore also the authority.
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=sqlassay \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$folder/key.pem" -out "$folder/certificate.pem"
exec "$program" "${settings[@]}" --bind-address=127.0.0.1 --port="$port" --socket="$folder/socket" \
    --ssl-cert="$folder/certificate.pem" --ssl-key="$folder/key.pem"
