#!/bin/sh
# Has the real SDKs write ../made again. They get a throwaway environment, and talk only to loopback.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
uv="$here/../../../../.venv/bin/uv"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
"$uv" venv --quiet "$work/sdks"
"$uv" pip install --quiet --python "$work/sdks/bin/python" -r "$here/requirements.txt"
cd "$here/../made"
# An instrumentation patches its whole process, so each has its own.
for kind in chat genai genai-events openllmetry openinference phoenix langfuse; do
    "$work/sdks/bin/python" -B "$here/write.py" "$kind"
done
# This one needs an older release of a package that the others share.
"$uv" pip install --quiet --python "$work/sdks/bin/python" \
    opentelemetry-instrumentation-openai-v2==2.4b0 opentelemetry-util-genai==0.4b0
"$work/sdks/bin/python" -B "$here/write.py" genai-legacy
