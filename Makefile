PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
LOWEST := .venv-lowest
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# Written so that any Python can run it.
CHECK_PYTHON := import sys; sys.version_info >= (3, 11) or sys.exit( \
	"$(PYTHON) is Python %d.%d, but Clockwork RL needs 3.11 to 3.14. Name another, as in: make PYTHON=python3.12" \
	% sys.version_info[:2])

.PHONY: train check lint pytest test test-outside test-lowest test-browser test-ray chromium results check-results install format check-install docs generate

train: $(INSTALLED)
	$(BIN)/clockwork train cabal $(ARGS)

# For the edit loop: leaves out the tests that compile a big game, train, or start other processes.
check: lint
	$(BIN)/pytest -n 2 -m 'not big_game and not slow' $(ARGS)

# Side by side, since pyright leaves a core idle.
test: $(INSTALLED)
	$(MAKE) --jobs=2 --no-print-directory lint pytest

pytest: $(INSTALLED)
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

# The checks with other libraries.
test-outside: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt open-spiel supersuit tianshou torchrl mlflow-skinny sqlalchemy alembic rliable
	$(BIN)/pytest tests/outside $(ARGS)

# Tests in an environment of its own, with the lowest version of each dependency that pyproject.toml allows.
test-lowest: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[chat,onnx,tune,web]'
	$(BIN)/uv pip install --quiet --python $(LOWEST) httpx hypothesis ipykernel nbclient onnxruntime pytest pytest-xdist
	$(LOWEST)/bin/pytest -n 2 --dist loadgroup $(ARGS)

# Whole games and the docs site in headless Chromium. SCREENSHOTS=DIR keeps pictures of the games.
test-browser: $(INSTALLED) chromium docs
	$(BIN)/pip install --quiet --constraint constraints.txt playwright
	$(BIN)/pytest tests/cli/browser $(ARGS)

# Debian's, unless one is installed already.
chromium:
	command -v chromium || { $(SUDO) apt-get update -q && $(SUDO) apt-get install -qy --no-install-recommends chromium fonts-dejavu-core; }

# Ray looks outward by default, so its tests run in a network namespace that has only loopback.
test-ray: $(INSTALLED)
	command -v ip || { $(SUDO) apt-get update -q && $(SUDO) apt-get install -qy --no-install-recommends iproute2; }
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[rllib]'
	unshare -rn sh -c 'ip link set lo up && exec "$$@"' - $(BIN)/pytest tests/evaluation/cluster $(ARGS)

# Runs everything in benchmarks/manifest.toml again, which takes hours. ARGS picks a part, as in ARGS=cabal/.
results: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python benchmarks/results.py rebuild $(ARGS)

# Evaluates the shipped agents again, and fails if a published figure is outside the interval found.
check-results: $(INSTALLED)
	$(BIN)/python benchmarks/results.py check $(ARGS)

install: $(INSTALLED)

format: $(INSTALLED)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Installs from a wheel and from a git URL into new environments, and trains there.
check-install: $(INSTALLED)
	bash benchmarks/check-install.sh $(ARGS)

# Builds the site, which opens at build/docs/index.html. Any warning fails it, and so does a dead link.
docs: $(INSTALLED)-docs
	rm -rf build/docs build/doctrees
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs/site --doctree-dir build/doctrees . build/docs

# Rewrites the parts of docs/ that come from the code. ARGS=text leaves out the pictures, which compile every game.
generate: $(INSTALLED)
	$(BIN)/python -m docs.generators $(ARGS)

$(INSTALLED)-docs: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[docs]'
	touch $@

$(INSTALLED): pyproject.toml constraints.txt
	@test -x $(BIN)/pip || $(PYTHON) -c '$(CHECK_PYTHON)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[chat,dev,onnx,tune,web]'
	touch $@
