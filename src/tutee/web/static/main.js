// The frame around the panels: tabs, Stop, messages and keys.

import { act, keepPolling, page, set, ui } from "./api.js";
import { button, h, link, patch } from "./dom.js";
import { conceptsPanel } from "./panels/concepts.js";
import { graspsPanel } from "./panels/grasps.js";
import { memoryPanel } from "./panels/memory.js";
import { motionPanel, movePanel } from "./panels/move.js";
import { objectsPanel } from "./panels/objects.js";
import { tasksPanel } from "./panels/tasks.js";
import { listenForGestures } from "./view/gestures.js";
import { View } from "./view/view.js";

const TABS = {
  objects: ["Objects", objectsPanel],
  concepts: ["Concepts", conceptsPanel],
  move: ["Move", movePanel],
  grasps: ["Grasps", graspsPanel],
  tasks: ["Tasks", tasksPanel],
  memory: ["Memory", memoryPanel],
};
const SOURCES = { simulation: "Simulation", recording: "Recording: nothing moves", stack: "Running robot" };
const REFRESH_MS = 1500;

const element = (id) => document.getElementById(id);
const view = new View(element("canvas"), element("labels"));
const stop = () => act("stop", {}, { quietly: true });
let panel = {};
let rendering = false;

function render() {
  rendering = false;
  const lessonIsOver = page.state && !page.state.table.source && !page.state.lesson.open;
  element("lost").hidden = !page.lost || lessonIsOver;
  if (!page.state) return;
  const { state: { table, lesson }, live } = page;
  const tab = table.source ? (ui.tab ?? (lesson.open ? "concepts" : "objects")) : "concepts";
  const shown = (panel = live.request ? motionPanel() : TABS[tab][1]());
  const tabButton = ([name, [words]]) =>
    button(words, () => openTab(name), { ariaCurrent: `${name === tab}`, disabled: live.request });
  patch(element("tabs"), table.source ? Object.entries(TABS).map(tabButton) : []);
  patch(element("source"), [SOURCES[table.source]]);
  element("stop").hidden = !table.source;
  patch(element("panel"), [h("div", {}, messages()), h("div", {}, shown.content)]);
  patch(element("caption"), [shown.caption && h("span", {}, shown.caption)]);
  const working = !live.request && (page.waiting > 0 || Boolean(live.busy));
  patch(element("busy"), [working && h("span", {}, live.busy || "Working…")]);
  element("panel").ariaBusy = `${working}`;
  view.show(shown.scene).then((drawn) => drawn && shown.onShown?.());
}

function openTab(tab) {
  set({ tab });
  if (page.live.notice) act("dismiss", {}, { quietly: true });
}

function messages() {
  const { notice, arm, request } = page.live;
  const message = (kind, ...content) => h("div", { className: `notice ${kind}`, role: "status" }, content);
  const offer = (words, action) => button(words, () => act(`motion/${action}`));
  const { problem } = page.state.table;
  const trouble = arm && !request && (arm.error || arm.holding || !arm.at_home);
  return [
    notice && message(notice.ok ? "good" : "bad", h("p", {}, notice.words), notice.change && link("Undo", () => act("knowledge/undo", { change: notice.change }))),
    problem && message("bad", h("p", {}, problem)),
    trouble && message("plain",
      h("p", {}, arm.error ? `The arm cannot move: ${arm.error}` : arm.holding ? "The hand holds something. Move it somewhere, or let go." : "The arm is not in its resting place."),
      arm.error ? offer("The way is clear: reset", "recover") : [!arm.at_home && offer("Send the arm home", "home"), arm.holding && offer("Let go", "release")]),
  ];
}

function onKey(event) {
  if (event.key === "Escape") return stop();
  const typing = event.target.matches("input[type=text], select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || page.waiting) return;
  panel.keys?.[event.key.toLowerCase()]?.();
}

async function keepRefreshing() {
  const idle = page.state?.table.source && !document.hidden && !page.waiting && !page.live.request && !panel.keys;
  if (idle) await act("refresh", {}, { quietly: true });
  setTimeout(keepRefreshing, REFRESH_MS);
}

page.render = () => {
  if (!rendering) queueMicrotask(render);
  rendering = true;
};
// On the press, since a hurried click may slide off the button before it ends.
element("stop").onpointerdown = stop;
element("stop").onclick = (event) => event.detail === 0 && stop();
element("from-side").onclick = () => view.move({ pitch: 8 });
element("from-above").onclick = () => view.move({ pitch: 90 });
element("reset-view").onclick = () => view.move({ yaw: 0, pitch: 30, ...view.scene.focus });
addEventListener("keydown", onKey);
listenForGestures(view);
keepPolling();
keepRefreshing();
