"""Looking, pointing, and teaching objects, affordances and grasps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from geometry_msgs.msg import PointStamped, Vector3
from tutee_ros import msg, srv

from tutee.agent.looking import Inventory
from tutee.errors import BadInput, TuteeError
from tutee.formats.photos import Photo, read_photo
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import transform
from tutee.language.references import object_touched
from tutee.objects.learner import SHAPE, Answer
from tutee.ros import convert, markers
from tutee.ros.cell import world_frame
from tutee.ros.devices.transforms import Transforms
from tutee.ros.runtime import Fields
from tutee.ros.teaching.context import TeacherContext


class ObjectServices:
    def __init__(self, context: TeacherContext) -> None:
        self._context, agent, runtime = context, context.agent, context.runtime
        self._transforms, self._canvas = Transforms(runtime), markers.Canvas(runtime)
        self._world = world_frame(runtime.parameters)
        context.serve(srv.Look, "look", self.look)
        context.serve(srv.Point, "point", self.point)
        for suffix, teach, ask, correct in (
            ("", agent.teach_object, agent.ask_object, agent.correct_object),
            ("_affordance", agent.teach_affordance, agent.ask_affordance, agent.correct_affordance),
        ):
            context.serve(srv.Teach, f"teach{suffix}", partial(self.name, teach))
            context.serve(srv.Ask, f"ask{suffix}", partial(self.ask, ask))
            context.serve(srv.Correct, f"correct{suffix}", partial(self.name, correct))
        context.serve(srv.SetObject, "set_object", self.set_object)
        context.serve(srv.TeachGrasp, "teach_grasp", self.teach_grasp)
        runtime.node.create_subscription(
            PointStamped, "clicked_point", lambda at: runtime.spawn(lambda: self._click(at)), 1
        )

    def look(self, _: Any) -> Fields:
        sight = self._context.agent.look(self._context.cell)
        self._canvas.show(lambda: _drawing(sight))
        objects = [
            msg.SeenObject(
                id=int(one.id),
                category=one.category or "",
                confidence=float(one.confidence),
                centre=convert.point_message(one.centre),
                size=convert.point_message(one.size, Vector3),
                fixed=one.fixed,
                color=one.color or "",
                support=int(one.support or 0),
                hidden=one.hidden,
            )
            for one in sight.objects
        ]
        relations = [
            f"{one.moving} {one.concept} {one.anchor or ''}".strip() for one in sight.relations
        ]
        named = [
            f"{one.id}: {one.category or 'unknown'} @{one.centre[0]:.2f},{one.centre[1]:.2f}"
            for one in sight.objects
        ]
        words = "; ".join(named) or "The table is empty."
        return {
            "objects": objects,
            "relations": relations,
            "pointed_at": int(sight.pointed_at or 0),
            "message": f"{words} {sight.gesture}".strip(),
        }

    def point(self, request: Any) -> Fields:
        context = self._context
        context.pointed = None  # a miss must not leave the earlier choice
        scene = context.cell.look()
        if request.object:
            thing = context.agent.find_object(scene, request.object)
        else:
            frame, stamp = request.point.header.frame_id or self._world, scene.frame.stamp
            base_from_frame = self._transforms.base_from(frame, stamp, 1.0, base=self._world)
            thing = object_touched(
                scene, transform(base_from_frame, convert.xyz(request.point.point))
            )
        context.pointed = scene, thing
        tail, tip = (markers.over(thing.centre, thing.size, rise) for rise in (0.15, 0.05))
        self._canvas.show(lambda: [markers.arrow("pointed", tail, tip, markers.YELLOW)])
        return {"id": int(thing.id), "message": f"An empty `object` now means object {thing.id}."}

    def name(self, verb: Callable[[str, Any], Any], request: Any) -> Fields:
        lesson = verb(request.category, self._seen(request))
        name, views, *_ = vars(lesson).values()
        return {
            "category": name,
            "views": views,
            "seen_by": getattr(lesson, "seen_by", SHAPE),
            "message": f"Learned: {name} (views: {views}).",
        }

    def ask(self, verb: Callable[[Any], Answer], request: Any) -> Fields:
        answer = verb(self._seen(request))
        return {
            "category": answer.category or "",
            "best": answer.best or "",
            "confidence": float(answer.confidence),
            "seen_by": answer.seen_by,
            "message": answer.category or "Unknown.",
        }

    def _seen(self, request: Any) -> Cloud | Photo:
        if not request.photo:
            return self._context.find(request.object).cloud
        if request.object:
            raise BadInput("bad_usage", "Give either an `object` or a `photo`.")
        return read_photo(request.photo)

    def set_object(self, request: Any) -> Fields:
        now = self._context.agent.set_object(
            request.category,
            affordances=request.affordances,
            properties=request.properties,
            also=request.also,
            remove=request.remove,
        )
        return {"message": f"{now.name}: {', '.join(now.in_words()) or 'none'}."}

    def teach_grasp(self, request: Any) -> Fields:
        context = self._context
        if len(request.pose):
            reference, pose = context.reference(request.object), list(request.pose)
            scene = context.cell.look()
        else:  # the guided hand now hides the object, so the earlier view counts
            (scene, thing), rig = context.require_pointed(), context.cell.require_rig()
            reference, pose = str(thing.id), rig.kinematics.tcp(rig.arm.state().joints).tolist()
            if request.object and context.agent.find_object(scene, request.object) is not thing:
                raise BadInput("nothing_pointed_at", "Point at that object, then guide the hand.")
        taught = context.agent.teach_grasp(scene, reference, pose, request.affordance or None)
        words = f"Learned grasp {taught.id} for the affordance {taught.affordance}."
        return {"id": taught.id, "affordance": taught.affordance, "message": words}

    def _click(self, point: Any) -> None:
        try:
            with self._context.lock:
                words = self.point(srv.Point.Request(point=point))["message"]
        except TuteeError as error:
            words = error.message
        self._context.runtime.say(words)


def _drawing(sight: Inventory) -> Iterator[Any]:
    centres = {one.id: one.centre for one in sight.objects}
    for one in sight.objects:
        if one.category:
            yield markers.text("names", markers.over(one.centre, one.size, 0.05), one.category)
    for held in sight.relations:
        yield from markers.relation(
            centres[held.moving], centres[held.anchor or held.moving], held.concept
        )
