#!/usr/bin/env bash
# Starts a throwaway Trino on 127.0.0.1, runs its tests against it, and stops it.
#
#   trino.sh                                   all of them
#   trino.sh -k 'trino and not warehouse'      any arguments go to pytest
#
# It needs micromamba and openssl. Trino and its Java, a download of some 1 GB, stay in the cache.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
bin=$root/.venv/bin
version=434
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sqlassay/trino
trino=$cache/opt/trino-server
server_pid=

fail() { echo "$*" >&2; exit 2; }
free_port() {
    "$bin/python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

install() {
    "$bin/uv" pip install --quiet --python "$bin/python" --compile-bytecode -e "$root[trino]"
    compgen -G "$cache/conda-meta/trino-server-$version-*" >/dev/null && return
    command -v micromamba >/dev/null || fail "Put micromamba on PATH and try again."
    echo "Installing Trino $version" >&2
    micromamba create --yes --quiet --prefix "$cache" --channel conda-forge "trino-server=$version"
}

# Plain HTTP takes any user's word. HTTPS wants ana's password, or a token signed with jwt.key.
make_logins() {
    openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1 \
        -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem 2>/dev/null
    cat key.pem certificate.pem >server.pem
    openssl rand -base64 48 >jwt.key
    "$bin/python" -c 'import hashlib
digest = hashlib.pbkdf2_hmac("sha1", b"p@ss/word", b"salt", 1000)
print("ana:1000:" + b"salt".hex() + ":" + digest.hex())' >passwords
    printf '%s\n' password-authenticator.name=file file.password-file=passwords \
        >etc/password-authenticator.properties
}

configure() {
    mkdir -p etc/catalog plugin
    for name in memory tpch blackhole password-authenticators resource-group-managers; do
        ln -s "$trino/plugin/$name" plugin/
    done
    for name in memory tpch blackhole; do
        echo "connector.name=$name" >"etc/catalog/$name.properties"
    done
    # The user `queued` runs one query at a time, and `locked` may set no session property.
    printf '%s\n' resource-groups.configuration-manager=file resource-groups.config-file=groups.json \
        >etc/resource-groups.properties
    cat >groups.json <<'END'
{"rootGroups": [
   {"name": "one", "softMemoryLimit": "100%", "hardConcurrencyLimit": 1, "maxQueued": 5},
   {"name": "all", "softMemoryLimit": "100%", "hardConcurrencyLimit": 50, "maxQueued": 50}],
 "selectors": [{"user": "queued", "queryType": "SELECT", "group": "one"}, {"group": "all"}]}
END
    printf '%s\n' access-control.name=file security.config-file=rules.json \
        >etc/access-control.properties
    cat >rules.json <<'END'
{"system_session_properties": [{"user": "locked", "allow": false}, {"allow": true}],
 "procedures": [{"privileges": ["EXECUTE"]}]}
END
    cat >etc/config.properties <<END
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
discovery.uri=http://127.0.0.1:$1
http-server.http.port=$1
http-server.log.enabled=false
http-server.https.enabled=true
http-server.https.port=$2
http-server.https.keystore.path=server.pem
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.jwt.key-file=jwt.key
http-server.authentication.allow-insecure-over-http=true
internal-communication.shared-secret=$(openssl rand -hex 32)
web-ui.enabled=false
query.max-history=1000
END
}

start_server() {
    local port tls_port
    port=$(free_port) tls_port=$(free_port)
    export SQLASSAY_TEST_TRINO=127.0.0.1:$port SQLASSAY_TEST_TRINO_TLS=127.0.0.1:$tls_port
    export SQLASSAY_TEST_TRINO_KEYS=$scratch
    cd "$scratch"
    configure "$port" "$tls_port"
    make_logins
    # With short queries, the optimizing compiler takes more time than it saves.
    "$cache/lib/jvm/bin/java" -Xmx3g -XX:+UseG1GC -XX:TieredStopAtLevel=1 \
        -XX:ReservedCodeCacheSize=512m -XX:+ExitOnOutOfMemoryError \
        -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8 -Duser.timezone=Asia/Kolkata \
        -Dconfig=etc/config.properties -cp "$trino/lib/*" io.trino.server.TrinoServer \
        >"$cache/server.log" 2>&1 &
    server_pid=$!
    cd "$root"
    for _ in {1..180}; do
        kill -0 "$server_pid" 2>/dev/null || break
        grep -qs 'SERVER STARTED' "$cache/server.log" && return
        sleep 1
    done
    fail "Trino did not start. See $cache/server.log"
}

clean_up() {
    if [[ -n $server_pid ]]; then
        kill "$server_pid" 2>/dev/null || true
        wait "$server_pid" 2>/dev/null || true
    fi
    rm -rf "$scratch"
}

[[ -x $bin/python ]] || fail "Run \`make install\` first."
install
rm -f "$cache/server.log"
scratch=$(mktemp -d)
trap clean_up EXIT
start_server
"$bin/pytest" -q -s --timeout 1800 tests/engines -k trino "$@"
