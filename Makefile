PYTHON ?= python3
BIN := .venv/bin
DEMO_MODEL ?= hf/google/flan-t5-small

.PHONY: demo test test-all lint bench pins

demo: .venv/.local
	$(BIN)/fairstress run $(DEMO_MODEL) --size demo --mode logprob --out runs/demo

test: .venv/.local .venv/.dev
	OMP_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

test-all: test .venv/.serve
	$(BIN)/pytest -q -m slow

lint: .venv/.local .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.local .venv/.bench
	$(BIN)/python benchmarks/local_engine.py
	$(BIN)/python benchmarks/hosted.py

pins: .venv/.local .venv/.dev .venv/.serve .venv/.bench
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fairstress needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# One marker for each extra that has been installed.
.venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@
