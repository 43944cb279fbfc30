# Needs only Python 3.11+, git and make. Frameworks go into managed environments on first use.
PYTHON ?= python3
VENV ?= .venv
OUT ?= scattercheck-report
# More options for `scattercheck run` or pytest, as in: make report ARGS="--target torch"
ARGS ?=
BIN := $(VENV)/bin

.PHONY: report test lint

# Finding faults is what a report is for, so only the lack of a new report fails this.
# A run that fails leaves no new result.json, or a notice in place of the page.
report: $(VENV)/.installed
	@before=$$(ls -i "$(OUT)/result.json" 2>/dev/null); \
	$(BIN)/scattercheck run $(ARGS) --out "$(OUT)"; status=$$?; \
	after=$$(ls -i "$(OUT)/result.json" 2>/dev/null); \
	[ $$status -le 2 ] && [ -n "$$after" ] && [ "$$after" != "$$before" ] && \
	[ -f "$(OUT)/report.html" ] && ! grep -q '<title>scattercheck failed' "$(OUT)/report.html"

test: $(VENV)/.installed-dev
	$(BIN)/pytest tests -n 2 --dist worksteal -ra $(ARGS)

# mypy cannot follow the mapping of four folders to one package, so it gets a copy that is laid out as installed.
lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typing
	mkdir -p build/typing
	cp -Rp conformance build/typing/scattercheck
	cp -Rp oracles reports strategies build/typing/scattercheck
	cd build/typing && "$(abspath $(BIN))/mypy" --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache scattercheck

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11+ is needed: make PYTHON=python3.12")'
	[ -x $(BIN)/pip ] || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
