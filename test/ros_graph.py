"""A real graph, started as a user starts it, and the calls that a user makes."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage
from tutee_ros import action, srv

from tutee.ros import convert
from tutee.ros.calls import ActionCaller, Caller
from tutee.ros.client import connect
from tutee.ros.inbox import Inbox, best_effort

TUTEE = str(Path(sys.executable).with_name("tutee"))
SLOWEST = 120.0  # only a failing test waits this long
FAST, SETTING_OFF, CRAWL, PAUSED = 8.0, 0.5, 0.05, 0.0
MUG, CUP, CAN = "@0.5,-0.25", "@0.64,-0.02", "@0.45,0.24"  # in config/scene.yaml


def eventually(probe, patience=SLOWEST):
    deadline = time.monotonic() + patience
    while not (found := probe()):
        assert time.monotonic() < deadline, f"{probe} never came true"
        time.sleep(0.02)
    return found


def run_tutee(*words, status=0, prefix=(), typed=""):
    command = [*prefix, TUTEE, *map(str, words), "--json"]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=2 * SLOWEST)
    assert done.returncode == status and done.stdout.startswith("{"), done.stdout + done.stderr
    return json.loads(done.stdout)


class Up:
    """`tutee up`, with its log in a file."""

    def __init__(self, folder, *words, prefix=()):
        self._start(folder, [*prefix, TUTEE, "--memory", folder / "memory", "up", *words])

    def _start(self, folder, command, **options):
        folder.mkdir(exist_ok=True)
        self._log = folder / "up.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.end()
        print(self.log)

    @property
    def log(self):
        return self._log.read_text()

    def wait_until_ready(self):
        eventually(lambda: "Ready: " in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log

    def nodes(self):
        """The process id of each."""
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        commands = {
            int(one): Path(f"/proc/{one}/cmdline").read_text().split("\0") for one in children
        }
        return {words[3]: one for one, words in commands.items() if "tutee.ros" in words}

    def starts(self, node):
        return self.log.count(f"{node}]: Ready.")

    def end(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(SLOWEST)


class Graph:
    @staticmethod
    @contextmanager
    def started(folder, *words):
        with Up(folder, *words, "-p", f"simulator.pace={FAST}") as up, connect() as stack:
            up.wait_until_ready()
            with ThreadPoolExecutor(4) as threads:
                yield Graph(up, stack, threads)

    def __init__(self, up, stack, threads):
        self.up, self.stack, self.runtime, self.later = up, stack, stack.runtime, threads.submit
        self.runtime.patient_until = time.monotonic() + SLOWEST
        self._callers = {}
        self._joints = Inbox(self.runtime, JointState, "joint_states", best_effort(1))
        self._put = self.runtime.node.create_publisher(TFMessage, "simulator/put", 10)
        self.first_poses = self.poses()

    def call(self, service, kind, /, *, reason="", **fields):
        """The reply, which must have failed for this reason, or not at all."""
        reply = self.reply(service, getattr(srv, kind), **fields)
        assert (reply.ok, reply.reason) == (not reason, reason), reply.message
        return reply

    def reply(self, service, kind, /, **fields):
        return self._caller(Caller, kind, service).send(**fields)(SLOWEST)

    def act(self, name, kind, /, *, cancel=None, heard=None, **fields):
        kind = getattr(action, kind)
        feedback = None if heard is None else lambda one: heard.append(one.progress)
        caller = self._caller(ActionCaller, kind, name)
        return caller.run(kind.Goal(**fields), cancel, feedback=feedback)

    def place(self, moving, relation, anchor, **rest):
        return self.act(
            "execution/place", "Place", moving=moving, relation=relation, anchor=anchor, **rest
        )

    def tutee(self, *words, **options):
        return run_tutee(*words, **options)

    def number(self, reference):
        return self.call("teacher/point", "Point", object=reference).id

    def poses(self):
        return eventually(self.stack.true_poses)["true_poses"]

    def position(self, name):
        return self.poses()[name][:3, 3]

    def joints(self):
        """A new reading: the time, seven joints, and the hand's opening."""
        self._joints.take()
        state = eventually(self._joints.take)[-1]
        return (
            convert.seconds_from(state.header.stamp),
            np.array(state.position[:7]),
            2 * state.position[7],
        )

    def wait_for_motion(self, outcome=None):
        """Fails with the request's `outcome`, if that comes first."""
        start = self.joints()[1]

        def moved():
            assert not (outcome and outcome.done()), outcome.result().result.message
            return np.abs(self.joints()[1] - start).max() > 0.005

        eventually(moved)

    def rests(self):
        """Whether the arm keeps still for a simulated second, once it has had time to brake."""
        readings = []
        # It crawls at first, since a stop that is on its way travels by the wall clock.
        for pace, seconds in ((CRAWL, 0.1), (FAST, 0.2), (FAST, 1.0)):
            self.pace(pace)
            until = self.joints()[0] + seconds
            readings.append(eventually(lambda t=until: (now := self.joints())[0] > t and now)[1])
        return np.abs(readings[2] - readings[1]).max() < 0.002

    def pace(self, pace):
        change = Parameter("simulator.pace", value=pace).to_parameter_msg()
        assert (
            self.reply("simulator/set_parameters", SetParameters, parameters=[change])
            .results[0]
            .successful
        )

    def put(self, poses):
        links = [convert.transform_message("", *named, 0.0) for named in poses.items()]

        def arrived():
            self._put.publish(TFMessage(transforms=links))
            now = self.poses()
            return all(np.allclose(now[name], pose, atol=0.01) for name, pose in poses.items())

        eventually(arrived)

    def reset(self):
        self.pace(FAST)
        arm = self.call("execution/get_arm", "GetArm")
        if arm.error:
            self.call("execution/recover", "Command")
        self.call("execution/home", "Home")
        if arm.width < 0.079:
            self.call("execution/release", "Command")
        now = self.poses()
        if not all(
            np.allclose(now[name], pose, atol=0.002) for name, pose in self.first_poses.items()
        ):
            self.put(self.first_poses)

    def hold(self, reference):
        result = self.act("execution/lift", "Place", moving=reference).result
        assert result.ok, result.message
        return result.object

    def start_crawling(self, number):
        """The held object is on its way, so slowly that a test has all the time it needs."""
        self.pace(SETTING_OFF)
        cancel = threading.Event()
        outcome = self.later(self.place, str(number), "at", "0.4,0.0", cancel=cancel)
        self.wait_for_motion(outcome)
        self.pace(CRAWL)
        return outcome, cancel

    @contextmanager
    def killed(self, node):
        """Inside, the node is frozen, so a request to it is under way when `kill` is called."""
        pid, starts = self.up.nodes()[node], self.up.starts(node)
        os.kill(pid, signal.SIGSTOP)
        try:
            yield lambda: os.kill(pid, signal.SIGKILL)
        finally:
            if pid in self.up.nodes().values():
                os.kill(pid, signal.SIGKILL)
        eventually(lambda: self.up.starts(node) > starts)
        eventually(lambda: self.runtime.node.count_publishers(f"/{node}/alive") == 1)

    def _caller(self, cls, kind, name):
        if name not in self._callers:
            self._callers[name] = cls(self.runtime, kind, name)
        self._callers[name].peer.reach(SLOWEST)
        return self._callers[name]
