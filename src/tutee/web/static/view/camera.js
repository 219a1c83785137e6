// A level camera that circles a target. Its frame has x right, y down and z forward.

import { DEGREE, add, dot, transform } from "./poses.js";

export const NEAR = 0.03;
const FIELD_OF_VIEW = 32 * DEGREE; // across the shorter side

// The orbit from which all of the focus's points are in view, clear of the margins (in pixels).
export function fitted({ points, least, ...focus }, width, height, margins) {
  const orbit = { ...focus };
  for (let round = 0; round < 4; round++) {
    const camera = new Camera(orbit, width, height);
    const pixels = points.map((point) => camera.pixel(point)).filter(Boolean);
    const [low, high] = [Math.min, Math.max].map((end) => [0, 1].map((axis) => end(...pixels.map((pixel) => pixel[axis]))));
    const needed = [width, height].map((side, axis) => (high[axis] - low[axis]) / Math.max(side - 2 * margins[axis], side / 2));
    orbit.centre = camera.atDepth(add(low, add(high, low, -1), 0.5), camera.distance);
    orbit.radius = Math.max(orbit.radius * Math.max(...needed), least);
  }
  return orbit;
}

export class Camera {
  constructor({ centre, radius, yaw, pitch }, width, height) {
    const [cy, sy] = [Math.cos(yaw * DEGREE), Math.sin(yaw * DEGREE)];
    const [cp, sp] = [Math.cos(pitch * DEGREE), Math.sin(pitch * DEGREE)];
    this.right = [-sy, cy, 0];
    this.down = [sp * cy, sp * sy, -cp];
    this.forward = [-cp * cy, -cp * sy, -sp];
    this.distance = radius / Math.tan(FIELD_OF_VIEW / 2);
    this.eye = add(centre, this.forward, -this.distance);
    this.focal = Math.min(width, height) / 2 / Math.tan(FIELD_OF_VIEW / 2);
    this.middle = [width / 2, height / 2];
    const rows = [this.right, this.down, this.forward];
    this.fromWorld = [...rows.flatMap((axis) => [...axis, -dot(axis, this.eye)]), 0, 0, 0, 1];
  }

  // Null behind the camera.
  pixel(point) {
    const local = transform(this.fromWorld, point);
    return local[2] < NEAR ? null : this.#project(local);
  }

  // The pixels of a polygon or a segment, cut off where it passes behind the camera.
  outline(points) {
    const local = points.map((point) => transform(this.fromWorld, point));
    const kept = local.flatMap((a, index) => {
      const b = local[(index + 1) % local.length];
      const crossing = add(a, add(b, a, -1), (NEAR - a[2]) / (b[2] - a[2]));
      return [...(a[2] >= NEAR ? [a] : []), ...(a[2] >= NEAR !== b[2] >= NEAR ? [crossing] : [])];
    });
    return kept.map((point) => this.#project(point));
  }

  atDepth([x, y], depth) {
    const across = add(this.forward, this.right, (x - this.middle[0]) / this.focal);
    return add(this.eye, add(across, this.down, (y - this.middle[1]) / this.focal), depth);
  }

  // Where a pixel's ray meets a level plane; null if it does not, or only far away.
  atHeight(pixel, height) {
    const depth = (height - this.eye[2]) / (this.atDepth(pixel, 1)[2] - this.eye[2]);
    return depth > 0 && depth < 4 * this.distance ? this.atDepth(pixel, depth) : null;
  }

  #project([x, y, z]) {
    return [this.middle[0] + (this.focal * x) / z, this.middle[1] + (this.focal * y) / z];
  }
}
