"""Says how likely a relation holds in a scene."""

from typing import Any

from tutee_ros import srv

from tutee.perception.scene import Scene
from tutee.ros import markers
from tutee.ros.convert_plans import aim_from
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.ros.stage_server import StageServer
from tutee.world.shape import object_by_id


def start(runtime: NodeRuntime) -> None:
    server = StageServer(runtime)

    def judge(scene: Scene, request: Any) -> Fields:
        aim = aim_from(request.aim)
        score = float(server.stages.judge(scene, aim))
        ends = [object_by_id(scene, one or aim.moving).centre for one in (aim.moving, aim.anchor)]
        words = f"{aim.relation or 'at'}: {score:.2f}"
        color = markers.GREEN if score > 0.5 else markers.RED
        server.canvas.show(lambda: markers.relation(ends[0], ends[1], words, color))
        return {"score": score}

    server.serve(srv.Judge, "~/judge", judge)
