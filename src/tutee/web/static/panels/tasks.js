// Recording a task's steps, and doing it again with hints.

import { act, field, page, set, ui } from "../api.js";
import { button, card, form, h, link, note, primary, row, title } from "../dom.js";
import { objectNumbered, tableScene } from "../table.js";
import { add } from "../view/poses.js";
import { placement, putBack } from "./move.js";

const steps = (all) => h("ol", {}, all.map((step) => h("li", {}, step)));

function arc(from, to) {
  const across = add(to, from, -1);
  const shares = Array.from({ length: 25 }, (_, step) => step / 24);
  return shares.map((share) => add(add(from, across, share), [0, 0, Math.hypot(...across)], share * (1 - share)));
}

export function tasksPanel() {
  const { task, knowledge, table } = page.state;
  if (task.recording) return recording(task.recording);
  if (task.transfer) return matching(task.transfer);
  const known = knowledge.task.filter(({ on_robot }) => on_robot);
  const record = async () => (await act("task/record", { name: ui.taskName })) && set({ taskName: "", selected: null, anchor: null });
  const recorder = form(
    record,
    h("p", {}, "Tell the robot each step once. It can then do the whole task again, with other objects too."),
    h("label", { htmlFor: "task-name" }, "The task’s name"),
    row(field("taskName", { id: "task-name", placeholder: "set the table", required: true }), h("button", { className: "primary" }, "Record")),
  );
  return {
    scene: tableScene(),
    content: [
      title("Teach a task"),
      task.taught && taught(task.taught),
      table.source === "recording" ? h("p", {}, "A recording has no arm, so no task can be taught on it.") : recorder,
      known.length > 0 && h("h3", {}, "Already taught"),
      known.map(({ name }) => card(row(h("strong", {}, name), button("Do it here", () => act("task/match", { name }))))),
      known.length > 0 && putBack(),
    ],
  };
}

function taught({ name, goal, every, particular }) {
  const correct = (category, all, words) => link(words, () => act("task/correct_goal", { category, every: all }));
  return card(
    h("h3", {}, `The goal of “${name}”`),
    h("p", {}, goal),
    every.map((category) => correct(category, false, `I meant only that ${category}`)),
    particular.map((category) => correct(category, true, `I meant every ${category}`)),
  );
}

function recording({ name, done }) {
  if (ui.stepsDone !== done.length) set({ stepsDone: done.length, selected: null, anchor: null, spot: null });
  const { scene, content } = placement({ step: true });
  return {
    scene,
    content: [
      row(title(`Recording “${name}”`), link("Discard", () => act("task/close"))),
      done.length > 0 && card(steps(done), primary("Finish the task", () => act("task/finish"))),
      h("h3", {}, `Step ${done.length + 1}`),
      content,
    ],
  };
}

function matching({ name, parts, outline, caption, focus, sure, question, hints, plan }) {
  const picked = parts.find(({ id }) => id === ui.part);
  const asked = picked ?? parts.find(({ id }) => id === question);
  const hint = async (target) => (await act("task/hint", { source: asked.source, target })) && set({ part: null });
  function click({ id }) {
    if (!objectNumbered(id)) set({ part: id });
    else if (asked) hint(id);
  }
  const scene = tableScene({}, click);
  scene.focus = focus;
  scene.floors.push({ outline, color: "#dfe5ee" });
  scene.labels.push({ at: caption, text: "when it was taught", kind: "faint" });
  for (const part of parts) {
    scene.items.push({ ...part.item, id: part.id });
    scene.labels.push({ at: part.top, text: part.name, id: part.id, kind: part === asked ? "moving" : "" });
    for (const target of part.targets.map(objectNumbered).filter(Boolean)) {
      scene.lines.push({ points: arc(part.top, target.top), color: part.hinted ? "#1f8a4c" : "#6a4fc4", dashed: !part.hinted && !sure });
    }
  }
  const counterparts = (part) => part.targets.map((id) => objectNumbered(id)?.name ?? `object ${id}`).join(", ") || "not here";
  return {
    scene,
    content: [
      row(title(`Do “${name}”`), link("Back", () => act("task/close"))),
      h("p", { id: "prompt" }, asked
        ? `The task was taught with the objects on the blue mat. Which one on the table stands for ${asked.name}? Click it.`
        : "I matched the objects as the lines show. To change a pair, click one on the blue mat, then one on the table."),
      asked && button("It is not here", () => hint(null)),
      card(
        parts.map((part) => row(h("span", {}, `${part.name} → ${counterparts(part)}`), note(part.hinted ? "your hint" : sure ? "" : "a guess"))),
        hints > 0 && link("Take back the last hint", () => act("task/retract"))),
      sure && (plan.length ? [h("h3", {}, "The steps"), steps(plan)] : h("p", {}, "The table is already as the task wants it.")),
      primary("Start", () => act("task/carry_out"), { className: "primary wide", disabled: !plan.length }),
      note("You see each step’s plan, and confirm it, before the arm moves."),
    ],
  };
}
