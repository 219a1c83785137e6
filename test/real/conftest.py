"""tutee against the shell's real MoveIt and ros2_control, on mock hardware: `make test-real`.

It runs only in a network namespace of its own, from which no robot can be reached.
"""

import socket
from importlib.util import find_spec

import pytest

pytest.register_assert_rewrite("planner_contract")

ISOLATED = [name for _, name in socket.if_nameindex()] == ["lo"]
if find_spec("rclpy") and find_spec("tutee_ros") and ISOLATED:

    def pytest_report_header():
        from real_packages import report

        return report()

else:
    collect_ignore_glob = ["*.py"]
