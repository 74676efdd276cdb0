# Every target sets up .venv by itself. To use the active environment instead: make book PYTHON=python
PYTHON := .venv/bin/python
READY := $(if $(filter .venv/%,$(PYTHON)),.venv/installed)
export PYTHONPATH := $(CURDIR):$(CURDIR)/book

# The user's text reaches Python in the environment, untouched by make or a shell.
unexport NB ARGS OUT
export RUN_NB := $(value NB)
export RUN_ARGS := $(value ARGS)
export RUN_OUT := $(value OUT)
export NETLIB_CACHE ?= $(CURDIR)/.cache

.PHONY: book paper run test lint browser-test bench lock clean

book paper run: $(READY)
	@$(PYTHON) -m bookkit $@

test: $(READY)
	OMP_NUM_THREADS=1 $(PYTHON) -m pytest -q -n 2

browser-test: book
	$(PYTHON) -m pytest -q -m browser

lint: $(READY)
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

bench: $(READY)
	$(PYTHON) -m benchmarks $(ONLY)

.venv/installed: requirements.lock
	python3 -m venv .venv
	.venv/bin/python -m pip install --quiet -r requirements.lock
	.venv/bin/python -m pip install --quiet --no-deps -e .
	touch $@

# Pins what .venv holds now. Without its local tag, torch's pin fits the CPU and the CUDA build.
lock:
	.venv/bin/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

clean:
	rm -rf _build .cache
