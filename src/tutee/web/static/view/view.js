// Shows a scene, and draws only when it or the viewpoint changes.
//
// A scene has `focus` ({key, centre, radius} and, to turn the camera too, yaw and pitch), `floors`
// (polygons on the table), `items`, `lines` and `labels`, and may have `onClick` and `dragged`.

import { h, patch } from "../dom.js";
import { Camera } from "./camera.js";
import { clamp } from "./poses.js";
import { Raster } from "./raster.js";
import { shapeNamed } from "./shapes.js";

const REST_MS = 180; // after which the picture is drawn again, finer
const MOST_PIXELS = 3.5e6;
const GRID = 0.1;
const PICK_REACH = 8;

export class View {
  orbit = { centre: [0, 0, 0], radius: 0.5, yaw: 0, pitch: 30 };
  scene = null;
  #items = [];
  #rasters = new Map();
  #drawn = "";
  #asked = 0;

  constructor(canvas, labels) {
    Object.assign(this, { canvas, labels });
    new ResizeObserver(() => {
      this.#rasters.clear();
      this.redraw();
    }).observe(canvas);
  }

  get camera() {
    return new Camera(this.orbit, this.canvas.clientWidth, this.canvas.clientHeight);
  }

  // Resolves to true once it is on screen, or to false if a later scene overtook it.
  async show(scene) {
    const turn = ++this.#asked;
    const geometries = await Promise.all(scene.items.map((item) => shapeNamed(item.shape)));
    if (turn !== this.#asked) return false;
    const refocus = scene.focus.key !== this.scene?.focus.key;
    this.scene = scene;
    this.#items = scene.items.map((item, index) => ({ ...item, geometry: geometries[index] }));
    const described = JSON.stringify([scene, geometries.map(Boolean)]);
    if (refocus) Object.assign(this.orbit, scene.focus);
    if (described === this.#drawn) this.#placeLabels();
    else this.#drawRoughly();
    this.#drawn = described;
    return true;
  }

  move(changes) {
    const { radius, pitch } = Object.assign(this.orbit, changes);
    Object.assign(this.orbit, { radius: clamp(radius, 0.06, 2.5), pitch: clamp(pitch, 3, 89.9) });
    this.redraw();
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.#drawRoughly());
  }

  // The `id` of the item under a pixel, with the point of its surface; else the point of the table.
  pick(pixel) {
    const { raster, scale, items } = this.latest;
    const scaled = pixel.map((part) => part * scale);
    const hit = raster.probe(scaled, Math.round(PICK_REACH * scale), (index) => items[index].id);
    if (!hit) return { point: this.camera.atHeight(pixel, 0) };
    return { id: items[hit.index].id, point: this.camera.atDepth(pixel, hit.depth) };
  }

  #drawRoughly() {
    if (!this.scene || !this.canvas.clientWidth || !this.canvas.clientHeight) return;
    this.#draw(1);
    this.#placeLabels();
    clearTimeout(this.resting);
    if (!this.scene.restless) this.resting = setTimeout(() => this.#draw(2), REST_MS);
  }

  #draw(fineness) {
    const { canvas, scene } = this;
    const most = Math.sqrt(MOST_PIXELS / (canvas.clientWidth * canvas.clientHeight));
    const scale = fineness * Math.min(1, most / 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * scale));
    if (!this.#rasters.has(fineness)) this.#rasters.set(fineness, new Raster(width, height));
    const raster = this.#rasters.get(fineness);
    const camera = new Camera(this.orbit, raster.width, raster.height);
    Object.assign(canvas, { width: raster.width, height: raster.height });
    const pen = canvas.getContext("2d");
    for (const floor of scene.floors) drawFloor(pen, camera, floor, scale);
    for (const line of scene.lines) if (line.behind) drawLine(pen, camera, line, scale);
    pen.drawImage(raster.draw(this.#items, camera), 0, 0);
    for (const line of scene.lines) if (!line.behind) drawLine(pen, camera, line, scale);
    this.latest = { raster, scale, items: this.#items };
  }

  #placeLabels() {
    const { camera, scene } = this;
    const taken = [];
    const labels = scene.labels.map(({ at, text, kind = "", id }) => {
      let [x, y] = camera.pixel(at) ?? [-999, -999];
      // An object's label moves up until it covers no other.
      const half = Math.min(4 * text.length + 10, 95);
      const covers = (other) => Math.abs(other.x - x) < half + other.half && Math.abs(other.y - y) < 24;
      while (id && taken.some(covers)) y -= 4;
      if (id) taken.push({ x, y, half });
      const look = { className: `label ${kind}`, style: `left:${x}px;top:${y}px` };
      if (!id || !scene.onClick) return h("span", look, text);
      return h("button", { ...look, onclick: () => this.scene.onClick?.({ id }) }, text);
    });
    patch(this.labels, labels);
  }
}

function trace(pen, pixels) {
  pixels.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));
}

function drawFloor(pen, camera, { outline, color = "#ebe5da", grid = true }, scale) {
  const onTable = (points) => camera.outline(points.map(([x, y]) => [x, y, 0]));
  pen.save();
  pen.beginPath();
  trace(pen, onTable(outline));
  pen.fillStyle = color;
  pen.fill();
  if (grid) {
    pen.clip();
    pen.beginPath();
    const [xs, ys] = [0, 1].map((axis) => outline.map((corner) => corner[axis]));
    const [x0, x1, y0, y1] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    for (let x = Math.ceil(x0 / GRID) * GRID; x < x1; x += GRID) trace(pen, onTable([[x, y0], [x, y1]]));
    for (let y = Math.ceil(y0 / GRID) * GRID; y < y1; y += GRID) trace(pen, onTable([[x0, y], [x1, y]]));
    Object.assign(pen, { strokeStyle: "#00000014", lineWidth: scale }).stroke();
  }
  pen.restore();
}

function drawLine(pen, camera, { points, color, width = 2, dashed = false }, scale) {
  pen.beginPath();
  trace(pen, points.map((point) => camera.pixel(point)).filter(Boolean));
  pen.setLineDash(dashed ? [4 * scale, 5 * scale] : []);
  Object.assign(pen, { strokeStyle: color, lineWidth: width * scale, lineJoin: "round" }).stroke();
}
