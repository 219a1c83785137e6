// Teaching a task: by recording its steps, or by letting the robot watch.

import { act, field, page, set, ui } from "../api.js";
import { button, card, form, h, link, note, primary, row, title } from "../dom.js";
import { objectNumbered, tableScene } from "../table.js";
import { goalPanel } from "./goal.js";
import { matchingPanel } from "./matching.js";
import { placement, sentenceBox } from "./move.js";

export function tasksPanel() {
  const { task, recording, watch, goal, knowledge, table } = page.state;
  if (recording.open) return recordingPanel(recording);
  if (watch.open) return watchingPanel(watch);
  if (task.open) return matchingPanel(task);
  if (goal.open) return goalPanel(goal);
  const known = knowledge.task.filter(({ on_robot }) => on_robot);
  const begin = (how) => async () => (await act(`${how}/begin`, { name: ui.taskName })) && set({ taskName: "", selected: null, anchor: null });
  const disabled = !ui.taskName?.trim();
  const teaching = form(
    begin("watch"),
    h("p", {}, "Set out the table as it is before the task, and show the task once. The robot can then do it again, with other objects too."),
    h("label", { htmlFor: "task-name" }, "The task’s name"),
    field("taskName", { id: "task-name", placeholder: "set the table", required: true, autofocus: true }),
    h("div", { className: "pair" },
      h("button", { className: "primary", disabled }, "Watch me do it"),
      button("Record its steps", begin("recording"), { disabled }),
      note("You move the objects yourself."),
      note("You tell the arm each step.")),
  );
  return {
    key: "tasks",
    scene: tableScene(),
    content: [
      title("Teach a task"),
      table.source === "recording" ? h("p", {}, "Nothing moves in a saved frame, so no task can be taught on it.") : teaching,
      known.length > 0 && h("h3", {}, "Already taught"),
      known.map(({ name, about }) =>
        card(h("strong", {}, name), note(about), row(button("Do it here", () => act("task/match", { name })), link("Change its goal", () => act("goal/open", { name }))))),
    ],
  };
}

function recordingPanel({ name, steps }) {
  if (ui.stepsDone !== steps.length) set({ stepsDone: steps.length, selected: null, anchor: null, spot: null, sentence: "" });
  const { scene, content } = placement();
  const entry = (words, index) => h("li", {}, row(h("span", {}, words), link("Remove", () => act("recording/remove", { index }), { ariaLabel: `Remove step ${index + 1}` })));
  return {
    key: "recording",
    scene,
    content: [
      row(title(`Recording “${name}”`), link("Discard", () => act("recording/discard"))),
      h("h3", {}, `Step ${steps.length + 1}`),
      sentenceBox(false),
      content,
      card(row(h("h3", {}, "Recorded so far"), button("Finish the task", () => act("recording/finish"), { disabled: !steps.length })), h("ol", {}, steps.map(entry))),
    ],
  };
}

function watchingPanel({ name, hand, moved }) {
  const simulated = page.state.table.source === "simulation";
  const names = moved.map((id) => objectNumbered(id)?.name ?? `object ${id}`);
  return {
    key: "watch",
    scene: tableScene(Object.fromEntries(moved.map((id) => [id, "moving"]))),
    content: [
      row(title(`Watching “${name}”`), link("Cancel", () => act("watch/cancel"))),
      h("p", {}, simulated ? "Drag the objects to where they belong. The arm stays still." : "Put the objects where they belong, then take your hands out of view. The arm stays still."),
      card(h("p", { id: "watched" }, hand ? "I see a hand." : names.length ? `I saw you move ${names.join(", ")}.` : "Nothing has moved yet.")),
      primary("That is all", () => act("watch/finish"), { className: "primary wide" }),
    ],
  };
}
