PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: verify test lint docs coq coq-sample lab notebooks

verify: $(VENV)/.test
	$(BIN)/python -m proofs

test: $(VENV)/.test
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs/site docs dist/site
	@echo "The manual is in dist/site/index.html"

# Both need Coq. CORPORA names other corpora, and JOBS says how many run at once.
CORPORA ?= tests/data/objectives.jsonl $(wildcard benchmarks/corpus/*.jsonl)
JOBS ?= 2

coq: $(VENV)/.test
	$(BIN)/python benchmarks/coq.py --jobs $(JOBS) --paper $(CORPORA)

coq-sample: $(VENV)/.test
	$(BIN)/python benchmarks/coq.py --jobs $(JOBS) --paper --complete --timeout 180 benchmarks/corpus/coq.jsonl

lab: $(VENV)/.lab
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/jupyter lab notebooks/1-why-not-convex.ipynb --ServerApp.root_dir=.

notebooks: $(VENV)/.lab
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/jupyter nbconvert --to notebook --execute --inplace \
		--coalesce-streams --ExecutePreprocessor.record_timing=False notebooks/*.ipynb

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

# .test, .lint, .docs and .lab each record that the extra of that name is installed.
$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
