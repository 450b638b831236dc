PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
READY := .venv/.ready
PROTOS := $(wildcard protos/sqlassay/v1/*.proto)
PROTOC = PATH="$(CURDIR)/$(BIN):$$PATH" python -m grpc_tools.protoc -Iprotos $(PROTOS) \
	--python_out=$(1) --grpc_python_out=$(1) --mypy_out=quiet:$(1) --mypy_grpc_out=quiet:$(1)

.PHONY: install demo test lint protos lock bench screenshot soak spark mysql mariadb trino clickhouse dbt vendors real-model traces

install: $(READY)

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

# A third of the libraries' code needs no bytecode: their tests, and mypy, which comes compiled.
$(READY): requirements.lock pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python -r requirements.lock -e .
	$(BIN)/python -m compileall -q -j 0 -x '/(tests|mypyc?)/' .venv/lib protos server tui
	touch $@

demo: $(READY)
	$(BIN)/sqlassay demo

# One more process than two cores, since many tests wait for a server.
test: $(READY)
	$(BIN)/pytest -q -n 3 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	for api in protos/released*.binpb; do $(BIN)/buf breaking protos --against $$api || exit; done
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(call PROTOC,$$fresh) && \
		diff -rq -x '*.proto' -x '__*' "$$fresh/sqlassay/v1" protos/sqlassay/v1 || \
		{ echo "The generated code is stale: run make protos"; exit 1; }

protos: $(READY)
	$(call PROTOC,protos)

# Names and versions alone, so that the lock works with any package index.
# It leaves out the vendors' large drivers, whose tests are skipped until they are installed.
lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra mcp --extra flightsql --extra mysql --group dev pyproject.toml -o requirements.lock

# With SPIDER=FOLDER, also on a copy of Spider, and with PAIRS=FOLDER on more labelled pairs.
# A missed target does not stop the others.
bench: $(READY)
	-$(BIN)/python -m tests.benchmarks.matching
	-$(BIN)/python -m tests.benchmarks.large_results
	-$(BIN)/python -m tests.benchmarks.runs
	-$(BIN)/python -m tests.benchmarks.scoring
	-$(BIN)/python -m tests.benchmarks.drafting
	-$(BIN)/python -m tests.benchmarks.ranking
	-$(BIN)/python -m tests.benchmarks.ui_paint
	-$(BIN)/python -m tests.benchmarks.misses tests/benchmarks/pairs/* $(PAIRS) $(SPIDER)
	-$(BIN)/python -m tests.benchmarks.sql_marks tests/benchmarks/pairs/* $(PAIRS) $(SPIDER)
	-$(BIN)/python -m tests.benchmarks.strength tests/benchmarks/pairs/* $(PAIRS) $(SPIDER)
	-$(BIN)/python -m tests.benchmarks.replies $(PAIRS)
	-$(BIN)/python -m tests.benchmarks.stances
	-$(BIN)/python -m tests.benchmarks.advice
ifdef SPIDER
	-$(BIN)/python -m tests.benchmarks.conversations $(SPIDER)
	-$(BIN)/python -m tests.benchmarks.spider $(SPIDER)
	-$(BIN)/python -m tests.benchmarks.diagnosis $(SPIDER)
	$(BIN)/python -m tests.benchmarks.counter_examples $(SPIDER)
endif

screenshot: $(READY)
	$(BIN)/python -m tests.tui.screenshot docs/images/review.svg

soak: $(READY)
	$(BIN)/pytest -q -s tests/soak

spark: $(READY)
	tests/spark/run.sh

mysql mariadb: $(READY)
	tests/engines/mysql.sh $@

clickhouse: $(READY)
	tests/engines/clickhouse.sh

trino: $(READY)
	tests/engines/trino.sh

dbt: $(READY)
	tests/dbt/run.sh

vendors: $(READY)
	$(UV) pip install --quiet --python $(BIN)/python -e '.[bigquery,databricks,redshift,snowflake]'
	$(UV) venv --quiet --allow-existing --python $(BIN)/python .venv/fakesnow
	$(UV) pip install --quiet --python .venv/fakesnow/bin/python 'fakesnow[server]>=0.12' 'snowflake-connector-python<5'
	SQLASSAY_TEST_FAKESNOW=.venv/fakesnow/bin/python tests/vendors/run.sh

real-model: $(READY)
	tests/real_model/run.sh

traces: $(READY)
	tests/formats/conversations/making/run.sh
