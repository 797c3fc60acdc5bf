# make                                    set up, and run what params.yaml describes
# make DATASET=yelp-small PROFILE=cpu     set those keys first; also METHODS=copy,b-gst
# make table                              print the headline scores; also DATASET=, REV=HEAD
# make score                              score and plot again, without training a method
# make seeds SEEDS=0,1,2                  means and deviations; also DATASET=, METHODS=, FORMAT=latex
# make gpu-check                          run the CUDA tests, and time the papers' sizes on a GPU
# make bench                              time the fast paths; also DATASET=, ONLY=retrieval
# make test, make lint

PYTHON ?= python3
VENV := .venv
INSTALLED := $(VENV)/.installed
# Stages run `python`, so the environment must come first on PATH.
IN_VENV := PATH="$(CURDIR)/$(VENV)/bin:$$PATH"
# Only from the command line: some shells export a PROFILE of their own.
given = $(if $(filter command line,$(origin $(1))),$($(1)))

.PHONY: repro table score seeds gpu-check bench test lint install

repro: install
	@$(IN_VENV) python -m scripts.set_experiment \
		--dataset "$(call given,DATASET)" --profile "$(call given,PROFILE)" \
		--methods "$(call given,METHODS)"
	$(IN_VENV) dvc repro

table: install
	@$(IN_VENV) python -m scripts.table --dataset "$(call given,DATASET)" --revision="$(call given,REV)"

score: install
	$(IN_VENV) python -m scripts.score --dataset "$(call given,DATASET)"

seeds: install
	@$(IN_VENV) python -m scripts.seeds \
		--dataset "$(call given,DATASET)" --profile "$(call given,PROFILE)" \
		--methods "$(call given,METHODS)" --seeds "$(or $(call given,SEEDS),0 1 2)" \
		--format "$(or $(call given,FORMAT),markdown)"

gpu-check: install
	$(IN_VENV) python -m benchmarks.gpu
	$(IN_VENV) python -m pytest -m cuda

bench: install
	$(IN_VENV) python -m benchmarks.speed --dataset "$(call given,DATASET)" --only "$(call given,ONLY)"

test: install
	$(IN_VENV) OMP_NUM_THREADS=1 python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: install
	$(IN_VENV) ruff check .
	$(IN_VENV) ruff format --check .
	$(IN_VENV) mypy

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("tst needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --constraint constraints.txt --editable ".[pipeline,serve,dev,benchmarks]"
	touch $@
