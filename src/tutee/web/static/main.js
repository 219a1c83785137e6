// The frame around the panels: tabs, Stop, the focus and keys.

import { act, keepPolling, page, set, ui } from "./api.js";
import { button, h, patch } from "./dom.js";
import { dismiss, messages } from "./messages.js";
import { conceptsPanel } from "./panels/concepts.js";
import { graspsPanel } from "./panels/grasps.js";
import { memoryPanel } from "./panels/memory.js";
import { motionPanel } from "./panels/motion.js";
import { movePanel } from "./panels/move.js";
import { objectsPanel } from "./panels/objects.js";
import { tasksPanel } from "./panels/tasks.js";
import { stageControls } from "./stage.js";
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
const SOURCES = { simulation: "Simulation", recording: "Saved frame: nothing moves", stack: "Running robot" };
const REFRESH_MS = 1500, WATCHING_MS = 300;

const element = (id) => document.getElementById(id);
const view = new View(element("canvas"), element("labels"));
const stop = (values = {}) => act("stop", values, { quietly: true });
let panel = {};
let rendering = false;

// A panel has a `key`, `content` and a `scene`. It may have a `footer` that stays in its place, a
// `caption`, `keys` for shortcuts, `cancel` for Esc in its field, and `onShown`.
function render() {
  rendering = false;
  const lessonIsOver = page.state && !page.state.table.source && !page.state.lesson.open;
  element("lost").hidden = !page.lost || lessonIsOver;
  if (!page.state) return;
  const { state: { table, lesson }, live } = page;
  const tab = table.source ? (ui.tab ??= lesson.open ? "concepts" : "objects") : "concepts";
  const [before, focused] = [panel, document.activeElement];
  const shown = (panel = live.request ? motionPanel() : TABS[tab][1]());
  const tabButton = ([name, [words]]) =>
    button(words, () => openTab(name), { ariaCurrent: `${name === tab}`, disabled: live.request });
  patch(element("tabs"), table.source ? Object.entries(TABS).map(tabButton) : []);
  patch(element("source"), [SOURCES[table.source]]);
  element("stop").hidden = !table.source;
  patch(element("panel"), [h("div", { key: shown.key }, shown.content), shown.footer && h("footer", { key: shown.key }, shown.footer)]);
  patch(element("messages"), messages(tab));
  patch(element("controls"), stageControls(view, shown));
  const working = !live.request && (page.waiting > 0 || Boolean(live.busy));
  patch(element("busy"), [working && h("span", {}, live.busy || "Working…")]);
  document.querySelector("main").ariaBusy = `${working}`;
  // Never onto a button that moves the arm: a key that is still down would press it.
  const isNew = shown.key !== before.key;
  if (isNew || !focused.isConnected || focused.disabled) element("panel").querySelector("h2")?.focus({ preventScroll: !isNew });
  view.show(shown.scene).then((drawn) => drawn && shown.onShown?.());
}

function openTab(tab) {
  set({ tab });
  if (page.live.notice) dismiss();
}

function onKey(event) {
  if (event.key === "Escape") return onEscape(event.target);
  const typing = event.target.matches("input[type=text], select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || page.waiting || page.live?.notice?.asks) return;
  panel.keys?.[event.key.toLowerCase()]?.();
}

function onEscape(target) {
  const inField = target.matches("input[type=text]");
  const { moving, request, notice } = page.live ?? {};
  if (moving || request || !(inField || notice?.asks)) return stop();
  stop({ only_if_moving: true });
  if (notice?.asks) dismiss();
  else if (panel.cancel) panel.cancel();
  else set({ [target.name]: "" });
}

async function keepRefreshing() {
  const idle = page.state?.table.source && !document.hidden && !page.waiting && !page.live.request && !panel.keys;
  if (idle) await act("refresh", {}, { quietly: true });
  setTimeout(keepRefreshing, page.state?.watch.open && page.state.table.source === "stack" ? WATCHING_MS : REFRESH_MS);
}

page.render = () => {
  if (!rendering) queueMicrotask(render);
  rendering = true;
};
// On the press, since a hurried click may slide off the button before it ends.
element("stop").onpointerdown = () => stop();
element("stop").onclick = (event) => event.detail === 0 && stop();
addEventListener("keydown", onKey);
listenForGestures(view);
keepPolling();
keepRefreshing();
