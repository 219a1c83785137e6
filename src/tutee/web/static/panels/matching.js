// Doing a task on this table: which object stands for which, and the steps that follow from that.

import { act, page, set, ui } from "../api.js";
import { button, card, checklist, h, link, note, primary, row, title, warning } from "../dom.js";
import { addGoals, objectNumbered, tableScene } from "../table.js";
import { add } from "../view/poses.js";

function arc(from, to) {
  const across = add(to, from, -1);
  const shares = Array.from({ length: 25 }, (_, step) => step / 24);
  return shares.map((share) => add(add(from, across, share), [0, 0, Math.hypot(...across)], share * (1 - share)));
}

export function matchingPanel(task) {
  const { name, parts, sure, question, hints, steps } = task;
  const asked = parts.find(({ id }) => id === ui.part) ?? parts.find(({ id }) => id === question);
  const hint = async (target) => (await act("task/hint", { source: asked.source, target })) && set({ part: null });
  function click({ id }) {
    if (!objectNumbered(id)) set({ part: id });
    else if (asked) hint(id);
  }
  const counterparts = (part) => part.targets.map((id) => objectNumbered(id)?.name ?? `object ${id}`).join(", ") || "not here";
  const pointed = objectNumbered(page.state.table.pointing?.at);
  const left = steps.filter(({ done }) => !done).length;
  const canMove = left > 0 && page.state.table.source !== "recording";
  return {
    key: `task ${name}`,
    scene: matchingScene(task, asked, click),
    content: [
      row(title(`Do “${name}”`), link("Back", () => act("task/close"))),
      h("p", { id: "prompt" }, asked
        ? `The task was taught with the objects on the blue mat. Which one on the table stands for ${asked.name}? Click it.`
        : "I matched the objects as the lines show. To change a pair, click one on the blue mat, then one on the table."),
      row(button("It is not here", () => hint(null), { disabled: !asked }), link("Take back the last hint", () => act("task/retract"), { disabled: !hints })),
      card(parts.map((part) => row(h("span", {}, `${part.name} → ${counterparts(part)}`), note(part.hinted ? "your hint" : sure ? "" : "a guess")))),
      primary(left && left < steps.length ? "Go on" : "Start", () => act("task/carry_out"), { className: "primary wide", disabled: !canMove }),
      asked && pointed && button(`The one I point at: ${pointed.name}`, () => hint(pointed.id)),
      outlook(task, left),
    ],
  };
}

function outlook({ sure, steps, lacks, problem, doubts }, left) {
  return [
    [lacks, problem, ...doubts].filter(Boolean).map(warning),
    steps.length > 0 && [h("h3", {}, "The steps"), checklist(steps)],
    left > 0 && note("You see each step’s plan, and confirm it, before the arm moves."),
    sure && !left && !problem && h("p", {}, lacks || doubts.length ? "There is nothing else to do." : "The table is already as the task wants it."),
  ];
}

function matchingScene({ parts, outline, caption, focus, sure, goals }, asked, click) {
  const scene = Object.assign(tableScene({}, click), { focus });
  scene.floors.push({ outline, color: "#dfe5ee" });
  scene.labels.push({ at: caption, text: "when it was taught", kind: "faint" });
  for (const part of parts) {
    scene.items.push({ ...part.item, id: part.id });
    scene.labels.push({ at: part.centre, text: part.name, id: part.id, kind: part === asked ? "moving" : "" });
    for (const target of part.targets.map(objectNumbered).filter(Boolean)) {
      scene.lines.push({ points: arc(part.centre, target.centre), color: part.hinted ? "#1f8a4c" : "#6a4fc4", dashed: !part.hinted && !sure });
    }
  }
  addGoals(scene, goals);
  return scene;
}
