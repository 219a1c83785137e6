"""Finds places where a step's facts would hold."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tutee_ros import srv

from tutee.motion.stages import Places
from tutee.motion.step import Step
from tutee.ros import convert, markers
from tutee.ros.convert_plans import step_from
from tutee.ros.rest import fields_but, rest_message
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.ros.stage_server import StageServer
from tutee.world.world import World


def start(runtime: NodeRuntime) -> None:
    server = StageServer(runtime)

    def find(search: Callable[[World, Step], Places], world: World, request: Any) -> Fields:
        step = step_from(request.step)
        found = search(world, step)
        server.canvas.show(lambda: markers.goals(world.entity(step.moving).shape, found.motions))
        return {
            "motions": [convert.pose_message(motion) for motion in found.motions],
            "scores": convert.packed(found.scores, "d"),
            "costs": convert.packed(found.costs, "d"),
            "rest": rest_message(fields_but(found, "motions", "scores", "costs")),
        }

    server.serve(srv.FindGoals, "~/goals", partial(find, server.stages.places))
    server.serve(srv.FindGoals, "~/stops", partial(find, server.stages.stops))
