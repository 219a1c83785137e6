"""A plan, drawn over the camera's picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import invert, transform
from tutee.grasping.picture import draw_grasp
from tutee.motion.plans import Plan
from tutee.perception.picture import draw_scene
from tutee.world.shape import Shape
from tutee.world.world import World

_GOAL = (255, 214, 0)


def draw_plan(plan: Plan) -> Image.Image:
    """The grasp in green; the object and the hand at the goal in yellow."""
    world, step = plan.world, plan.step
    captions = {step.moving: "move"} | ({} if step.anchor is None else {step.anchor: "anchor"})
    picture = draw_scene(world, captions)
    if plan.goal is not None:
        _draw_move(picture, world, plan.shape, plan.goal)
    if plan.goal is not None and plan.grasp:
        arrived = replace(plan.grasp, world_from_tcp=plan.goal @ plan.grasp.world_from_tcp)
        draw_grasp(picture, world, arrived, "#{:02x}{:02x}{:02x}".format(*_GOAL))
    if plan.grasp:
        draw_grasp(picture, world, plan.grasp)
    return picture


def draw_moves(world: World, moves: Sequence[tuple[int, Floats | None]]) -> Image.Image:
    """Each object that moves, with the numbers of its steps and an arrow for each motion."""
    steps: dict[int, list[str]] = {}
    for index, (number, _) in enumerate(moves, 1):
        steps.setdefault(number, []).append(str(index))
    captions = {number: f"(step {', '.join(each)})" for number, each in steps.items()}
    picture = draw_scene(world, captions)
    shapes = {number: entity.shape for number, entity in world.entities.items()}
    for number, motion in moves:
        if number in shapes and motion is not None:
            _draw_move(picture, world, shapes[number], motion)
            shapes[number] = shapes[number].moved(motion)
    return picture


def _draw_move(picture: Image.Image, world: World, shape: Shape, motion: Floats) -> None:
    def pixels(points: Floats) -> Floats:
        return world.frame.intrinsics.project(transform(invert(world.world_from_camera), points))

    pen = ImageDraw.Draw(picture, "RGBA")
    there = shape.moved(motion)
    outline = cv2.convexHull(pixels(there.corners).astype(np.float32)).ravel().tolist()
    pen.polygon(outline, (*_GOAL, 60), (*_GOAL, 255), width=2)
    pen.point(pixels(there.surface).ravel().tolist(), (*_GOAL, 170))
    tail, tip = pixels(np.array([shape.centre_of_mass, there.centre_of_mass]))
    back = (tail - tip) * 10 / max(np.linalg.norm(tail - tip), 1)
    barbs = [tip + back + side * back[::-1] * (0.5, -0.5) for side in (1, -1)]
    pen.line(np.ravel([tail, tip, barbs[0], tip, barbs[1]]).tolist(), "white", 2)
