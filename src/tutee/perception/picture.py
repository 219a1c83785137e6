"""A scene as a picture: each object tinted, outlined and numbered."""

import colorsys

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from tutee.geometry.arrays import Ints
from tutee.geometry.camera import Frame
from tutee.perception.scene import Scene

_GOLDEN = 0.618034  # successive hues stay far apart


def object_color(number: int) -> tuple[int, int, int]:
    red, green, blue = colorsys.hsv_to_rgb(number * _GOLDEN % 1, 0.85, 1.0)
    return round(255 * red), round(255 * green), round(255 * blue)


def draw_scene(scene: Scene, captions: dict[int, str] | None = None) -> Image.Image:
    """As large as the frame. An object's caption follows its number."""
    pixels = _backdrop(scene.frame)
    labels = scene.labels
    palette = np.array([object_color(number) for number in range(labels.max() + 1)])
    inside = ndimage.minimum_filter(labels, 3) == ndimage.maximum_filter(labels, 3)
    found = labels > 0
    tint = np.where(inside[found], 0.35, 1.0)[:, None]
    pixels[found] = (1 - tint) * pixels[found] + tint * palette[labels[found]]
    picture = Image.fromarray(pixels)
    pen = ImageDraw.Draw(picture)
    font = ImageFont.load_default(max(11, picture.width // 40))
    for number, window in enumerate(ndimage.find_objects(labels), 1):
        if window is None:
            continue
        room = ndimage.distance_transform_edt(np.pad(labels[window] == number, 1))
        row, column = np.unravel_index(room.argmax(), room.shape)
        text = f"{number} {(captions or {}).get(number, '')}".strip()
        half = pen.textlength(text, font) / 2 + 2
        x = min(max(window[1].start + column, half), picture.width - half)
        place = (x, window[0].start + row)
        pen.text(place, text, "white", font, "mm", stroke_width=2, stroke_fill="black")
    return picture


def _backdrop(frame: Frame) -> Ints:
    if frame.color is not None:
        return frame.color.copy()
    seen = frame.depth > 0
    near, far = np.percentile(frame.depth[seen], (2, 98))
    shade = np.interp(frame.depth, (near, far + 1e-6), (230, 60)) * seen
    return np.repeat(shade.astype(np.uint8)[..., None], 3, axis=2)
