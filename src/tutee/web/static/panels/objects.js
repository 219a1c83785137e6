// Naming, asking about and correcting objects, on the table or in a photo.

import { act, field, fileButton, page, picture, set, ui } from "../api.js";
import { button, card, form, h, link, note, row, title } from "../dom.js";
import { objectNumbered, tableScene } from "../table.js";
import { suggestions } from "./welcome.js";

const select = ({ id }) => set({ selected: objectNumbered(id)?.id, objectName: "" });

export function objectsPanel() {
  const [{ photo }, thing] = [page.state.naming, objectNumbered(ui.selected)];
  if (photo) return aboutPhoto(photo);
  const scene = tableScene({ [ui.selected]: "moving" }, select);
  if (!thing) return { key: "objects", scene, content: invitation() };
  return {
    key: `object ${thing.id}`,
    scene,
    cancel: () => (ui.objectName ? set({ objectName: "" }) : select({})),
    content: [
      row(title(`Object ${thing.id}`), link("Back", () => select({}))),
      naming(thing, (name) => act("naming/name", { number: thing.id, name })),
      !thing.fixed && row(link("Move it", () => set({ tab: "move", anchor: null })), link("Show how to hold it", () => set({ tab: "grasps" }))),
    ],
  };
}

function invitation() {
  const { objects } = page.state.table;
  return [
    suggestions(),
    title("What are these?"),
    h("p", {}, objects.length ? "Click an object to hear what the robot takes it for, and to tell it." : "The robot sees no object. Put one on the table."),
    note("One example is enough to start with. It then knows others of the kind. The pale side of an object is the robot’s guess at what it cannot see."),
    fileButton("Teach from a photo", "naming/show_photo", "image/*"),
  ];
}

function aboutPhoto(photo) {
  const close = () => act("naming/close_photo");
  return {
    key: `photo ${photo.picture}`,
    scene: tableScene(),
    cancel: () => (ui.objectName ? set({ objectName: "" }) : close()),
    content: [
      row(title("Your photo"), link("Back", close)),
      picture(photo.picture, "Your photo"),
      naming(photo, (name) => act("naming/name_photo", { name })),
    ],
  };
}

function naming({ category, best, confidence }, teach) {
  const tell = async (name) => (await teach(name)) && set({ objectName: "" });
  const guess = best ? ` The most alike that I know is “${best}”.` : "";
  const answer = category ? `I think this is “${category}” (${Math.round(100 * confidence)}% sure).` : `I do not know what this is.${guess}`;
  return [
    card(h("p", { id: "answer" }, answer), button("That is right", () => tell(category), { disabled: !category })),
    form(
      () => tell(ui.objectName),
      h("label", { htmlFor: "object-name" }, category ? "No, it is a…" : "It is a…"),
      row(
        field("objectName", { id: "object-name", list: "categories", placeholder: "its name", required: true, autofocus: true }),
        h("button", { className: "primary" }, "Teach this name")),
      h("datalist", { id: "categories" }, page.state.knowledge.category.map(({ name }) => h("option", { value: name }))),
    ),
  ];
}
