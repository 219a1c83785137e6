"""A camera and an arm as a user would write them, over the simulator's physics."""

from dataclasses import replace

from tutee.formats.scene_file import CameraEntry, EventEntry
from tutee.sim.devices import SimArm
from tutee.sim.simulation import Simulation


class MyArm:
    def __init__(self, world):
        self.world, self.started = world, 0
        self._hand = SimArm(world)

    def state(self):
        return self.world.drive.state()

    def start(self, trajectory):
        self.started += 1
        self.world.drive.start(trajectory)

    def halt(self):
        self.world.drive.halt()

    def move_fingers(self, width):
        self._hand.move_fingers(width)

    def grasp(self, force):
        self._hand.grasp(force)

    def recover(self):
        self._hand.recover()

    def simulate(self, seconds):
        self.world.step(seconds)


class MyCamera:
    def __init__(self, camera):
        self._camera = camera

    def capture(self):
        seen = self._camera.expose()
        return replace(seen, stamp=0.0)


class QuickCamera(MyCamera):
    def glimpse(self):
        return self._camera.glimpse()


def devices(*props, camera=QuickCamera, arm=MyArm, events=(), wrist=False):
    """The simulation, a camera and an arm."""
    simulation = Simulation.of(
        props,
        camera=CameraEntry(width=320, height=240, wrist=wrist),
        events=[EventEntry(**event) for event in events],
    )
    return simulation, camera(simulation.camera), arm(simulation.world)
