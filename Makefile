PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-compile
# Python then compiles only the modules that are imported, and must be allowed to keep them.
unexport PYTHONDONTWRITEBYTECODE
# A copy of GUM. Where there is one, `make demo` runs on it too.
GUM ?= ../shared/data/gum
# A JSON Lines file of 2,000 texts or more, for the benchmarks on raw text.
TEXTS ?= ../shared/data/wikinews/train.jsonl
SPECS := tasks/coherence_eval_tasks/specs

.PHONY: reference install spacy-model demo test pytest lint benchmarks

install: .venv/installed spacy-model

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	touch $@

# Torch goes first and pinned: left to the extra, pip may pick a build of several gigabytes.
.venv/installed-dev: .venv/installed
	$(PIP) torch==2.13.0
	$(PIP) --editable '.[neural,formats,judge,dask,dev]'
	touch $@

spacy-model: .venv/installed
	@sh scripts/get-spacy-model.sh $(BIN)/python

demo: .venv/installed
	$(BIN)/coh-eval run coherence_eval/cli/starter.toml --out results/sample
	@if [ -d "$(GUM)/dep" ]; then set -x; \
		$(BIN)/coh-eval run coherence_eval/cli/starter.toml --out results/gum \
			--set corpus.name=gdtb --set "corpus.path=$(GUM)" --set corpus.window=20; \
	else echo "For real text: $(BIN)/coh-eval fetch gdtb && $(BIN)/coh-eval run $(SPECS)/gum-shuffle.toml"; fi

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/installed
	$(BIN)/python scripts/options_reference.py > docs/options.md
	$(BIN)/python scripts/api_reference.py > docs/reference.md

test: lint pytest

pytest: .venv/installed-dev spacy-model
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

benchmarks: .venv/installed-dev spacy-model
	for name in features command scale ablation cnn annotators; do $(BIN)/python -m benchmarks.$$name "$(GUM)" || exit; done
	for name in score default large_runs seeds stream page; do $(BIN)/python -m benchmarks.$$name "$(TEXTS)" || exit; done
	$(BIN)/python -m benchmarks.judge
