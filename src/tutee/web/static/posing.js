// A pose that the person changes by dragging and with sliders.

import { set, ui } from "./api.js";
import { h } from "./dom.js";
import { add, anglesOf, clamp, fromAngles, multiply, positionOf, IDENTITY } from "./view/poses.js";

const SLIDERS = { turn: ["Turn", 180], tilt: ["Tilt", 90], roll: ["Roll", 180] };

// It is kept as `ui[name]` for as long as `key` stays the same. With all sliders at zero its
// rotation is `rest`, which must be its own inverse.
export function posable(name, key, start, { rest = IDENTITY, highest, onDrop = () => {} }) {
  const touched = () => ui[name]?.key === key;
  const now = () => (touched() ? ui[name] : { key, position: positionOf(start), ...anglesOf(multiply(start, rest)) });
  const change = (changes) => set({ [name]: { ...now(), ...changes } });
  const pose = () => (touched() ? multiply(fromAngles(now(), now().position), rest) : start);
  const place = ([x, y, z]) => change({ position: [clamp(x, -3, 3), clamp(y, -3, 3), clamp(z, 0, 2)] });
  const drop = () => onDrop(pose());

  function slider(label, value, [min, max], unit, take) {
    const oninput = (event) => take(Number(event.target.value));
    const range = { type: "range", ariaLabel: label, min, max, step: unit === "°" ? 1 : 0.2, value, oninput, onchange: drop };
    return h("label", { className: "slider" }, label, h("input", range), h("output", {}, `${Math.round(value)}${unit}`));
  }

  return {
    touched: touched(),
    pose,
    place,
    forget: () => set({ [name]: null }),
    dragged: (id) => id === name && { shift: (by) => place(add(now().position, by)), drop },
    sliders: () => [
      slider("Height", 100 * now().position[2], [0, highest], " cm", (cm) => place([...now().position.slice(0, 2), cm / 100])),
      Object.entries(SLIDERS).map(([angle, [label, most]]) =>
        slider(label, now()[angle], [-most, most], "°", (degrees) => change({ [angle]: degrees })),
      ),
    ],
  };
}

// Items that are given in a body's own frame, with the body at `pose`.
export const posed = (items, pose, id) => items.map((item) => ({ ...item, id, pose: multiply(pose, item.pose) }));
