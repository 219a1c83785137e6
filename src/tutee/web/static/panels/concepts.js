// Beginning to teach a word: its name, how many objects it is about, and what matters to it.

import { act, field, page, set, ui } from "../api.js";
import { button, card, checkbox, choice, counted, form, h, link, note, row, segments, title } from "../dom.js";
import { tableScene } from "../table.js";
import { examplesPanel } from "./examples.js";
import { lessonPanel } from "./lesson.js";

const ANSWERS = [[true, "Yes"], [false, "No"], [null, "Not sure"]];
const COUNTS = [[0, "One"], [1, "Two"], [2, "Three"]];
const EXAMPLES = {
  world_frame: "Yes for “above”. No for “near”.",
  size_matters: "Yes for “touching”. No for “upright”.",
};

export function conceptsPanel() {
  const { lesson, examples, knowledge, table } = page.state;
  if (lesson.open) return lessonPanel(lesson);
  if (examples.open) return examplesPanel(examples);
  if (!table.source) return { key: "over", scene: tableScene(), content: h("p", {}, "Your answers are kept. You can close this page.") };
  const resume = (name) => () => act("lesson/resume", { name });
  return {
    key: "concepts",
    scene: tableScene(),
    content: [
      title("Teach a word"),
      knowledge.unfinished.map(({ name, answers }) =>
        card(
          h("p", {}, `The lesson on “${name}” is unfinished, after ${counted(answers, "answer")}.`),
          row(button("Go on", resume(name)), link("Discard", () => act("lesson/discard", { name }))))),
      opening(lesson.questions),
      knowledge.concept.length > 0 && h("h3", {}, "Already taught"),
      knowledge.concept.map(({ name, about, anchors }) =>
        card(h("strong", {}, name), note(about),
          h("div", { className: "links" }, link("Improve by more scenes", resume(name)), link("Show examples", () => act("examples/begin", { name, anchors }))))),
    ],
  };
}

function opening(questions) {
  const name = ui.conceptName ?? "";
  // What is shown is what will count, so an unfinished lesson's answers are filled in.
  const earlier = page.state.knowledge.unfinished.find((lesson) => lesson.name.toLowerCase() === name.trim().toLowerCase());
  const [features, anchors] = [{ ...earlier?.features, ...ui.features }, ui.anchors ?? earlier?.anchors ?? 1];
  async function begin(action, values) {
    if (await act(action, { name, anchors, ...values })) set({ conceptName: "", features: {}, anchors: null, showMoving: "", showAnchor: "" });
  }
  const ask = () => begin("lesson/begin", { features: { ...features, single_object: null }, moving: ui.showMoving || null, anchor: ui.showAnchor || null, own_objects: !ui.libraryObjects });
  const kinds = [["", "any object"], ...page.state.sandbox.categories.map((kind) => [kind, kind.replaceAll("_", " ")])];
  const shown = (key, label) => h("label", {}, label, choice(label, ui[key] ?? "", kinds, (kind) => set({ [key]: kind })));
  const disabled = !name.trim();
  return form(
    ask,
    h("label", { htmlFor: "concept-name" }, "The word, for where or how things stand"),
    field("conceptName", { id: "concept-name", placeholder: "near, above, in front of, upright…", required: true, autofocus: true }),
    segments("How many objects is it about?", "One for “upright”, two for “near”, three for “between”.", anchors, COUNTS, (count) => set({ anchors: count })),
    Object.entries(questions).map(([key, words]) =>
      segments(words, EXAMPLES[key], features[key] ?? null, ANSWERS, (value) => set({ features: { ...ui.features, [key]: value } }))),
    h("div", { className: "pair" },
      h("button", { className: "primary", disabled }, "Start the lesson"),
      button("Show by arranging", () => begin("examples/begin"), { disabled }),
      note("You answer yes or no to about 25 scenes."),
      note("You set out examples on the table.")),
    h("details", {}, h("summary", {}, "Which objects the lesson shows"),
      checkbox("Those on my table", !ui.libraryObjects, (own) => set({ libraryObjects: !own })),
      row(shown("showMoving", "The one that moves"), shown("showAnchor", "The other"))),
  );
}
