PYTHON ?= python3
BIN := .venv/bin
HOMEWORK_BIN := "$(CURDIR)/.venv/homework-env/bin"
export PATH := $(PATH):$(CURDIR)/.venv/programs/bin
# A lesson's cells must stay in one process, and each process gets one core.
IN_PARALLEL := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest \
	--numprocesses logical --maxprocesses 4 --dist loadfile

.PHONY: lab address test lint lessons slides print site bench data hub-memory
.PHONY: test-slow test-browser test-print test-wheel test-newest test-lowest test-binder test-colab test-lab test-released test-workflow
.PHONY: homework marks formgrader feedback test-homework

lab: .venv/course
	$(BIN)/tta-course lab -- $(JUPYTER_ARGS)

test: .venv/course
	$(IN_PARALLEL) --nbval -m "not slow"

test-slow: .venv/course
	$(IN_PARALLEL) -m slow

address: .venv/course
	$(BIN)/python -m tools.address "$$URL"

site: .venv/site
	$(BIN)/python -m tools.site

test-browser: .venv/tools .venv/colab site
	$(IN_PARALLEL) tests/browser

test-print: .venv/print
	$(BIN)/pytest tests/printing

test-wheel: .venv/tools
	$(BIN)/pytest tests/wheel

test-lowest: .venv/tools
	bash tools/check_lowest.sh

test-binder:
	bash tools/check_binder.sh

test-colab: .venv/colab
	$(BIN)/pytest tests/colab

test-lab: .venv/lab
	.venv/lab-env/bin/pytest tests/lab

test-workflow:
	actionlint .github/workflows/*.yml

test-newest:
	bash tools/check_newest.sh

test-released: .venv/course
	bash tools/check_released.sh

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lessons: .venv/course
	$(BIN)/python -m tools.store_lessons $(ONLY)

slides: .venv/tools
	$(BIN)/python -m tools.slides $(ONLY)

print: .venv/print
	@OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tools.printing $(ONLY)

bench: .venv/tools
	$(BIN)/python -m tools.bench $(ONLY)

hub-memory: .venv/tools
	$(BIN)/python -m tools.hub $(ONLY)

data: .venv/tools
	$(BIN)/python -m tools.rebuild_denoising
	$(BIN)/python -m tools.rebuild_classification
	$(BIN)/python -m tools.rebuild_sweep

# $(value ...) hands these over as they were typed, with any quotes and dollar signs.
unexport SEED FROM
homework: export HOMEWORK_SEED = $(value SEED)
homework: .venv/homework
	@$(HOMEWORK_BIN)/python -m tools.homework build

marks: export HANDED_IN = $(value FROM)
marks: .venv/homework
	@$(HOMEWORK_BIN)/python -m tools.homework marks -- "$$HOMEWORK" "$$HANDED_IN"

formgrader: .venv/homework
	cd _homework && $(HOMEWORK_BIN)/jupyter-lab --ip=127.0.0.1 --LabApp.default_url=/formgrader/gradebook $(JUPYTER_ARGS)

feedback: .venv/homework
	cd _homework && $(HOMEWORK_BIN)/nbgrader generate_feedback --force "homework$${HOMEWORK:?give its number}"

# A public copy of the course has no assessment/.
test-homework: .venv/course .venv/homework
	test ! -d assessment || $(BIN)/pytest tests/assessment/test_homework_marking.py

# These files record what is installed, so that make installs again only after a change.
.venv/course: requirements.txt pyproject.toml $(wildcard jupyter/*.json jupyter/extension/*.json jupyter/extension/src/*)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The course needs Python 3.11 or newer: run make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/tools: tools/requirements.txt .venv/course
	$(BIN)/python -m pip install --quiet -r tools/requirements.txt
	touch $@

.venv/site: tools/site/requirements.txt .venv/course
	$(BIN)/python -m pip install --quiet -r tools/site/requirements.txt
	touch $@

.venv/print: tools/printing/requirements.txt .venv/course
	$(BIN)/python -m pip install --quiet -r tools/printing/requirements.txt
	touch $@

.venv/colab: tools/colab-pins.txt .venv/tools
	PYENV_VERSION=3.13 $(BIN)/uv venv --quiet --clear --python 3.13 .venv/colab-env
	$(BIN)/uv pip install --quiet --python .venv/colab-env -r tools/colab-pins.txt
	touch $@

# PyTorch gets an environment of its own, so that the other tests show that they do not need it.
.venv/lab: tools/lab-pins.txt requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv/lab-env
	.venv/lab-env/bin/python -m pip install --quiet -c requirements.txt -c tools/lab-pins.txt -e ".[lab,test]"
	touch $@

# nbgrader gets an environment of its own, because it adds extensions to JupyterLab.
.venv/homework: tools/homework/requirements.txt
	$(PYTHON) -m venv .venv/homework-env
	$(HOMEWORK_BIN)/python -m pip install --quiet -r tools/homework/requirements.txt
	touch $@
