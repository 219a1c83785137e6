// Three things to try, for someone who has taught no word and no task yet.

import { act, page, set, ui } from "../api.js";
import { button, h, link, row, title } from "../dom.js";

export function suggestions() {
  const { knowledge, table } = page.state;
  if (ui.experienced || knowledge.concept.length || knowledge.task.length) return null;
  const loose = table.objects.filter(({ fixed, hidden }) => !fixed && !hidden);
  const unnamed = loose.find(({ category }) => !category) ?? loose[0];
  const sentence = exampleSentence();
  const idea = (heading, words, press, disabled = false) =>
    button([h("strong", {}, heading), h("span", {}, words)], press, { className: "idea", disabled });
  function plan() {
    set({ tab: "move", sentence });
    act("sentence/do", { sentence });
  }
  return [
    row(title("Three things to try"), link("Hide", () => set({ experienced: true }))),
    idea("Tell it what to do", `“${sentence}”. You see the plan before anything moves.`, plan, loose.length < 2),
    idea("Name an object", "One example is enough.", () => set({ selected: unnamed.id }), !unnamed),
    idea("Teach a word of your own", "Such as “close to”, by saying yes or no to a few scenes.", () => set({ tab: "concepts", conceptName: "close to" })),
    h("hr"),
  ];
}

// About two objects that their colours tell apart, and that are not side by side yet.
export function exampleSentence() {
  const { objects } = page.state.table;
  const plain = objects.filter((thing) => thing.color && !thing.fixed && !thing.hidden && objects.every((other) => other === thing || other.color !== thing.color));
  const apart = ([a, b]) => Math.hypot(a.centre[0] - b.centre[0], a.centre[1] - b.centre[1]);
  const [pair] = plain.flatMap((a) => plain.map((b) => [a, b])).filter(([a, b]) => a.width < b.width).sort((one, other) => apart(other) - apart(one));
  const [moving, anchor] = pair?.map(({ color }) => color) ?? ["leftmost", "rightmost"];
  return `put the ${moving} one next to the ${anchor} one`;
}
