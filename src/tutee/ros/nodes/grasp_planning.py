"""Finds grasps for an object, the taught ones first."""

from typing import Any

from tutee_ros import srv

from tutee.perception.scene import Scene
from tutee.ros import convert, markers
from tutee.ros.stage_server import StageServer
from tutee.ros.station import Fields, Station

_SHOWN = 8


def start(station: Station) -> None:
    server = StageServer(station)

    def grasps(scene: Scene, request: Any) -> Fields:
        found = server.stages.grasps(scene, request.object)
        server.canvas.show(lambda: map(markers.grasp, found[:_SHOWN]))
        return {"grasps": [convert.grasp_message(grasp) for grasp in found]}

    server.serve(srv.FindGrasps, "~/grasps", grasps)
