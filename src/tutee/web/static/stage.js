// What lies over the 3D view: the simulation's tools, the camera's picture, and the view's buttons.

import { act, page, picture, set, ui } from "./api.js";
import { button, choice, h, isTouchScreen } from "./dom.js";
import { canArrange, objectNumbered } from "./table.js";

export function stageControls(view, { scene, caption }) {
  const { source, pictures } = page.state.table;
  const simulated = scene.isTable && source === "simulation" && !page.live.request;
  const hasCamera = scene.isTable && pictures.length > 0;
  return [
    h("div", { className: "top" }, simulated && tools(), caption && h("span", { id: "caption" }, caption)),
    h("div", { id: "camera" }, hasCamera && ui.camera && cameraPictures(pictures)),
    h("footer", {},
      h("p", {}, h("span", {}, `${simulated && page.state.table.objects.some(({ id }) => scene.dragged?.(id)) ? "Drag an object to move it, or the table to turn" : "Drag to turn"} · ${isTouchScreen() ? "pinch" : "scroll"} to zoom`)),
      hasCamera && button("Camera", () => set({ camera: !ui.camera }), { ariaPressed: `${Boolean(ui.camera)}` }),
      button("From the side", () => view.aim({ pitch: 8 })),
      button("From above", () => view.aim({ pitch: 89.9 })),
      button("Reset view", () => view.aim({ yaw: 0, pitch: 30, ...scene.focus }))),
  ];
}

function tools() {
  const [disabled, thing] = [!canArrange(), objectNumbered(ui.selected)];
  const kinds = page.state.sandbox.categories.map((name) => [name, name.replaceAll("_", " ")]);
  return [
    choice("Add an object", "", [["", "Add an object…"], ...kinds], (category) => category && act("sandbox/add", { category }), { disabled }),
    button("Put the objects back", () => act("sandbox/put_back"), { disabled }),
    thing && button(`Take ${thing.name} away`, () => act("sandbox/remove", { number: thing.id }), { disabled: page.live.arm.holding }),
  ];
}

function cameraPictures(pictures) {
  const { moving, arm } = page.live;
  const old = moving || Object.keys(arm?.carried ?? {}).length > 0 && page.live.request;
  return h("figure", { className: old ? "old" : "" },
    pictures.map((name, index) => picture(name, `What camera ${index + 1} sees`)),
    h("figcaption", {}, old ? "Before the arm moved" : "At the robot’s latest look"));
}
