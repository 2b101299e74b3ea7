PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test kernels early-tests lint fresh-kernels

demo: $(VENV)/.installed fresh-kernels
	$(BIN)/ncm demo

# Tests run the kernels with bounds checks, which numba's cache cannot tell from the others, so they have their own.
test kernels early-tests: export NUMBA_BOUNDSCHECK = 1
test kernels early-tests: export NUMBA_CACHE_DIR = $(CURDIR)/build/checked-kernels
test early-tests: export NCM_TEST_CACHE = $(CURDIR)/build/test-cache
# pip compiles no bytecode for the tests, which use few of its modules; Python keeps what they do import.
test kernels early-tests lint: export PYTHONDONTWRITEBYTECODE =

# These mine nothing, and so need not wait for the kernels of mining.
EARLY := tests/conditions tests/normalize/test_kernels.py tests/normalize/test_ngrams.py tests/core/test_graphs.py \
	tests/core/test_loglinear.py tests/bits/test_stretches.py \
	tests/normalize/test_word_lists.py tests/readers/test_damaged_files.py tests/audits/stemma/test_search.py

# The kernels compile while mypy and the early tests run, so that the other processes of pytest find them cached.
test: $(VENV)/.installed-dev fresh-kernels
	$(MAKE) --no-print-directory -j 2 early-tests kernels
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(addprefix --ignore=,$(EARLY))

early-tests: lint
	rm -rf $(NCM_TEST_CACHE)
	$(BIN)/python -m pytest $(EARLY)
	$(BIN)/python -c 'import dask.cli, distributed, playwright.sync_api'  # for their bytecode

kernels: $(VENV)/.installed-dev
	rm -rf build/warm
	$(BIN)/ncm demo -o build/warm >/dev/null

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Tests for pip, because a venv that failed half-way already has its python.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ncm needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	@touch $@ $(VENV)/.installed

# numba notices a change to a kernel's own file, but not to the kernels and constants that it takes from others.
fresh-kernels:
	@oldest=$$(find ncm $(wildcard build) -name '*.nbi' -exec ls -tr {} + | head -n 1); \
	if [ -n "$$oldest" ] && [ -n "$$(find ncm -name '*.py' -newer "$$oldest")" ]; then \
		find ncm $(wildcard build) -name '*.nb[ic]' -delete; \
	fi
