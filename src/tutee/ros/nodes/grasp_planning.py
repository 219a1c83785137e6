"""Finds grasps for an object, the taught ones first."""

from typing import Any

from tutee_ros import srv

from tutee.ros import convert, markers
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.ros.stage_server import StageServer
from tutee.world.world import World

_SHOWN = 8


def start(runtime: NodeRuntime) -> None:
    server = StageServer(runtime)

    def grasps(world: World, request: Any) -> Fields:
        found = server.stages.grasps(world, request.object)
        server.canvas.show(lambda: map(markers.grasp, found[:_SHOWN]))
        return {"grasps": [convert.grasp_message(grasp) for grasp in found]}

    server.serve(srv.FindGrasps, "~/grasps", grasps)
