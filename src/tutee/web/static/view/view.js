// Shows a scene, and draws only when it or the viewpoint changes.
//
// A scene has `focus` (see `focus_on` in table.py), `floors` (polygons on the table), `items`, `lines`
// and `labels`. It may have `onClick`, and `dragged`, which gives {shift, drop} for an item's id.

import { patch } from "../dom.js";
import { Camera, fitted } from "./camera.js";
import { placedLabels } from "./labels.js";
import { clamp } from "./poses.js";
import { Raster } from "./raster.js";
import { shapeNamed } from "./shapes.js";

const REST_MS = 180; // after which the picture is drawn again, finer
const MOST_PIXELS = 3.5e6;
const GRID = 0.1;
const PICK_REACH = 8;
const MARGINS = [50, 58]; // pixels at the sides, and above and below for the buttons
const SAMPLING = 4;

export class View {
  orbit = { centre: [0, 0, 0], radius: 0.5, yaw: 0, pitch: 30 };
  scene = null;
  #items = [];
  #rasters = new Map();
  #shown = new Map(); // for each id, pixels at which it shows
  #drawn = "";
  #asked = 0;
  #steered = false; // by the person, since the view was last aimed

  constructor(canvas, labels) {
    Object.assign(this, { canvas, labels });
    new ResizeObserver(() => {
      this.#rasters.clear();
      if (this.scene && !this.#steered) this.#fit();
      this.redraw();
    }).observe(canvas);
  }

  get camera() {
    return new Camera(this.orbit, this.canvas.clientWidth, this.canvas.clientHeight);
  }

  // Resolves to true once it is on screen, or to false if a later scene overtook it.
  async show(scene) {
    const turn = ++this.#asked;
    this.canvas.ariaBusy = "true";
    const geometries = await Promise.all(scene.items.map((item) => shapeNamed(item.shape)));
    if (turn !== this.#asked) return false;
    const refocus = scene.focus.key !== this.scene?.focus.key;
    this.scene = scene;
    this.#items = scene.items.map((item, index) => ({ ...item, geometry: geometries[index] }));
    const described = JSON.stringify([scene, Boolean(scene.onClick), geometries.map(Boolean)]);
    if (refocus) this.#fit(scene.focus);
    if (described !== this.#drawn) this.#drawRoughly();
    this.#drawn = described;
    this.canvas.ariaBusy = "false";
    return true;
  }

  move(changes) {
    const { radius, pitch } = Object.assign(this.orbit, changes);
    Object.assign(this.orbit, { radius: clamp(radius, 0.06, 2.5), pitch: clamp(pitch, 3, 89.9) });
    this.#steered = true;
    this.redraw();
  }

  // Aims at the scene's focus again, from this direction.
  aim(turn) {
    this.#fit(turn);
    this.redraw();
  }

  #fit({ yaw = this.orbit.yaw, pitch = this.orbit.pitch } = {}) {
    this.orbit = fitted({ ...this.scene.focus, yaw, pitch }, this.canvas.clientWidth, this.canvas.clientHeight, MARGINS);
    this.#steered = false;
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.#drawRoughly());
  }

  // The `id` of the item under a pixel, with the point of its surface; else the point of the table.
  pick(pixel, wanted = Boolean) {
    const { raster, scale, items } = this.latest;
    const scaled = pixel.map((part) => part * scale);
    const hit = raster.probe(scaled, Math.round(PICK_REACH * scale), (index) => items[index].id && wanted(items[index].id));
    if (!hit) return { point: this.camera.atHeight(pixel, 0) };
    return { id: items[hit.index].id, point: this.camera.atDepth(pixel, hit.depth) };
  }

  #drawRoughly() {
    if (!this.scene || !this.canvas.clientWidth || !this.canvas.clientHeight) return;
    this.#draw(1);
    const { raster, scale, items } = this.latest;
    this.#shown = new Map();
    raster.samples(items.length, SAMPLING).forEach((pixels, index) => {
      const { id } = items[index];
      if (id) this.#shown.set(id, pixels.map(([x, y]) => [x / scale, y / scale]).concat(this.#shown.get(id) ?? []));
    });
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
    for (const layer of raster.draw(this.#items, camera)) pen.drawImage(layer, 0, 0);
    for (const line of scene.lines) if (!line.behind) drawLine(pen, camera, line, scale);
    this.latest = { raster, scale, items: this.#items };
  }

  #placeLabels() {
    const click = this.scene.onClick && ((id) => this.scene.onClick?.({ id }));
    patch(this.labels, placedLabels(this.scene.labels, this.camera, this.#shown, click));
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

// Through `points`, or as separate `segments`.
function drawLine(pen, camera, { points, segments = [points], color, width = 2, dashed = false }, scale) {
  pen.beginPath();
  for (const segment of segments) trace(pen, segment.map((point) => camera.pixel(point)).filter(Boolean));
  pen.setLineDash(dashed ? [4 * scale, 5 * scale] : []);
  Object.assign(pen, { strokeStyle: color, lineWidth: width * scale, lineJoin: "round", lineCap: "round" }).stroke();
}
