"""Generated objects with made-up prints, as different cameras in different rooms would see them."""

import colorsys
import string
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter

from tutee.geometry.arrays import Floats, Ints, length, unit
from tutee.geometry.cloud import Cloud
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, transform
from tutee.objects.rendered import behind_a_neighbour, dropped_rotation, shoot
from tutee.shapes.sensor import add_sensor_noise

_SIDE = 128  # of a print, in pixels
_FEWEST_POINTS = 80


@dataclass(frozen=True, eq=False)
class Printed:
    mesh: Mesh
    faces: Floats  # 3 x side x side x RGB: the print as seen along x, y and z

    def view(self, rng: np.random.Generator, *, tidy: bool) -> Cloud:
        """A `tidy` one is as a teacher shows it: standing, and in plain view."""
        lying = not tidy and rng.random() < 0.2
        shot = shoot(self.mesh, dropped_rotation(self.mesh, rng) if lying else np.eye(3), rng)
        hit = shot.depth > 0
        places = transform(invert(shot.world_from_mesh), shot.cloud(shot.depth, hit).points)
        normals = shot.rendering.normals[hit] @ shot.world_from_camera[:3, :3].T
        image = np.empty((*hit.shape, 3))
        image[:] = rng.uniform(0.15, 0.8) * rng.uniform(0.7, 1, 3)
        image[hit] = self._paint(places, normals @ shot.world_from_mesh[:3, :3])
        image[hit] *= _shading(normals, rng)
        image = _through_a_camera(image, rng)

        depth = add_sensor_noise(shot.depth, rng, rng.uniform(0.3, 1.3))
        seen = depth > 0
        cloud = shot.cloud(depth, seen)
        kept = cloud.points[:, 2] > rng.uniform(-0.004, 0.008)
        if not tidy and rng.random() < 0.3:
            kept &= ~behind_a_neighbour(np.argwhere(seen), rng)
        cloud = Cloud(cloud.points, image[seen], cloud.viewpoint)
        return _warped(cloud.select(kept) if kept.sum() > _FEWEST_POINTS else cloud, rng)

    def _paint(self, places: Floats, normals: Floats) -> Floats:
        cells = ((places - self.mesh.centre) / self.mesh.size + 0.5).clip(0, 0.999) * _SIDE
        x, y, z = cells.astype(int).T
        face = np.abs(normals).argmax(axis=1)
        colors: Floats = self.faces[face, np.where(face == 2, y, -1 - z), np.where(face, x, y)]
        return colors


def printed(mesh: Mesh, rng: np.random.Generator, *, package: bool) -> Printed:
    """A package has panels and words. Other things are mostly plain."""

    def color() -> tuple[int, ...]:
        hue = rng.random() if rng.random() < 0.6 else rng.uniform(-0.05, 0.17) % 1
        saturation = rng.uniform(0, 0.12) if rng.random() < 0.4 else rng.uniform(0.4, 1)
        rgb = colorsys.hsv_to_rgb(hue, saturation, rng.uniform(0.02, 1) ** 0.5)
        return tuple(int(255 * each) for each in rgb)

    ground, *inks = (color() for _ in range(5))
    word = "".join(rng.choice(list(string.ascii_uppercase), rng.integers(3, 8)))
    marks = 9 if package else rng.choice([0, 0, 2])
    faces: list[Ints] = []
    for _ in range(3):
        face = Image.new("RGB", (_SIDE, _SIDE), ground)
        draw = ImageDraw.Draw(face)
        for mark in range(marks):
            ink, corner = inks[rng.integers(len(inks))], rng.uniform(-0.1, 0.8, 2) * _SIDE
            box = [*corner, *(corner + rng.uniform(0.1, 0.6, 2) * _SIDE)]
            if mark % 3 == 2:
                font = ImageFont.load_default(rng.uniform(10, 30))
                draw.text((corner[0] / 3, corner[1]), word, ink, font, stroke_width=1)
            else:
                (draw.ellipse if mark % 3 else draw.rectangle)(box, ink)
        faces.append(np.asarray(face))
    return Printed(mesh, np.array(faces) / 255)


def _shading(normals: Floats, rng: np.random.Generator) -> Floats:
    light, ambient = unit(np.array([0.5, 0, 1]) + rng.normal(0, 0.5, 3)), rng.uniform(0.45, 0.85)
    shade: Floats = ambient + (1 - ambient) * np.abs(normals @ light)[:, None]
    return shade


def _through_a_camera(image: Floats, rng: np.random.Generator) -> Floats:
    """Its saturation, curve, exposure, white balance, blur, noise, and offset from the depth."""
    grey = image.mean(axis=2, keepdims=True)
    image = (grey + (image - grey) * np.exp(rng.normal(0, 0.18))).clip(0, 1)
    gains = rng.normal(0.05, 0.22) + rng.normal(0, 0.06) * np.array([1, 0, -1])
    image = image ** np.exp(rng.normal(0, 0.15)) * np.exp(gains + rng.normal(0, 0.02, 3))
    image = gaussian_filter(image, rng.uniform(0.4, 1), axes=(0, 1))
    image += rng.normal(0, 0.01, image.shape)
    return np.roll(image.clip(0, 1), rng.integers(-2, 3, 2), (0, 1))


def _warped(cloud: Cloud, rng: np.random.Generator) -> Cloud:
    """Depth cameras differ in scale, in waves along the ray, and in how flat they make things."""
    assert cloud.viewpoint is not None
    middle, rays = cloud.points.mean(axis=0), unit(cloud.points - cloud.viewpoint)
    offsets = cloud.points - middle
    waves = np.sin(offsets @ rng.normal(0, 60, (3, 4)) + rng.uniform(0, 2 * np.pi, 4)).sum(axis=1)
    relief = offsets @ rays.mean(axis=0)
    along = rng.uniform(0.001, 0.003) * waves + rng.uniform(-0.3, 0.1) * relief
    if rng.random() < 0.4:  # the outline trails off toward what is behind it
        outward = length(offsets - rays * relief[:, None])
        along += (outward > np.quantile(outward, 0.95)) * rng.uniform(0, 0.03, len(along))
    scale = np.exp(rng.normal(0, 0.07) + rng.normal(0, 0.04, 3))
    return Cloud(middle + offsets * scale + rays * along[:, None], cloud.colors, cloud.viewpoint)
