# Each target builds .venv first if it has to.
PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

# pip installs torch, since it honours the index that a user has set up for their hardware.
# uv installs the rest, several times faster.
INSTALL := $(BIN)/uv pip install --quiet --python .venv --compile-bytecode -c constraints.txt

# Where constraints.txt has wheels. Elsewhere, pip would fail late, and not say what to use.
SUPPORTED := import platform, sys; \
	mac = platform.mac_ver()[0]; \
	fault = "Python " + platform.python_version() if not (3, 11) <= sys.version_info[:2] <= (3, 14) \
	else "a Python for Intel Macs" if mac and platform.machine() != "arm64" \
	else "macOS " + mac if mac and 11 <= int(mac.split(".")[0]) < 14 else ""; \
	sys.exit("error: Ordo needs Python 3.11 to 3.14, on Linux or on Apple silicon with macOS 14 or " \
	"later, and this is " + fault + ". To name another Python: make PYTHON=python3.13" if fault else 0)

.PHONY: repro test pytest debian slow lint bench constraints

repro: .venv/installed
	$(BIN)/dvc repro
	@$(BIN)/ordo show

test: lint pytest

# Following the README and the manual takes half as long as all the rest. CI does both.
TESTS ?= --ignore=tests/docs

pytest: .venv/installed-dev
	$(BIN)/pytest --numprocesses=2 --dist=loadgroup $(TESTS)

# Debian 12's Python is 3.11.2, whose regular expressions and tarfile differ from later ones'.
# It borrows the packages of .venv, so that must be a Python 3.11 too.
DEBIAN_PYTHON ?= /usr/bin/python3.11
READERS := tests/reading tests/sources tests/sentences/documents tests/sentences/corpora \
	tests/concepts/sets $(wildcard tests/cli/test_score*.py)

debian: .venv/installed-dev
	$(DEBIAN_PYTHON) -m venv --without-pip .venv/debian
	echo 'import site; site.addsitedir("$(CURDIR)/.venv/lib/python3.11/site-packages")' \
		> .venv/debian/lib/python3.11/site-packages/borrowed.pth
	.venv/debian/bin/python -m pytest --numprocesses=2 --dist=loadgroup $(READERS)

slow: .venv/installed-dev
	ORDO_SLOW_TESTS=1 $(BIN)/pytest -m slow $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

constraints: .venv/installed
	echo torch==2.13.0 | $(BIN)/uv pip compile pyproject.toml --all-extras --universal --quiet \
		--no-header --no-annotate --constraint - --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c '$(SUPPORTED)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt torch uv
	$(INSTALL) --editable .
	@touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) --editable '.[$*]'
	@touch $@
