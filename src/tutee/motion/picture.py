"""A plan, drawn over the camera's picture."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import invert, transform
from tutee.grasping.picture import draw_grasp
from tutee.motion.plans import Plan
from tutee.perception.picture import draw_scene

_GOAL = (255, 214, 0)


def draw_plan(plan: Plan) -> Image.Image:
    """The grasp in green; the object and the hand at the goal in yellow."""
    world, step = plan.world, plan.step
    captions = {step.moving: "move"} | ({} if step.anchor is None else {step.anchor: "anchor"})
    picture = draw_scene(world, captions)

    def pixels(points: Floats) -> Floats:
        return world.frame.intrinsics.project(transform(invert(world.world_from_camera), points))

    if plan.goal is not None:
        pen = ImageDraw.Draw(picture, "RGBA")
        there = plan.shape.moved(plan.goal)
        outline = cv2.convexHull(pixels(there.corners).astype(np.float32)).ravel().tolist()
        pen.polygon(outline, (*_GOAL, 60), (*_GOAL, 255), width=2)
        pen.point(pixels(there.surface).ravel().tolist(), (*_GOAL, 170))
        tail, tip = pixels(np.array([plan.shape.centre_of_mass, there.centre_of_mass]))
        back = (tail - tip) * 10 / max(np.linalg.norm(tail - tip), 1)
        barbs = [tip + back + side * back[::-1] * (0.5, -0.5) for side in (1, -1)]
        pen.line(np.ravel([tail, tip, barbs[0], tip, barbs[1]]).tolist(), "white", 2)
    if plan.goal is not None and plan.grasp:
        arrived = replace(plan.grasp, world_from_tcp=plan.goal @ plan.grasp.world_from_tcp)
        draw_grasp(picture, world, arrived, "#{:02x}{:02x}{:02x}".format(*_GOAL))
    if plan.grasp:
        draw_grasp(picture, world, plan.grasp)
    return picture
