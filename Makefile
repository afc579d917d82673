PYTHON ?= python3
BIN := .venv/bin
NPM := npm --prefix static
FRONT_END := static/dist/manifest.json
# A benchmark is any module in benchmarks/ that has a main(). `make bench ONLY="engine tables"` picks some.
ONLY := $(basename $(notdir $(shell grep -lw '^def main' benchmarks/*.py)))
# These run again on PostgreSQL and Redis: between them they make most kinds of query.
DATABASE_TESTS := tests/runs/monitoring/test_alerts.py tests/editor/test_api.py $(addprefix tests/runs/,test_databases.py test_leases.py test_history.py \
	test_running.py test_sockets.py batches/test_batches.py cost/test_spending.py inspecting/test_looking_back.py \
	memory/test_store.py routing/test_routing.py serving/test_rest.py serving/test_schedules.py tools/test_workspace.py)

.PHONY: run install test lint types bench screenshot data-set lock

run: .venv/installed $(FRONT_END)
	@$(BIN)/swarm serve $(ARGS)

install: .venv/installed $(FRONT_END)
	$(BIN)/python -m tests.chromium
	$(BIN)/python -m tests.bubblewrap
	$(BIN)/python -m tests.services

# Whole files, in order, so that each process starts Chromium once.
test: install lint
	$(NPM) test
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
	SWARM_TEST_POSTGRESQL=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(DATABASE_TESTS)

lint: types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run lint

# The front end's API types come from the server's own OpenAPI document.
types: .venv/installed static/node_modules/.package-lock.json
	$(BIN)/python -m django spectacular --settings tests.settings --fail-on-warn --format openapi-json \
		--file static/openapi.generated.json
	$(NPM) run types

bench: install .venv-bench/installed
	@status=0; for name in $(ONLY); do \
		printf '\n## %s\n\n' $$name; $(BIN)/python -m benchmarks.$$name || status=1; \
	done; exit $$status

screenshot: install
	$(BIN)/python -m docs.screenshot

data-set: .venv/installed
	$(BIN)/python -m tests.data_sets.write

lock:
	$(BIN)/uv pip compile --quiet pyproject.toml --group dev --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or newer is needed. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q editor runs swarm_site
	touch $@

.venv-bench/installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --requirement $<
	touch $@

static/node_modules/.package-lock.json: static/package-lock.json
	@command -v npm >/dev/null || { echo 'Node.js 20.19 or newer is needed, and npm was not found.' >&2; exit 1; }
	$(NPM) ci --no-audit --no-fund

$(FRONT_END): static/node_modules/.package-lock.json static/vite.config.ts $(shell find static/src ! -name '*.generated.*')
	$(NPM) run build
