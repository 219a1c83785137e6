// Asking for a placement, and confirming what the arm will do.

import { act, field, page, set, ui } from "../api.js";
import { button, card, choice, form, h, link, note, primary, row, title } from "../dom.js";
import { objectNumbered, ring, tableScene } from "../table.js";

export function movePanel() {
  const { scene, content } = placement({ step: false });
  return { scene, content: [title("Say what to do"), sentenceBox(), title("Or move one object"), content, putBack()] };
}

function sentenceBox() {
  const sentence = ui.sentence?.trim();
  return form(() => sentence && act("sentence/do", { sentence }),
    row(
      field("sentence", { ariaLabel: "Sentence", placeholder: "put the red one next to the bowl" }),
      h("button", { type: "submit", className: "primary", disabled: !sentence }, "Plan")));
}

export const putBack = () =>
  page.state.table.source === "simulation" && link("Put the objects back", () => act("motion/put_back"));

// The three parts of "put this near that", which a task's steps have too.
export function placement({ step }) {
  const { knowledge, sentence, table } = page.state;
  const taught = knowledge.concept;
  const concepts = [...taught, ...sentence.everyday.filter(({ name }) => !taught.some((own) => own.name === name))];
  const relations = concepts.flatMap((concept) => [concept.name, `not ${concept.name}`].map((name) => ({ ...concept, name })));
  const named = (name) => relations.find((relation) => relation.name === name);
  const first = ui.relation === "at" ? undefined : (named(ui.relation) ?? named(taught[0]?.name ?? "next to"));
  const chosen = first ? [first, named(ui.alsoRelation)].filter(Boolean) : [];
  const needsAnchor = chosen.some((relation) => relation.needs_anchor);
  const thing = objectNumbered(ui.selected);
  const anchors = [
    ...table.objects.filter((other) => other !== thing).map(({ id, name }) => [`${id}`, name]),
    ...table.regions.map(({ name }) => [name, name]),
  ];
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
    act("motion/place", { number: thing.id, relation, anchor: spot ?? anchor, step });
  }

  const scene = tableScene({ [ui.selected]: "moving", [anchor]: "anchor" }, click);
  if (spot) scene.lines.push(...[0.004, 0.025].map((radius) => ({ points: ring(spot, radius), color: "#2f6fdb", width: 3 })));
  const options = relations.map(({ name }) => [name, name]);
  const part = (number, words, ...rest) => h("div", { className: "step" }, h("b", {}, `${number}`), h("div", {}, h("p", {}, words), rest));
  const content = [
    part(1, "Click the object to move.",
      choice("Object", `${thing?.id ?? ""}`, [["", "—"], ...table.objects.map(({ id, name }) => [`${id}`, name])], (id) => set({ selected: Number(id) }))),
    part(2, "Where should it be?",
      choice("Relation", first?.name ?? "at", [...options, ["at", "at a spot on the table"]], (relation) => set({ relation })),
      first &&
        choice("And also", chosen[1]?.name ?? "", [["", "and nothing else"], ...options.map(([name]) => [name, `and ${name}`])], (alsoRelation) => set({ alsoRelation }))),
    needsAnchor && part(3, "Click the other object.", choice("Other object", anchor ?? "", [["", "—"], ...anchors], (value) => set({ anchor: value }))),
    !first && part(3, "Click the spot on the table.", spot && note("The blue ring marks it.")),
    primary("Show the plan", go, { className: "primary wide", disabled: !(thing && (first ? !needsAnchor || anchor : spot)) }),
    note("Nothing moves until you have seen the plan and confirmed it."),
  ];
  return { scene, content };
}

// While the arm has a request, whatever the tab.
export function motionPanel() {
  const { understood } = page.state.sentence;
  const { scene, content } = page.live.proposal?.options.length ? question(page.live.proposal) : motion();
  return { scene, content: [understood && card(h("strong", {}, "Understood"), h("p", {}, understood)), content] };
}

// "Which one?" An object can also be clicked.
function question({ number, heading, options, roles }) {
  const choose = (choice) => act("decide", { number, go: true, choice });
  return {
    scene: tableScene(roles, ({ id }) => roles[id] && choose(id)),
    content: [
      title(heading),
      options.map(([choice, words]) => button(words, () => choose(choice), { className: "wide" })),
      link("Cancel", () => act("decide", { number, go: false })),
    ],
  };
}

function motion() {
  const { proposal, moving, busy } = page.live;
  const scene = tableScene(proposal?.roles);
  if (!proposal) {
    return { scene, content: [title(moving ? "The arm is moving" : "Planning"), h("p", {}, busy), note("Press Stop or Esc at any time.")] };
  }
  const { number, heading, words, items, path, marks, runnable, accepted } = proposal;
  const decide = (go) => () => act("decide", { number, go });
  scene.lines.push({ points: path, color: accepted ? "#6a4fc455" : "#6a4fc4", width: 2.5 });
  if (accepted) return { scene, content: [title("The arm is moving"), card(h("strong", {}, heading), h("p", {}, busy)), note("Press Stop or Esc at any time.")] };
  scene.items.push(...items);
  scene.labels = marks.map((mark) => ({ ...mark, kind: `plan ${mark.text}` }));
  return {
    scene,
    content: [
      title(heading),
      words.map((sentence) => h("p", {}, sentence)),
      path.length > 0 && note("The purple line is the path of the fingertips. Turn the view to check it."),
      runnable ? row(primary("Confirm and move", decide(true)), button("Cancel", decide(false))) : button("Back", decide(false)),
    ],
  };
}
