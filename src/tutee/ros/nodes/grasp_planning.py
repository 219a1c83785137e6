"""Finds grasps for an object, the taught ones first."""

from typing import Any

from tutee_ros import srv

from tutee.perception.scene import Scene
from tutee.ros import convert, markers
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.ros.stage_server import StageServer

_SHOWN = 8


def start(runtime: NodeRuntime) -> None:
    server = StageServer(runtime)

    def grasps(scene: Scene, request: Any) -> Fields:
        found = server.stages.grasps(scene, request.object)
        server.canvas.show(lambda: map(markers.grasp, found[:_SHOWN]))
        return {"grasps": [convert.grasp_message(grasp) for grasp in found]}

    server.serve(srv.FindGrasps, "~/grasps", grasps)
