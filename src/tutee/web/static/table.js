// The scene of the table and the arm, which most panels show.

import { act, page } from "./api.js";
import { add, fromAngles, transform } from "./view/poses.js";

const INKS = { moving: "#e07b00", anchor: "#2f6fdb", second: "#8a3fa3", goal: "#1c7a44" };
const UNTURNED = { turn: 0, tilt: 0, roll: 0 };
let drag = null; // the simulated object that is being dragged: its `shape`, and `by` how much

export const objectNumbered = (id) => page.state.table.objects.find((thing) => thing.id === id);

export function ring([x, y], radius) {
  const angles = Array.from({ length: 49 }, (_, step) => (step * Math.PI) / 24);
  return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle), 0]);
}

export function canArrange() {
  const { arm, request } = page.live;
  return page.state.table.source === "simulation" && !request && arm.at_home && !arm.holding;
}

// `roles` marks objects, by number, as "moving", "anchor" or "second".
export function tableScene(roles = {}, onClick = null) {
  const [{ table }, { arm, moving }] = [page.state, page.live];
  const scene = {
    isTable: true,
    focus: table.focus,
    restless: moving,
    floors: [{ outline: table.outline }, ...table.regions.map(({ outline }) => ({ outline, color: "#7d9ec540", grid: false }))],
    items: [...(arm?.items ?? [])],
    lines: [],
    labels: table.regions.map(({ name, centre }) => ({ at: centre, text: name, kind: "faint" })),
    onClick,
    dragged: canArrange() ? dragged : null,
  };
  const motions = { ...arm?.carried };
  for (const { id, item, carries } of table.objects) {
    if (item.shape === drag?.shape) motions[id] = fromAngles(UNTURNED, drag.by);
    for (const rider of motions[id] ? carries : []) motions[rider] ??= motions[id];
  }
  for (const { id, item, name, centre, foot, hidden } of table.objects) {
    const pose = motions[id] ?? item.pose;
    scene.items.push({ ...item, id, pose, ...(hidden && { glass: 0.5 }) });
    if (roles[id] && !motions[id]) scene.lines.push(outline(foot, roles[id]));
    if (!moving) scene.labels.push({ at: transform(pose, centre), text: hidden ? `(hidden) ${name}` : name, id, kind: roles[id] });
  }
  if (table.pointing && !moving) {
    scene.lines.push({ points: table.pointing.ray, color: "#c22a7a", width: 3, dashed: true });
    scene.labels.push({ at: table.pointing.ray[0], text: table.pointing.words, kind: "pointing" });
  }
  return scene;
}

// Where objects will stand, and on what.
export function addGoals(scene, goals) {
  goals.forEach(({ item, words, later, centre, foot, support }, index) => {
    const id = `goal-${index}`;
    scene.items.push({ ...item, id });
    scene.labels.push({ at: centre, text: words, id, inert: true, kind: later ? "later" : "goal" });
    scene.lines.push({ ...outline(foot, "goal"), dashed: later, width: later ? 1.5 : 3 });
    const bearer = scene.items.findIndex((other) => support && other.id === support);
    if (bearer >= 0) scene.items[bearer] = { ...scene.items[bearer], color: item.color, tint: 0.25 };
  });
}

// On another object it must show through, since that is drawn over the table.
const outline = (points, role) => ({ points, color: INKS[role], width: 3, behind: points[0][2] < 0.004 });

function dragged(id) {
  const thing = objectNumbered(id);
  return thing && !thing.fixed && {
    shift([x, y]) {
      drag = { shape: thing.item.shape, by: add(drag?.by ?? [0, 0, 0], [x, y, 0]) };
      page.render();
    },
    async drop() {
      await act("sandbox/move", { number: id, by: drag.by.slice(0, 2) });
      drag = null;
      page.render();
    },
  };
}
