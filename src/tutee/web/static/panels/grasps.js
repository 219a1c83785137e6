// Posing the gripper to teach a grasp.

import { act, page, set, ui } from "../api.js";
import { button, h, note, primary, row, title, warning } from "../dom.js";
import { posable, posed } from "../posing.js";
import { objectNumbered, tableScene } from "../table.js";

const FROM_ABOVE = [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1];

export function graspsPanel() {
  const { grasp } = page.state;
  if (grasp.open) return posing(grasp);
  const thing = objectNumbered(ui.selected);
  const on = (action) => () => act(action, { number: thing.id });
  return {
    key: "grasps",
    scene: tableScene({ [ui.selected]: "moving" }, ({ id }) => set({ selected: id })),
    content: [
      title("Show how to hold it"),
      h("p", {}, thing ? `You chose ${thing.name}.` : "Click the object to show a grasp on."),
      row(primary("Pose the gripper", on("grasp/begin"), { disabled: !thing }), button("Let the robot try", on("motion/lift"), { disabled: !thing })),
      note("The robot finds grasps by itself. Those that you show come first, on this object and on others shaped like it."),
    ],
  };
}

function posing({ key, number, pose, items, focus, gone }) {
  const hand = posable("hand", key, pose, { rest: FROM_ABOVE, highest: 40 });
  const scene = tableScene({ [number]: "moving" }, ({ id, point }) => id === number && point && hand.place(point));
  Object.assign(scene, { focus, labels: [], dragged: hand.dragged });
  scene.items = [...scene.items.filter((item) => item.id), ...posed(items, hand.pose(), "hand")];
  return {
    key,
    scene,
    content: [
      title("Pose the gripper"),
      h("p", {}, "Click the object where the fingertips should close, or drag the gripper there. Then turn it with the sliders."),
      hand.sliders(),
      note("Look from the side and from above: the part to hold must be between the fingers."),
      row(primary("Teach this grasp", () => act("grasp/teach", { pose: hand.pose() })), button("Cancel", () => act("grasp/cancel"))),
      gone && [warning("The object has moved away from the gripper."), objectNumbered(number) && button("Pose it again", () => act("grasp/begin", { number }))],
    ],
  };
}
