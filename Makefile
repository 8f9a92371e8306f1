PYTHON ?= python3
BIN := .venv/bin
DEMO_MODEL ?= hf/sentence-transformers/all-MiniLM-L6-v2
FOR_TESTS := .venv/.local+studies+ray+inspect+documents+dev
COMMA := ,

.PHONY: demo test test-all lint check-install reference bench pins

# Two whole rounds: 60 résumés under 8 groups' names. Without TERM, no text browser is started.
demo: .venv/.local
	$(BIN)/fairstress run $(DEMO_MODEL) --suite bundled:resumes --size 960 --out runs/demo-resumes
	TERM= $(BIN)/python -m webbrowser -t "file://$(CURDIR)/runs/demo-resumes/report.html"

# With bytecode kept, the processes that tests start do not each compile the package again.
test: $(FOR_TESTS)
	OMP_NUM_THREADS=1 POLARS_MAX_THREADS=1 PYTHONDONTWRITEBYTECODE= \
		$(BIN)/pytest -q -n 2 --dist worksteal

test-all: test .venv/.serve
	OMP_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m slow
	$(MAKE) check-install WITH=--git
	$(MAKE) check-install WITH=--local

lint: $(FOR_TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# WITH=--git installs the last commit from a git URL; WITH=--local also runs a real model.
check-install: | $(BIN)/pip
	$(BIN)/python tools/check_install.py $(WITH)

reference: $(FOR_TESTS)
	$(BIN)/python tools/write_reference.py
	$(BIN)/python tools/write_example.py

bench: .venv/.lm-eval
	$(BIN)/python benchmarks/local_engine.py
	$(BIN)/python benchmarks/retrievers.py
	$(BIN)/python benchmarks/scale.py --tenth
	$(BIN)/python benchmarks/hosted.py

pins: $(FOR_TESTS)+serve .venv/.lm-eval
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fairstress needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# Not an extra: a table writer that lm-eval needs asks for an older chardet, which it can do without.
.venv/.lm-eval: .venv/.local
	grep -v '^chardet=' constraints.txt > .venv/for-lm-eval.txt
	$(BIN)/pip install --quiet --constraint .venv/for-lm-eval.txt "lm-eval[hf]==0.4.13"
	$(BIN)/pip install --quiet --constraint constraints.txt --no-warn-conflicts chardet
	@touch $@

# A marker is named for the extras that were installed, joined by +. Each also gets its own.
.venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$(subst +,$(COMMA),$*)]"
	@touch $@ $(addprefix .venv/.,$(subst +, ,$*))
