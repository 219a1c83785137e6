// Asking for a move: in a sentence, or by clicking its parts.

import { act, field, page, set, ui } from "../api.js";
import { choice, form, h, note, primary, row, title } from "../dom.js";
import { objectNumbered, ring, tableScene } from "../table.js";
import { exampleSentence } from "./welcome.js";

export function movePanel() {
  const { scene, content } = placement();
  return {
    key: "move",
    scene,
    content: [title("Say what to do"), sentenceBox(), h("hr"), h("h3", {}, "Or move one object by clicking"), content],
  };
}

export function sentenceBox(autofocus = true) {
  const sentence = ui.sentence?.trim();
  return form(() => sentence && act("sentence/do", { sentence }),
    field("sentence", { ariaLabel: "Sentence", placeholder: exampleSentence(), autofocus }),
    row(
      note("Nothing moves until you confirm the plan."),
      h("button", { type: "submit", className: "primary", disabled: !sentence }, "Plan")));
}

// The three parts of "put this near that", which a task's steps have too.
export function placement() {
  const { knowledge, sentence, table } = page.state;
  const taught = knowledge.concept.filter(({ anchors }) => anchors < 2);
  const concepts = [...taught, ...sentence.everyday.filter(({ name }) => !knowledge.concept.some((own) => own.name.toLowerCase() === name))];
  const relations = concepts.flatMap((concept) => [concept.name, `not ${concept.name}`].map((name) => ({ ...concept, name })));
  const named = (name) => relations.find((relation) => relation.name === name);
  const first = ui.relation === "at" ? undefined : (named(ui.relation) ?? named(taught[0]?.name ?? "next to"));
  const chosen = first ? [first, named(ui.alsoRelation)].filter(Boolean) : [];
  const needsAnchor = chosen.some(({ anchors }) => anchors > 0);
  const thing = objectNumbered(ui.selected);
  const objects = table.objects.map(({ id, name }) => [`${id}`, name]);
  const anchors = [...objects.filter(([id]) => id !== `${thing?.id}`), ...table.regions.map(({ name }) => [name, name])];
  const anchor = needsAnchor && anchors.some(([value]) => value === ui.anchor) ? ui.anchor : null;
  const spot = first ? null : ui.spot;

  function click({ id, point }) {
    if (id && id === ui.selected) set({ selected: null, anchor: null });
    else if (id && anchor) set({ selected: id, anchor: null }); // a third click begins anew
    else if (id && thing && needsAnchor) set({ anchor: `${id}` });
    else if (id) set({ selected: id });
    else if (thing && !first && point) set({ spot: point.slice(0, 2) });
  }
  function go() {
    const relation = chosen.map(({ name }) => name).join(" and ") || "at";
    act("motion/place", { number: thing.id, relation, anchor: spot ?? anchor });
  }

  const scene = tableScene({ [ui.selected]: "moving", [anchor]: "anchor" }, click);
  if (spot) scene.lines.push(...[0.004, 0.025].map((radius) => ({ points: ring(spot, radius), color: "#2f6fdb", width: 3 })));
  const options = relations.map(({ name }) => [name, name]);
  const part = (number, words, ...rest) => h("div", { className: "step" }, h("b", {}, `${number}`), h("div", {}, h("p", {}, words), rest));
  const third = first ? (needsAnchor ? "Click the other object." : "It needs no other object.") : spot ? "The blue ring marks the spot." : "Click the spot on the table.";
  const content = [
    part(1, "Click the object to move.", choice("Object", `${thing?.id ?? ""}`, [["", "—"], ...objects], (id) => set({ selected: Number(id) }))),
    part(2, "Where should it be?",
      row(
        choice("Relation", first?.name ?? "at", [...options, ["at", "at a spot"]], (relation) => set({ relation })),
        choice("And also", chosen[1]?.name ?? "", [["", "only that"], ...options.map(([name]) => [name, `and ${name}`])], (alsoRelation) => set({ alsoRelation }), { disabled: !first }))),
    part(3, third, choice("Other object", anchor ?? "", [["", "—"], ...anchors], (value) => set({ anchor: value }), { disabled: !needsAnchor })),
    primary("Show the plan", go, { className: "primary wide", disabled: !(thing && (first ? !needsAnchor || anchor : spot)) }),
  ];
  return { scene, content };
}
