"""Finds places where a relation would hold."""

from typing import Any

from tutee_ros import srv

from tutee.motion.stages import Places
from tutee.perception.scene import Scene
from tutee.ros import convert, markers
from tutee.ros.convert_plans import aim_from, shape_from
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.ros.stage_server import StageServer
from tutee.world.shape import Shape


def start(runtime: NodeRuntime) -> None:
    server = StageServer(runtime)

    def reply(shape: Shape, found: Places) -> Fields:
        server.canvas.show(lambda: markers.goals(shape, found.motions))
        return {
            "motions": [convert.pose_message(motion) for motion in found.motions],
            "scores": convert.packed(found.scores, "d"),
            "costs": convert.packed(found.costs, "d"),
        }

    def goals(scene: Scene, request: Any) -> Fields:
        shape = shape_from(request.shape)
        return reply(shape, server.stages.goals(scene, aim_from(request.aim), shape))

    def stops(scene: Scene, request: Any) -> Fields:
        shape = shape_from(request.shape)
        return reply(shape, server.stages.stops(scene, request.aim.moving, shape))

    server.serve(srv.FindGoals, "~/goals", goals)
    server.serve(srv.FindGoals, "~/stops", stops)
