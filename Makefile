BIN := .venv/bin
.PHONY: demo setup ros test lint

demo: setup
	$(BIN)/tutee demo

setup:
	@scripts/setup.sh

ros: setup
	@scripts/ros.sh

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint ros
	$(BIN)/pytest --ignore test/ros
	@scripts/system-packages.sh iproute2
	scripts/isolated.sh $(BIN)/pytest test/ros
