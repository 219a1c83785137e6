// Naming, asking about and correcting objects.

import { act, field, page, set, ui } from "../api.js";
import { button, card, form, h, link, note, row, title } from "../dom.js";
import { objectNumbered, tableScene } from "../table.js";

const select = ({ id }) => set({ selected: id, objectName: "" });

export function objectsPanel() {
  const thing = objectNumbered(ui.selected);
  return {
    scene: tableScene({ [ui.selected]: "moving" }, select),
    content: [title("What are these?"), thing ? aboutObject(thing) : invitation()],
  };
}

function invitation() {
  const { objects } = page.state.table;
  if (!objects.length) return h("p", {}, "The robot sees no object. Put one on the table.");
  return [
    h("p", {}, "Click an object to hear what the robot takes it for, and to tell it."),
    note("One example is enough to start with. It then knows others of the kind."),
  ];
}

function aboutObject({ id, category, best, confidence }) {
  const tell = async (name) => (await act("table/name", { number: id, name })) && set({ objectName: "" });
  const guess = best ? ` The most alike that I know is “${best}”.` : "";
  const answer = category
    ? `I think this is “${category}” (${Math.round(100 * confidence)}% sure).`
    : `I do not know what this is.${guess}`;
  const label = category ? "No, it is a…" : "It is a…";
  return [
    card(h("h3", {}, `Object ${id}`), h("p", { id: "answer" }, answer), category && button("That is right", () => tell(category))),
    form(
      () => tell(ui.objectName),
      h("label", { htmlFor: "object-name" }, label),
      row(
        field("objectName", { id: "object-name", key: id, list: "categories", placeholder: "its name", required: true, autofocus: true }),
        h("button", { className: "primary" }, category ? "Correct" : "Teach"),
      ),
      h("datalist", { id: "categories" }, page.state.knowledge.category.map(({ name }) => h("option", { value: name }))),
    ),
    row(link("Move it", () => set({ tab: "move", anchor: null })), link("Show how to hold it", () => set({ tab: "grasps" }))),
  ];
}
