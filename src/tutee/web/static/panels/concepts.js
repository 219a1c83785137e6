// Beginning a concept's lesson: its name, how many objects it is about, and what matters to it.

import { act, field, page, set, ui } from "../api.js";
import { button, card, choice, form, h, link, note, row, title } from "../dom.js";
import { tableScene } from "../table.js";
import { lessonPanel } from "./lesson.js";

const ANSWERS = [["Yes", true], ["No", false], ["Not sure", null]];
const COUNTS = ["One", "Two", "Three"];
const EXAMPLES = {
  world_frame: "Yes for “above”. No for “near”.",
  size_matters: "Yes for “touching”. No for “upright”.",
};

export function conceptsPanel() {
  const { lesson, knowledge } = page.state;
  if (lesson.open) return lessonPanel(lesson);
  if (!page.state.table.source) return { scene: tableScene(), content: h("p", {}, "Your answers are kept. You can close this page.") };
  const goOn = (name, words) => button(words, () => act("lesson/resume", { name }));
  return {
    scene: tableScene(),
    content: [
      title("Teach a concept"),
      knowledge.unfinished.map((name) =>
        card(
          h("p", {}, `The lesson on “${name}” is unfinished.`),
          row(goOn(name, "Go on"), link("Discard", () => act("lesson/discard", { name })))),
      ),
      opening(lesson),
      knowledge.concept.length > 0 && h("h3", {}, "Already taught"),
      knowledge.concept.map(({ name, about }) => card(row(h("strong", {}, name), goOn(name, "Improve")), note(about))),
    ],
  };
}

function opening({ questions, categories }) {
  const [features, anchors] = [ui.features ?? {}, ui.anchors ?? 1];
  async function begin() {
    const [moving, anchor] = [ui.showMoving || null, ui.showAnchor || null];
    if (await act("lesson/begin", { name: ui.conceptName, features, moving, anchor, anchors, own_objects: !ui.libraryObjects })) {
      set({ conceptName: "", features: {}, anchors: 1, showMoving: "", showAnchor: "" });
    }
  }
  const question = ([key, words]) =>
    h("fieldset", {}, h("legend", {}, words), note(EXAMPLES[key]),
      h("div", { className: "segments" }, ANSWERS.map(([label, value]) =>
        button(label, () => set({ features: { ...features, [key]: value } }), { ariaPressed: `${(features[key] ?? null) === value}` }),
      )),
    );
  const kinds = [["", "any object"], ...categories.map((name) => [name, name.replaceAll("_", " ")])];
  const shown = (key, label) => h("label", {}, label, choice(label, ui[key] ?? "", kinds, (name) => set({ [key]: name })));
  return form(
    begin,
    h("p", {}, "Teach a word for where or how things stand. You will see scenes and answer yes or no, about 25 times."),
    h("label", { htmlFor: "concept-name" }, "The word"),
    field("conceptName", { id: "concept-name", placeholder: "near, above, in front of, upright…", required: true }),
    ui.conceptName && [
      h("fieldset", {}, h("legend", {}, "How many objects is it about?"), note("One for “upright”, two for “near”, three for “between”."),
        h("div", { className: "segments" }, COUNTS.map((label, count) => button(label, () => set({ anchors: count }), { ariaPressed: `${anchors === count}` })))),
      h("label", { className: "check" },
        h("input", { type: "checkbox", checked: !ui.libraryObjects, onchange: (event) => set({ libraryObjects: !event.target.checked }) }),
        "Show the objects on my table"),
      Object.entries(questions).map(question),
      h("details", {}, h("summary", {}, "Show only certain objects"), row(shown("showMoving", "Object"), shown("showAnchor", "Anchor"))),
    ],
    h("button", { className: "primary wide" }, "Start the lesson"),
  );
}
