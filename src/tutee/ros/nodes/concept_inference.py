"""Says how likely each fact holds in a world."""

from collections.abc import Iterator, Sequence
from typing import Any

from tutee_ros import srv

from tutee.goals.facts import Fact
from tutee.ros import convert, markers
from tutee.ros.convert_plans import goal_from
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.ros.stage_server import StageServer
from tutee.world.world import World


def start(runtime: NodeRuntime) -> None:
    server = StageServer(runtime)

    def judge(world: World, request: Any) -> Fields:
        facts = goal_from(request.goal).facts
        scores = server.stages.judge(world, facts)
        server.canvas.show(lambda: _drawing(world, facts, scores))
        return {"score": float(min(scores, default=1)), "scores": convert.packed(scores, "d")}

    server.serve(srv.Judge, "~/judge", judge)


def _drawing(world: World, facts: Sequence[Fact], scores: Sequence[float]) -> Iterator[Any]:
    for fact, score in zip(facts, scores, strict=True):
        start, end = (world.entity(fact.objects[at]).centre for at in (0, -1))
        color = markers.GREEN if score > 0.5 else markers.RED
        yield from markers.relation(start, end, f"{fact.relation}: {score:.2f}", color)
