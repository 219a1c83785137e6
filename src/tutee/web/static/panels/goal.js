// A task's goal, fact by fact, and correcting it.

import { act, field, page, set, ui } from "../api.js";
import { button, card, form, h, link, note, primary, row, title } from "../dom.js";
import { tableScene } from "../table.js";

export function goalPanel({ name, facts, question, options, dropped, watched }) {
  const add = async () => (await act("goal/add", { words: ui.newFact })) && set({ newFact: "" });
  const fact = ({ words, changes }) =>
    card(h("p", { className: "fact" }, words),
      h("div", { className: "links" }, changes.map((change) => link(change.words, () => act(change.action, change.values)))));
  const leave = (action) => async () => (await act(action, { name })) && act("goal/close", {}, { quietly: true });
  return {
    key: `goal ${name}`,
    scene: tableScene(),
    content: [
      row(title(`The goal of “${name}”`), link("Back", () => act("goal/close"))),
      row(primary("Do it here", leave("task/match")), watched && page.state.table.source !== "recording" && button("Show it again", leave("watch/again"))),
      h("p", {}, "The robot will make all of this true. Correct what you did not mean."),
      question && h("div", { className: "card asks" }, h("p", {}, question),
        options.map((words, index) => button(words, () => act("goal/answer", { number: index + 1, question }), { className: "wide" }))),
      facts.map(fact),
      dropped.length > 0 && note(`Left out, since it did not hold each time: ${dropped.join("; ")}.`),
      form(add,
        h("label", { htmlFor: "new-fact" }, "Is something missing?"),
        row(field("newFact", { id: "new-fact", placeholder: "every cup upright", required: true }), h("button", {}, "Add"))),
    ],
  };
}
