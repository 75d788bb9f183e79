PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: train test test-outside test-browser test-ray chromium results check-results install format check-install docs

train: $(INSTALLED)
	$(BIN)/clockwork train cabal $(ARGS)

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

# The checks against OpenSpiel.
test-outside: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt open-spiel
	$(BIN)/pytest tests/outside $(ARGS)

# Whole games in headless Chromium. SCREENSHOTS=DIR keeps pictures of them.
test-browser: $(INSTALLED) chromium
	$(BIN)/pip install --quiet --constraint constraints.txt playwright
	$(BIN)/pytest tests/cli/browser $(ARGS)

# Debian's, unless one is installed already.
chromium:
	command -v chromium || { $(SUDO) apt-get update -q && $(SUDO) apt-get install -qy --no-install-recommends chromium fonts-dejavu-core; }

# Ray looks outward by default, so its tests run in a network namespace that has only loopback.
test-ray: $(INSTALLED)
	command -v ip || { $(SUDO) apt-get update -q && $(SUDO) apt-get install -qy --no-install-recommends iproute2; }
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[rllib]'
	unshare -rn sh -c 'ip link set lo up && exec "$$@"' - $(BIN)/pytest tests/training/cluster $(ARGS)

# Runs everything in configs/results/manifest.toml again, which takes hours. ARGS picks a part, as in ARGS=cabal/.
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

# Rewrites the observation tables and game pictures in docs/.
docs: $(INSTALLED)
	$(BIN)/python docs/generate.py

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,web]'
	touch $@
