PYTHON ?= python3
BIN := .venv/bin
NPM := npm --prefix static
FRONT_END := static/dist/manifest.json

.PHONY: run install test lint types bench lock

run: .venv/installed $(FRONT_END)
	@$(BIN)/swarm serve $(ARGS)

install: .venv/installed $(FRONT_END)
	$(BIN)/python -m tests.chromium

test: install lint
	$(NPM) test
	$(BIN)/pytest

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

lock:
	$(BIN)/uv pip compile --quiet pyproject.toml --group dev --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

static/node_modules/.package-lock.json: static/package-lock.json
	$(NPM) ci --no-audit --no-fund

$(FRONT_END): static/node_modules/.package-lock.json static/vite.config.ts $(shell find static/src ! -name '*.generated.*')
	$(NPM) run build
