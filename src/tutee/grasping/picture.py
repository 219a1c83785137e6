"""A grasp drawn over the camera's picture."""

import numpy as np
from PIL import Image, ImageDraw

from tutee.geometry.poses import invert, transform
from tutee.grasping.grasp import Grasp
from tutee.perception.scene import Scene
from tutee.robot.hand import PALM_DEPTH, TIP_REACH


def draw_grasp(picture: Image.Image, scene: Scene, grasp: Grasp, color: str = "#00e676") -> None:
    """Draws the open fingers, the palm and the wrist on a picture of the frame's size."""
    half, palm = grasp.opening / 2, -PALM_DEPTH
    strokes = [
        [(0, -half, TIP_REACH), (0, -half, palm), (0, half, palm), (0, half, TIP_REACH)],
        [(0, 0, palm), (0, 0, palm - 0.05)],
    ]
    camera_from_tcp = invert(scene.world_from_camera) @ grasp.world_from_tcp
    pen = ImageDraw.Draw(picture)
    for ink, width in (("black", 5), (color, 3)):
        for stroke in strokes:
            pixels = scene.frame.intrinsics.project(transform(camera_from_tcp, np.array(stroke)))
            pen.line(pixels.ravel().tolist(), fill=ink, width=width, joint="curve")
