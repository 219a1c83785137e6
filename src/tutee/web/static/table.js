// The scene of the table and the arm, which most panels show.

import { page } from "./api.js";
import { transform } from "./view/poses.js";

const INKS = { moving: "#e07b00", anchor: "#2f6fdb" };

export const objectNumbered = (id) => page.state.table.objects.find((thing) => thing.id === id);

export function ring([x, y], radius) {
  const angles = Array.from({ length: 49 }, (_, step) => (step * Math.PI) / 24);
  return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle), 0]);
}

// `roles` marks objects, by number, as "moving" or "anchor".
export function tableScene(roles = {}, onClick = null) {
  const [{ table }, { arm, moving }] = [page.state, page.live];
  const scene = {
    focus: table.focus,
    restless: moving,
    floors: [{ outline: table.outline }, ...table.regions.map(({ outline }) => ({ outline, color: "#7d9ec540", grid: false }))],
    items: [...(arm?.items ?? [])],
    lines: [],
    labels: table.regions.map(({ name, centre }) => ({ at: centre, text: name, kind: "faint" })),
    onClick,
  };
  for (const { id, item, name, top, radius } of table.objects) {
    const [role, carried] = [roles[id], arm?.carried[id]];
    const shown = { ...(carried ?? item), id };
    scene.items.push(shown);
    if (role && !carried) scene.lines.push({ points: ring(top, radius), color: INKS[role], width: 3, behind: true });
    if (!moving) scene.labels.push({ at: transform(shown.pose, top), text: name, id, kind: role });
  }
  return scene;
}
