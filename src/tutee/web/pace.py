"""Holding a simulation to real time, so that a person can watch it and stop it."""

import math
import time

from tutee.sim.physics import Physics

_PAUSE = 0.1  # seconds; a world that falls further behind stood still, and does not catch up


def keep_real_time(world: Physics) -> None:
    began = -math.inf  # by the wall clock, when the world's would have shown zero

    def wait() -> None:
        nonlocal began
        ahead = began + world.time - time.monotonic()
        if ahead < -_PAUSE:
            began = time.monotonic() - world.time
        time.sleep(max(ahead, 0))

    world.watchers.append(wait)
