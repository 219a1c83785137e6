"""An FR3 with Franka's hand as a `tutee.Arm`, through `pip install pylibfranka`.

The robot wants a command every millisecond, and pylibfranka holds Python's lock while it waits.
So the arm and the hand each get a process, and a program that uses this needs the usual
`if __name__ == "__main__":`.
"""

import multiprocessing
import signal
from contextlib import suppress

import numpy as np
import pylibfranka as franka

import tutee

# The gains of Franka's own ROS driver, to which tutee's sense of touch is tuned.
STIFFNESS = np.array([600, 600, 600, 600, 250, 150, 50])
DAMPING = np.array([30, 30, 30, 30, 10, 10, 5])
TORQUE_STEP = 0.99  # Nm in a millisecond; the robot stops at 1


class FR3:
    """Unlock the joints and activate FCI in Desk first. `realtime` demands a real-time kernel."""

    model = "fr3"

    def __init__(self, address, realtime=True):
        self._width = multiprocessing.RawValue("d")
        self._arm = Process(run_arm, address, realtime)
        self._hand = Process(run_hand, address, self._width)
        self._hand.ask("wake")

    def state(self):
        joints, error, force, stamp = self._arm.ask("state")
        return tutee.ArmState(joints, self._width.value, error, force, stamp)

    def start(self, trajectory):
        self._arm.ask("start", trajectory)

    def halt(self):
        self._arm.ask("halt")

    def recover(self):
        self._arm.ask("recover")

    def move_fingers(self, width):
        self._hand.ask("move", width)

    def grasp(self, force):
        self._hand.ask("grasp", force)

    def close(self):
        self._arm.close()
        self._hand.close()


def run_arm(pipe, address, realtime):
    """A spring and a damper on each joint. Unlike position control, that survives a late packet."""
    config = franka.RealtimeConfig.kEnforce if realtime else franka.RealtimeConfig.kIgnore
    robot, control, error = franka.Robot(address, config), None, ""
    way, began = holding(robot.read_once().q), 0.0
    way.at(0.0)  # the first call loads SciPy, for which the loop has no time
    while True:
        try:
            if not (control or error):
                way, control = holding(robot.read_once().q), robot.start_torque_control()
            state = control.readOnce()[0] if control else robot.read_once()
            now = state.time.to_sec()
            if control:
                pull = STIFFNESS * (way.at(now - began) - state.q)
                wanted = pull + DAMPING * (way.at(now - began, 1) - state.dq)
                step = np.clip(wanted - state.tau_J_d, -TORQUE_STEP, TORQUE_STEP)
                control.writeOnce(franka.Torques(state.tau_J_d + step))
        except (franka.ControlException, franka.CommandException) as refusal:
            control, error = None, str(refusal).splitlines()[0]
            continue
        if pipe.poll():
            command, trajectory = pipe.recv()
            if command == "start":
                way, began = trajectory, now
            elif command == "halt":
                way = holding(state.q)
            elif command == "recover" and error:
                try:
                    robot.automatic_error_recovery()
                    error = ""
                except franka.CommandException as refusal:  # as while the stop button is down
                    error = str(refusal)
            # libfranka gives the force that the robot exerts, and zeros near a singularity.
            force = -np.array(state.O_F_ext_hat_K[:3])
            pipe.send((state.q, error, force if force.any() else None, now))


def holding(joints):
    return tutee.Trajectory(np.array([0.0, 1.0]), np.array([joints, joints]), np.zeros((2, 7)))


def run_hand(pipe, address, width):
    hand = franka.Gripper(address)
    while True:
        command, value = pipe.recv() if pipe.poll() else (None, None)
        if command == "move":
            hand.move(value, 0.1)
        elif command == "grasp":
            hand.grasp(0.0, 0.05, value, 0.09, 0.09)  # so wide a tolerance accepts any object
        width.value = hand.read_once().width
        if command:
            pipe.send(None)


class Process:
    """Runs `serve(pipe, ...)` until it is closed, or this program ends."""

    def __init__(self, serve, *arguments):
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("spawn").Process(
            target=self._run, args=(serve, theirs, *arguments), daemon=True
        )
        self._process.start()
        self._asked = self._answered = 0

    def ask(self, command, value=None):
        self._pipe.send((command, value))
        self._asked += 1
        while self._answered < self._asked:  # Ctrl-C may have left an earlier answer unread
            answer = self._pipe.recv()
            self._answered += 1
        return answer

    def close(self):
        self._pipe.close()
        self._process.join()

    @staticmethod
    def _run(serve, *arguments):
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, it must still hear `halt`
        with suppress(EOFError, ConnectionError):
            serve(*arguments)
