"""A rig that still knows what its hand holds after a restart."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

from rclpy.serialization import deserialize_message, serialize_message
from tutee_ros import msg

from tutee.formats.files import write_whole
from tutee.motion.supervised_arm import Held, SupervisedArm
from tutee.robot.arm import ArmState
from tutee.ros import convert
from tutee.ros.convert_world import entity_from, entity_message
from tutee.ros.rest import fields_but, rest_from, rest_message

_STILL_OPEN = 0.001  # metres off the opening at which the fingers never began to close


def hand_message(held: Held | None, opening: float | None = None) -> Any:
    message = msg.Hand(opening=convert.packed(opening, "d"))
    if held:
        assert held.thing.cloud.viewpoint is not None
        message.object = [entity_message(held.thing)]
        message.shape = message.object[0].shape
        message.grasp = [convert.grasp_message(held.grasp)]
        message.viewpoint = convert.point_message(held.thing.cloud.viewpoint)
        message.rest = rest_message(fields_but(held, "thing", "grasp"))
    return message


def held_from(message: Any) -> Held | None:
    if not message.object:
        return None
    thing, grasp = entity_from(message.object[0]), convert.grasp_from(message.grasp[0])
    return Held(thing, grasp, **rest_from(message.rest))


class DurableArm(SupervisedArm):
    def keep_in(self, file: Path) -> None:
        """Take over what the file says, and from now on write each change to it."""
        # Without a readable file, half-closed fingers still count as holding something.
        with suppress(OSError, RuntimeError, ValueError):
            hand = deserialize_message(file.read_bytes(), msg.Hand)
            self.held, self._opening = held_from(hand), next(iter(hand.opening), None)
        self._file, self._kept, self._inherited = file, (self.held, self._opening), self.held

    @property
    def stopping(self) -> Event:
        return self._stop

    @property
    def opening(self) -> float | None:
        return self._opening

    def state(self) -> ArmState:
        try:
            state = super().state()
            if self.held and self.held is self._inherited:
                self._inherited = None
                if abs(state.width - self.held.grasp.opening) < _STILL_OPEN:
                    self.held, self._opening = None, state.width  # the fingers never closed
            return state
        finally:
            self._keep()

    def open(self, width: float) -> None:
        try:
            super().open(width)
        finally:
            self._keep()

    def close(self, taken: Held) -> bool:
        self.state()
        write_whole(self._file, serialize_message(hand_message(taken)))  # should this die meanwhile
        return super().close(taken)

    def _keep(self) -> None:
        if (now := (self.held, self._opening)) != self._kept:
            write_whole(self._file, serialize_message(hand_message(*now)))
            self._kept = now
