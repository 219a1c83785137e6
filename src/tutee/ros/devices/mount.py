"""Where the camera is: by tf alone, or by a calibration file and tf for the links around it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tf2_msgs.msg import TFMessage

from tutee.formats.handeye import read_mounting
from tutee.formats.profile import FROM_TF
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, make_pose
from tutee.ros.calls import PATIENCE
from tutee.ros.cell import cameras_from, settings_from, world_frame
from tutee.ros.convert import transform_message
from tutee.ros.devices.transforms import Transforms
from tutee.ros.runtime import LATCHED, NodeRuntime

TABLE = "tutee_table"


class Mount:
    """The file is read for each frame, so a new calibration needs no restart.

    It is not published: tf allows one parent, and the camera's driver has claimed its frames'.
    """

    def __init__(self, runtime: NodeRuntime, number: int = 0) -> None:
        self._transforms = Transforms(runtime)
        self._source = cameras_from(runtime.parameters)[number]["calibration"]
        model = settings_from(runtime.parameters).model
        self._link7_from_tcp = model.link7_from_hand @ model.hand.hand_from_tcp
        self._runtime = runtime
        self.world_from_base = make_pose(position=(0, 0, -runtime.parameters["table_height"]))

    def publish_table(self) -> None:
        """`TABLE` has one name for either robot, so that one RViz configuration serves both."""
        base, pose = self._transforms.base, invert(self.world_from_base)
        names = sorted({world_frame(self._runtime.parameters), TABLE} - {base})
        publisher = self._runtime.node.create_publisher(TFMessage, "/tf_static", LATCHED)
        publisher.publish(
            TFMessage(transforms=[transform_message(base, name, pose, 0.0) for name in names])
        )

    def located(self, frame: Frame, optical: str) -> Frame:
        """With its pose and, if it rides on the wrist, its pose on the hand."""
        pose, transforms = self.world_from(optical, frame.stamp), self._transforms
        carrier = optical if self._source == FROM_TF else read_mounting(Path(self._source)).parent
        link7 = transforms.base.removesuffix("0") + "7"
        if link7 not in transforms.ancestry(carrier):
            return replace(frame, world_from_camera=pose)
        tcp = self.world_from_base @ transforms.base_from(link7, frame.stamp) @ self._link7_from_tcp
        return replace(frame, world_from_camera=pose, hand_from_camera=invert(tcp) @ pose)

    def world_from(self, frame: str, stamp: float, patience: float = PATIENCE) -> Floats:
        base_from = self._transforms.base_from
        if self._source == FROM_TF:
            return self.world_from_base @ base_from(frame, stamp, patience)
        mounting = read_mounting(Path(self._source))
        pose: Floats = (
            self.world_from_base
            @ base_from(mounting.parent, stamp, patience)
            @ mounting.parent_from_child
            @ base_from(frame, stamp, patience, base=mounting.child)
        )
        return pose
