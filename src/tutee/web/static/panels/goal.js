// A task's goal, fact by fact, and correcting it.

import { act, field, page, set, ui } from "../api.js";
import { button, card, form, h, link, note, primary, row, title } from "../dom.js";
import { tableScene } from "../table.js";

export function goalPanel({ name, facts, options, dropped, watched, nameable }) {
  const take = ({ action, values }) => () => act(action, values);
  const fact = ({ words, offers }) =>
    card(h("p", { className: "fact" }, words), offers.length > 0 && h("div", { className: "links" }, offers.map((offer) => link(offer.words, take(offer)))));
  const doIt = async () => (await act("task/match", { name })) && act("goal/close", {}, { quietly: true });
  const showAgain = async () => (await act("goal/close")) && set({ taskName: name });
  return {
    key: `goal ${name}`,
    scene: tableScene(),
    content: [
      row(title(`The goal of “${name}”`), link("Back", () => act("goal/close"))),
      row(primary("Do it here", doIt), watched && page.state.table.source !== "recording" && button("Show it again", showAgain)),
      h("p", {}, "The robot will make all of this true. Change what you did not mean."),
      facts.map(fact),
      options.length > 0 && h("div", { className: "card asks" }, h("p", {}, "Which do you mean?"), options.map((offer) => button(offer.words, take(offer), { className: "wide" }))),
      dropped.length > 0 && note(`Left out, since it did not hold this time: ${dropped.join("; ")}.`),
      nameable && oneLine("arrangement", "I have no word for how they stand. Do you?", "diagonal", "Teach", (word) => act("goal/name_arrangement", { word })),
      watched && oneLine("newFact", "Is something missing?", "every cup upright", "Add", (words) => act("goal/add", { words })),
    ],
  };
}

const oneLine = (key, question, placeholder, verb, send) =>
  form(async () => (await send(ui[key])) && set({ [key]: "" }),
    h("label", { htmlFor: key }, question),
    row(field(key, { id: key, placeholder, required: true }), h("button", {}, verb)));
