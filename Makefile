BIN := .venv/bin
.PHONY: demo setup ros pytest tools lint test test-python test-ros test-real

demo:
	@scripts/setup.sh bags exr
	$(BIN)/tutee demo

setup:
	@scripts/setup.sh bags exr bench train vision voice
	-@$(BIN)/tutee object model

ros:
	@scripts/setup.sh bags ros
	@scripts/ros.sh

pytest:
	@scripts/setup.sh test

tools:
	@scripts/setup.sh bags exr dev ros train vision voice

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The ROS tests come last and alone, since a graph needs both cores of a small machine.
test: tools
	@scripts/system-packages.sh cmake g++ iproute2
	$(MAKE) --jobs=2 ros test-python
	$(MAKE) test-ros

test-python: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --ignore test/ros --ignore test/examples --numprocesses=auto --maxprocesses=4 --dist=loadfile

test-ros:
	@scripts/franka-sim.sh
	scripts/isolated.sh $(BIN)/pytest test/ros test/examples

# Against the sourced MoveIt, ros2_control and Franka packages, on mock hardware. After `make ros`.
test-real: pytest
	scripts/isolated.sh $(BIN)/pytest -rfEs test/real
