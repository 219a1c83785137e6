// Placing labels. One with an `id` is pinned to what shows of its item, and covers as little as it
// can. One with `toward` names a direction, at the view's edge. Any other stands at its point `at`.

import { h, isTouchScreen } from "../dom.js";
import { add } from "./poses.js";

const WIDEST = 200, GAP = 9, CLEARANCE = 7, BUTTON_ROW = 52; // pixels
const EDGE = [64, 70];
// Where a label may stand around its item, the best first: right, down, and how many rows away.
const SEATS = [0, 1, 2, 3].flatMap((rows) => [[0, -1], [1, 0], [-1, 0], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]].map((way) => [...way, rows]));
const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: "13px system-ui" });

// `shown` has, for each id, pixels at which its item shows.
export function placedLabels(labels, camera, shown, click) {
  const [taken, busy] = [[], [...shown.values()].flat()];
  const isClear = clearOfOthers(shown);
  return labels.map(({ at, toward, text, kind = "", id, inert }) => {
    const look = ([x, y]) => ({ className: `label ${kind}`, style: `left:${x}px;top:${y}px` });
    const point = toward ? atEdge(camera, at, toward) : camera.pixel(at);
    if (!point) return null;
    if (!id) return h("span", look(point), h("span", {}, text));
    const own = shown.get(id)?.length ? shown.get(id) : [point];
    const half = [Math.min(ruler.measureText(text).width + 22, WIDEST) / 2, isTouchScreen() ? 19 : 12];
    const seat = bestSeat(own, half, taken, busy, camera);
    taken.push({ seat, half });
    const label = click && !inert ? h("button", { ...look(seat), key: id, onclick: () => click(id) }, h("span", {}, text)) : h("span", look(seat), h("span", {}, text));
    const clear = own.filter((pixel) => isClear(pixel, id));
    return [pin(seat, clear.length ? clear : own, id), label];
  });
}

// Whether no other item shows close to a pixel, as one that stands on this item would.
function clearOfOthers(shown) {
  const square = ([x, y], dx = 0, dy = 0) => Math.round(x / CLEARANCE + dx) + 1e4 * Math.round(y / CLEARANCE + dy);
  const owners = new Map();
  for (const [id, pixels] of shown) {
    for (const at of pixels.map((pixel) => square(pixel))) owners.set(at, (owners.get(at) ?? id) === id ? id : "several");
  }
  return (pixel, id) => [-1, 0, 1].every((dx) => [-1, 0, 1].every((dy) => (owners.get(square(pixel, dx, dy)) ?? id) === id));
}

function bestSeat(own, half, taken, busy, camera) {
  const [low, high] = [Math.min, Math.max].map((end) => [0, 1].map((axis) => own.reduce((most, pixel) => end(most, pixel[axis]), own[0][axis])));
  const within = (seat, point, reach) => Math.abs(point[0] - seat[0]) < reach[0] && Math.abs(point[1] - seat[1]) < reach[1];
  let best = { cost: Infinity };
  for (const [rank, [right, down, rows]] of SEATS.entries()) {
    if (rank >= best.cost) break;
    const seat = [right, down].map((way, axis) => (low[axis] + high[axis]) / 2 + way * ((high[axis] - low[axis]) / 2 + half[axis] + GAP + 2 * rows * half[1]));
    const clashes = taken.filter((other) => within(seat, other.seat, add(half, other.half))).length + !within(camera.middle, seat, add(camera.middle, half, -1));
    const underButtons = Math.abs(seat[1] - camera.middle[1]) + half[1] > camera.middle[1] - BUTTON_ROW;
    const cost = rank + 100 * clashes + 50 * underButtons + busy.filter((pixel) => within(seat, pixel, half)).length / 2;
    if (cost < best.cost) best = { seat, cost };
  }
  return best.seat;
}

// A line from the label to a dot that lies well within the item.
function pin(seat, own, id) {
  const apart = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
  const nearest = (to) => own.reduce((best, pixel) => (apart(pixel, to) < apart(best, to) ? pixel : best));
  const edge = nearest(seat);
  const end = nearest(add(edge, add(middle(own), edge, -1), 0.45));
  const [dx, dy] = add(seat, end, -1);
  return h("i", { className: "pin", id: `pin-${id}`, style: `left:${end[0]}px;top:${end[1]}px;width:${Math.hypot(dx, dy)}px;rotate:${Math.atan2(dy, dx)}rad` });
}

const middle = (pixels) => pixels.reduce((sum, pixel) => add(sum, pixel, 1 / pixels.length), [0, 0]);

function atEdge(camera, from, toward) {
  const [start, next] = [from, add(from, toward, 0.01)].map((point) => camera.pixel(point));
  if (!start || !next) return null;
  const way = add(next, start, -1);
  return add(camera.middle, way, Math.min(...way.map((part, axis) => (camera.middle[axis] - EDGE[axis]) / Math.abs(part))));
}
