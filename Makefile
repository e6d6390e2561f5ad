# Every target sets up what it needs, in .venv. `make demo` and `make test` need only Python 3.15+ and a C++ compiler.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ifeq ($(origin CXX),default)
CXX := $(if $(shell command -v clang++),clang++,c++)
endif

.PHONY: demo test lint bench fuzz differential portability stress clean node-packages
.DELETE_ON_ERROR:

demo: $(VENV)/.installed
	@mkdir -p build
	$(BIN)/jsvm examples/fibo.js -o build/fibo.js.o
	$(CXX) c_harness/main.cpp build/fibo.js.o -o build/main
	build/main

test: $(VENV)/.installed-dev node-packages
	$(BIN)/python -m pytest -n auto $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict jsvm

bench fuzz differential: export PATH := $(abspath $(BIN)):$(CURDIR)/tests/node_modules/.bin:$(PATH)

bench: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/run.py $(ARGS)

fuzz: $(VENV)/.installed-dev node-packages
	$(BIN)/python -m tests.fuzz $(ARGS)

differential: $(VENV)/.installed-dev
	$(BIN)/python tests/long_differential.py $(ARGS)

portability: $(VENV)/.installed-dev
	JSVM_ALL_CASES=1 $(BIN)/python -m pytest -n auto -k "test_targets or other_systems or aarch64" $(ARGS)

# ASan's quarantine of freed blocks, and its table of allocation backtraces, would otherwise count as growth.
stress: export ASAN_OPTIONS := quarantine_size_mb=1:malloc_context_size=0
stress: $(VENV)/.installed node-packages
	@mkdir -p build
	$(BIN)/jsvm tests/stress/packages.js -o build/packages.o --header build/packages.h
	for sanitizer in address,undefined thread; do \
	  $(CC) -O1 -g -fsanitize=$$sanitizer -fno-sanitize-recover=all -Ibuild -Itests/abi/interface tests/stress/host.c \
	    build/packages.o -lm -pthread -o build/stress && build/stress $(ARGS) || exit; \
	done

clean:
	rm -rf build dist $(VENV) tests/node_modules benchmarks/node_modules *.egg-info

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("jsvm needs Python 3.15+: try PYTHON=python3.15")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q jsvm
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

# Without npm, the tests that need Node or a library are skipped.
node-packages: $(if $(shell command -v npm),tests/node_modules/.installed)

tests/node_modules/.installed: tests/package.json
	cd tests && npm install --no-package-lock --no-audit --no-fund
	@touch $@
