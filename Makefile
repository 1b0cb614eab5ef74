# Each target installs what it needs, at the versions in constraints.txt and package-lock.json.
# Only Python 3.11+ and Node 20+ have to be there already.
# uv compiles no bytecode, so Python must keep its own, or every import is compiled again.
unexport PYTHONDONTWRITEBYTECODE
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
TEX := latexmk lmodern tex-gyre texlive-fonts-recommended texlive-latex-extra
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2
BUILD := $(BIN)/jupyter-book build --warningiserror --keep-going
NODE_MODULES := node_modules/.package-lock.json
# Makes the targets that follow it two at a time.
TOGETHER := --no-print-directory --jobs 2
LIBRARY_TESTS := $(addprefix tests/,core experiments vanilla graphs coop lipschitz thompson leaders tracking linear contextual games)
SITE_TESTS := tests/editions tests/browser
# The quick browser tests look at these pages' outputs and stored frames. nbval runs every notebook,
# so their site runs no others.
TESTED_PAGES := RUN_PAGES="index 01-vanilla-bandit 03-cooperating-agents" FRAMES="index 01-vanilla-bandit"

.PHONY: serve preview-builder book pdf lab lab-sources check quick-tests test page-tests other-tests \
  test-slow slow-library-tests test-confinement test-all lint lock clean bench bench-arena bench-build bench-chaining bench-grading bench-jupyter bench-page bench-peers \
  bench-round-robin

serve:
	@$(PYTHON) web/serve.py $(PORT) _build/preview/html make --silent preview-builder

preview-builder:
	$(MAKE) $(TOGETHER) .venv/has-book $(NODE_MODULES) </dev/null
	PYTHONPATH=web exec $(BIN)/python -m bookpage.preview _build/preview/html

book:
	@$(MAKE) $(TOGETHER) --silent .venv/has-book $(NODE_MODULES)
	$(BUILD) .

# The site is built again at the end, to offer the PDF.
pdf: .venv/has-book
	@command -v latexmk >/dev/null && kpsewhich adjustbox.sty lmodern.sty >/dev/null || { \
	  echo "The PDF needs TeX. On Debian or Ubuntu: apt-get install $(TEX)"; \
	  echo "On macOS: brew install --cask mactex-no-gui"; exit 1; }
	$(BUILD) --builder latex .
	cd _build/latex && latexmk -pdf -Werror -silent book.tex || { rm -f book.pdf; grep -A3 '^!\|undefined' book.log; exit 1; }
	$(MAKE) book
	@echo "The PDF is _build/html/book.pdf"

# The readers' notebooks are plain Markdown, so web/jupyter switches the MyST extension off for them.
lab: .venv/has-lab
	@PYTHONPATH=web JUPYTER_CONFIG_PATH=web/jupyter $(BIN)/python -m bookpage.lab notebooks \
	  $(BIN)/jupyter lab --notebook-dir notebooks

lab-sources: .venv/has-lab
	$(BIN)/jupyter lab chapters

check:
	@$(MAKE) $(TOGETHER) lint quick-tests

quick-tests: .venv/has-check
	$(PYTEST) --quiet -m "not slow and not long" $(LIBRARY_TESTS)

# The site is built, and then tested, while the checks that do not need it run.
test:
	@$(MAKE) $(TOGETHER) .venv/has-test $(NODE_MODULES)
	@$(MAKE) $(TOGETHER) page-tests other-tests

page-tests: .venv/has-test
	$(TESTED_PAGES) $(BUILD) --quiet --path-output _build/tested . >/dev/null
	SITE=_build/tested/_build/html $(PYTEST) --numprocesses 0 --quiet -m "not slow" tests/browser

other-tests: lint
	$(PYTEST) --dist loadfile --no-loadscope-reorder --quiet -m "not slow" --ignore tests/browser

# The book and its PDF are built while the tests that need neither run.
test-slow: .venv/has-test
	@$(MAKE) $(TOGETHER) pdf slow-library-tests
	$(PYTEST) --dist loadfile --no-loadscope-reorder -m slow $(SITE_TESTS)

slow-library-tests: .venv/has-test
	$(PYTEST) --dist worksteal --quiet -m slow tests $(addprefix --ignore ,$(SITE_TESTS))

test-confinement: .venv/has-check
	$(PYTEST) -m "not slow" tests/course/test_confinement.py tests/course/test_out_of_reach.py

test-all: test test-slow

lint: .venv/has-check $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

# After a change to pyproject.toml. To move to newer versions: make lock UPGRADE=--upgrade
lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras $(UPGRADE) \
	  --no-annotate --custom-compile-command "make lock" --output-file constraints.txt pyproject.toml

bench: .venv/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/settings.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/library.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/tracking.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/leaders.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/linear.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/contextual.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/games.py

bench-arena: .venv/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/arena.py

bench-build: .venv/has-test
	PYTHONPATH=tests $(BIN)/python benchmarks/build.py $(BASELINE)

bench-chaining: .venv/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/chaining.py

bench-grading: .venv/has-test
	$(BIN)/python benchmarks/grading.py

bench-jupyter: .venv/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/redraw.py

bench-page: .venv/has-test book
	PYTHONPATH=web:tests $(BIN)/python benchmarks/arrival.py $(CHAPTERS)
	PYTHONPATH=web:tests $(BIN)/python benchmarks/page.py $(CHAPTERS)

bench-peers: .venv-peers/installed
	PYTHONPATH=lib .venv-peers/bin/python benchmarks/peers.py
	PYTHONPATH=lib .venv-peers/bin/python benchmarks/digit_peers.py

bench-round-robin: .venv/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/round_robin.py

clean:
	rm -rf _build

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -qq "$$(grep '^uv==' constraints.txt)"

# Installs one of the extras in pyproject.toml, some of which include others.
INCLUDED_check := .venv/has-book
INCLUDED_lab := .venv/has-book
INCLUDED_test := .venv/has-book .venv/has-check .venv/has-lab
.venv/has-%: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing Python's packages"
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt \
	  --build-constraints constraints.txt --editable '.[$*]'
	touch $@ $(INCLUDED_$*)

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	touch $@

$(NODE_MODULES): package.json package-lock.json
	npm ci --silent --no-audit --no-fund
