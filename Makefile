# PYTHON=python3.12 picks another interpreter; ARGS="--port 8001" passes options on.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Tests often wait for a browser or a server, so three processes suit two cores. The slow folders come first by name.
IN_PARALLEL := --numprocesses 3 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-postgres lint bench fixtures messages

run: $(VENV)/installed
	$(BIN)/mvsim serve --demo $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest $(IN_PARALLEL) $(ARGS)
	$(if $(ARGS),,@$(MAKE) --no-print-directory test-postgres)

test-postgres: $(VENV)/installed-dev
	$(BIN)/python -m tests.postgres $(IN_PARALLEL) $(or $(ARGS),-m database)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks

fixtures: $(VENV)/installed
	$(BIN)/mvsim write_fixtures

messages: $(VENV)/installed-dev
	$(BIN)/pybabel --quiet extract --mapping pyproject.toml --keyword gettext_noop --keyword gettext_lazy --keyword countable:1,2 --output mvsim.pot .

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "MVSim needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $(VENV)/installed $@
