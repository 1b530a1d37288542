# Each target builds the environment in .venv when it needs to.
#   make lab          open the course in JupyterLab (LAB_FLAGS go to JupyterLab)
#   make quick        the tests that need no kernel, browser or packaging, in under a minute
#   make test         tests, doctests, and every notebook against its stored outputs
#   make lint         ruff and mypy
#   make notebooks    run the notebooks and store their outputs (NOTEBOOKS picks some)
#   make bench        the benchmarks
#   make constraints  pin the newest version of every dependency

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
# Two workers with a thread pool each would fight over the cores.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1
NBVAL := --nbval --nbval-current-env --nbval-cell-timeout 300 \
	--nbval-sanitize-with tests/notebooks/sanitize.cfg

export PATH := $(CURDIR)/$(BIN):$(PATH)
# Without cached bytecode each kernel takes two or three times as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lab quick test lint notebooks bench constraints

lab: .venv/installed
	$(BIN)/python -m lecturelib start . $(LAB_FLAGS)

QUICK := $(addprefix tests/,qp models kernels datasets project questions notebooks \
	course/test_checks.py test_features.py test_losses.py test_metrics.py test_text.py)
quick: .venv/installed-dev
	$(ONE_THREAD) $(BIN)/python -m pytest -q -n 2 --dist worksteal -m "not slow" $(QUICK)

# loadscope keeps the cells of a notebook on one worker, in order. A new worker could not resume one.
test: .venv/installed-dev
	$(ONE_THREAD) $(BIN)/python -m pytest -n 2 --dist loadscope --max-worker-restart 0 $(NBVAL) \
		tests lecturelib lecturetools $(wildcard notebooks solutions)

lint: .venv/installed-dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

notebooks: .venv/installed-dev
	$(ONE_THREAD) $(BIN)/python -m lecturelib record $(NOTEBOOKS)

bench: .venv/installed-dev
	$(ONE_THREAD) $(BIN)/python -m benchmarks

# "fewest" pins one version for every Python where it can, so that all print the same outputs.
constraints: | $(BIN)/pip
	$(INSTALL) --quiet uv
	$(BIN)/python -m uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --upgrade --no-annotate --quiet \
		--custom-compile-command "make constraints" --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null || { \
		echo "The course needs Python 3.11 to 3.14, but $(PYTHON) is:" \
			"$$($(PYTHON) --version 2>&1)"; \
		echo "Install one from python.org and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.13"; \
		exit 1; } >&2
	$(PYTHON) -m venv .venv

# matplotlib's first import builds its font cache, and would say so in the middle of a chapter.
.venv/installed .venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable ".$(if $(filter %-dev,$@),[dev])"
	$(BIN)/python -c "import matplotlib.font_manager"
	touch .venv/installed $@
