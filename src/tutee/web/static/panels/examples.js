// Teaching a word by arranging objects on the table, and saying whether it holds.

import { act, page } from "../api.js";
import { button, card, h, link, note, row, title } from "../dom.js";
import { objectNumbered, tableScene } from "../table.js";
import { colored } from "./lesson.js";

const ROLES = ["moving", "anchor", "second"];
const VERDICTS = { yes: "As they stand now, I would say yes.", no: "As they stand now, I would say no.", unsure: "As they stand now, I am not sure." };

export function examplesPanel({ name, anchors, chosen, shown: [yes, no], meaning, verdict }) {
  const complete = chosen.length > anchors;
  const choose = (numbers) => act("examples/choose", { numbers }, { quietly: true });
  const click = ({ id }) => objectNumbered(id) && choose(chosen.includes(id) ? chosen.filter((other) => other !== id) : complete ? [id] : [...chosen, id]);
  const [moving, ...others] = ROLES.slice(0, anchors + 1).map((role, index) => h("span", { className: role }, objectNumbered(chosen[index])?.name ?? "…"));
  const answer = (holds) => () => act("examples/teach", { holds });
  const arrange = page.state.table.source === "simulation" ? "Drag the objects into an example, then answer." : "Set the objects out as an example, then answer.";
  return {
    key: `examples ${name}`,
    scene: tableScene(Object.fromEntries(chosen.map((id, index) => [id, ROLES[index]])), click),
    content: [
      row(title(`Show “${name}”`), link("Done", () => act("examples/close"))),
      h("p", { id: "prompt" }, complete ? arrange : chosen.length ? "Now click the other object." : `Click the object that is “${name}”${anchors ? " something" : ""}.`),
      h("h3", { id: "question" }, "Is ", moving, ` “${name}”`, others.map((other, index) => [index ? " and " : " ", other]), "?"),
      h("div", { className: "answers" },
        button("Yes", answer(true), { className: "yes", disabled: !complete }),
        button("No", answer(false), { className: "no", disabled: !complete })),
      card(
        h("h3", {}, "So far, I think it means"),
        h("p", { id: "wording" }, meaning ? colored(meaning) : "Show me one example where it holds."),
        h("p", { id: "verdict" }, VERDICTS[verdict] ?? ""),
        note(`Examples: ${yes} yes, ${no} no. Each is kept at once.`)),
    ],
  };
}
