"""`tutee stop` over DDS, where execution may be found late or not at all."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from ros_graph import eventually
from tutee_ros import srv

from tutee.errors import CannotDo
from tutee.ros import client
from tutee.ros.calls import ActionCaller
from tutee.ros.runtime import NodeRuntime
from tutee.ros.sim.controllers import serve_goals

CONTROLLER = "arm/follow"


@pytest.fixture
def execution(request):
    """A node of that name, with an idle controller and no services yet."""
    runtime = NodeRuntime("execution", namespace=f"/distant_{os.getpid()}_{id(request)}")

    def move_until_cancelled(handle):
        eventually(lambda: handle.is_cancel_requested)
        return False, FollowJointTrajectory.Result()

    serve_goals(runtime, FollowJointTrajectory, CONTROLLER, move_until_cancelled)
    runtime.start()
    yield runtime
    runtime.close()


@pytest.fixture
def stop(execution):
    with client.connect(execution.node.get_namespace()) as stack, ThreadPoolExecutor() as pool:
        yield lambda: pool.submit(stack.stop)


def test_it_cancels_each_new_motion_until_execution_is_found(execution, stop, monkeypatch):
    monkeypatch.setattr(client, "PATIENCE", 60)
    monkeypatch.setattr(client, "_DISCOVERY", 0)
    stopping = stop()
    controller = ActionCaller(execution, FollowJointTrajectory, CONTROLLER)
    for _ in range(2):
        time.sleep(0.3)
        assert controller.run(FollowJointTrajectory.Goal()).status == GoalStatus.STATUS_CANCELED
    assert not stopping.done()
    execution.serve(srv.Command, "~/stop", lambda _: {"message": "Heard."})
    assert stopping.result() == "Heard."


def test_it_fails_if_execution_is_silent_and_there_was_no_motion_to_cancel(
    execution, stop, monkeypatch
):
    monkeypatch.setattr(client, "PATIENCE", 1.5)
    monkeypatch.setattr(client, "_DISCOVERY", 0)
    execution.serve(srv.Command, "~/stop", lambda _: execution.closing.wait() and {})
    with pytest.raises(CannotDo, match="stop button"):
        stop().result()
