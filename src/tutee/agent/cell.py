"""What the verbs look with and move: a simulation, a recording or a real robot."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutee.errors import BadInput
from tutee.geometry.camera import Frame
from tutee.robot.arm import Driver
from tutee.robot.settings import Settings
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.agent.recording import Source
    from tutee.formats.scene_file import SceneFile
    from tutee.motion.executor import Executor
    from tutee.motion.plans import Plan
    from tutee.motion.stages import Stages
    from tutee.motion.supervised_arm import SupervisedArm
    from tutee.sim.simulation import Simulation
    from tutee.world.eyes import Eyes

_LOOKS_FOR_A_HAND = 5  # a second apart. After that, the arm still halts for a hand in its way


@dataclass(eq=False)
class Cell:
    eyes: Eyes
    settings: Settings
    rig: SupervisedArm | None = None  # the supervised arm; None for a recording
    stages: Stages | None = None  # where they are not function calls in this process
    simulation: Simulation | None = None  # for scoring and pictures; the robot never reads it
    executor: Executor | None = None  # where another process moves the arm
    confirm: Callable[[Plan], None] | None = None  # returns if the plan may go ahead, or raises
    recording: Path | None = None  # of which it shows the first frame

    @property
    def arm(self) -> Driver | None:
        return self.rig.arm if self.rig else None

    def look(self) -> World:
        return self.rig.look() if self.rig else self.eyes.look()

    def survey(self, *, home: bool) -> World:
        """A look that includes a held object. With `home`, the arm first gets out of the way.

        Where motions are confirmed it stays, and the plan begins with backing off.
        """
        if self.rig is None:
            return self.look()
        if home and self.confirm is None:
            self.rig.home()
        return self.rig.survey()

    def once_hands_left(self, world: World) -> World:
        """Whoever pointed gets a moment to draw back, since a hand hides what a plan needs."""
        for _ in range(_LOOKS_FOR_A_HAND if self.rig else 0):
            if not world.hands:
                break
            began, stamp = time.monotonic(), self.eyes.glimpse().stamp
            while (self.eyes.glimpse().stamp - stamp or time.monotonic() - began) < 1:
                pass
            world = self.survey(home=False)
        return world

    def request(self) -> AbstractContextManager[None]:
        """Keeps the arm to one caller, and spans all that one `rig.stop()` ends."""
        return self.rig.request() if self.rig else nullcontext()

    def stop(self) -> None:
        """From any thread. The arm halts, the hand stays as it is, and the request fails."""
        self.require_rig().stop()

    def home(self) -> None:
        """Move the arm to where it looks from, with whatever it holds."""
        self.require_rig().home()

    def release(self) -> None:
        """Open the hand where it is."""
        self.require_rig().release()

    def recover(self) -> None:
        """Let the arm move again after a reflex."""
        with self.request():
            self.require_rig().arm.recover()

    def require_rig(self) -> SupervisedArm:
        if self.rig is None:
            raise BadInput("no_arm", "A recording has no arm to move. Use --sim.")
        return self.rig

    def true_poses(self) -> dict[str, Any]:
        """The fields that a reply has in simulation, `true_poses` and `referee`; none elsewhere."""
        return self.simulation.truth() if self.simulation else {}


def open_sim(
    scene: str | os.PathLike[str] | SceneFile | Simulation,
    settings: Settings | None = None,
    seed: int = 0,
) -> Cell:
    from tutee.motion.supervised_arm import SupervisedArm
    from tutee.sim.devices import SimArm
    from tutee.sim.physics import SIM_SETTINGS
    from tutee.sim.simulation import Simulation
    from tutee.world.eyes import CameraEyes

    if not isinstance(scene, Simulation):
        scene = Simulation.load(scene, settings or SIM_SETTINGS, seed)
    arm, settings = SimArm(scene.world), scene.world.settings
    eyes = CameraEyes(scene.cameras, arm.state, settings)
    return Cell(eyes, settings, SupervisedArm(arm, eyes, settings), simulation=scene)


def open_recording(frame: Source | Sequence[Source], settings: Settings | None = None) -> Cell:
    """One frame or recording, or a list of calibrated views of one table."""
    from tutee.agent.recording import recorded_cameras
    from tutee.world.eyes import CameraEyes

    sources = [frame] if isinstance(frame, str | os.PathLike | Frame) else list(frame)
    settings = settings or Settings()
    path = None if not sources or isinstance(sources[0], Frame) else Path(sources[0])
    return Cell(CameraEyes(recorded_cameras(sources), None, settings), settings, recording=path)
