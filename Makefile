BIN := .venv/bin
.PHONY: demo setup test lint

demo: setup
	$(BIN)/tutee demo

setup:
	@scripts/setup.sh

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest
