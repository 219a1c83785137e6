// A lesson under way: one scene at a time, and what the robot makes of the answers.

import { act, page, set, ui } from "../api.js";
import { button, checkbox, counted, h, link, note, row } from "../dom.js";
import { posable, posed } from "../posing.js";
import { ring } from "../table.js";
import { positionOf, transform } from "../view/poses.js";

const MARK_INKS = { front: "#c22a22", top: "#1c7a44" };
let onScreen = null; // an answer counts only for a scene that was drawn
let considered = null;

export function lessonPanel(lesson) {
  const { key, name, moving, anchor, second, number, latest } = lesson;
  const consider = (pose) => act("lesson/consider", { key, pose }, { quietly: true });
  const subject = posable("subject", key, moving.pose, { highest: 80, onDrop: consider });
  const ownPose = () => (subject.touched ? subject.pose() : null);
  const answer = (label) => () => onScreen === key && act("lesson/answer", { key, label, pose: ownPose() });
  const undo = () => number > 1 && act("lesson/take_back", { key });
  const keys = { y: answer(true), n: answer(false), s: answer(null), u: undo };
  const keyed = (words, letter, more = {}) => button([words, h("kbd", { ariaHidden: "true" }, letter.toUpperCase())], keys[letter], more);
  const verdict = (words, letter, className = "") => keyed(words, letter, { className, ariaDisabled: `${onScreen !== key}` });
  const noun = (body, kind) => h("span", { className: kind }, `${{ moving: "orange", anchor: "blue", second: "purple" }[kind]} ${body.category}`);
  const putBack = () => {
    subject.forget();
    consider(null);
  };
  return {
    key: `lesson ${name}`,
    keys,
    scene: lessonScene(lesson, subject),
    caption: !ui.hideRegion && lesson.region?.caption,
    onShown() {
      if (onScreen !== key) page.render();
      onScreen = document.body.dataset.query = key;
      if (considered !== key) consider(ownPose());
      considered = key;
    },
    content: [
      row(note(`${subject.touched ? "Your own example" : `Scene ${number}`} · ${counted(lesson.answered, "answer")}`), link("Pause", () => act("lesson/pause"))),
      h("h2", { id: "question", tabindex: -1 }, "Is the ", noun(moving, "moving"), ` “${name}”`, anchor && [" the ", noun(anchor, "anchor")], second && [" and the ", noun(second, "second")], "?"),
      h("div", { className: "answers" },
        verdict("Yes", "y", "yes"), verdict("No", "n", "no"),
        verdict("Skip", "s"), keyed(latest ? `Undo “${latest}”` : "Undo", "u", { disabled: number === 1 })),
      belief(lesson),
      h("h3", {}, "Or show an example"),
      note("Drag the orange object, then answer."),
      subject.sliders(),
      row(
        checkbox("Show where it holds", !ui.hideRegion, (shown) => set({ hideRegion: !shown })),
        link("Put it back", putBack, { disabled: !subject.touched })),
    ],
  };
}

function belief({ belief, missing, considered }) {
  const enough = !missing.length && belief?.enough;
  const stuck = missing.length === 1 ? " If none comes up, drag the orange object to make one." : "";
  const words = missing.length ? `I need ${missing.map((word) => `a ${word}`).join(" and ")} to form an idea.${stuck}` : colored(belief?.words ?? "…");
  const finish = button(enough ? "Finish" : "Finish early", () => act("lesson/finish"), { className: enough ? "primary" : "", disabled: missing.length > 0 });
  return h("div", { className: enough ? "card good" : "card" },
    h("h3", {}, missing.length ? "So far" : "So far, I think it means"),
    h("p", { id: "wording", ariaBusy: `${!considered}` }, words),
    row(enough ? h("strong", {}, "That is enough.") : note("Not sure yet. Keep answering."), finish));
}

// The wording's "it" and "the other one" take the colours of their objects.
export function colored(words) {
  const kindOf = (part) => (/^its?$/.test(part) ? "moving" : /^the (other one|first)/.test(part) ? "anchor" : part === "the second" ? "second" : "");
  return words.split(/\b(its?|the (?:other one|first)(?:'s)?|the second)\b/).map((part) => h("span", { className: kindOf(part) }, part));
}

function lessonScene({ moving, anchor, second, table, focus, region }, subject) {
  const bodies = [{ ...moving, pose: subject.pose(), kind: "moving", id: "subject" }, anchor && { ...anchor, kind: "anchor" }, second].filter(Boolean);
  const below = ([x, y]) => [x, y, 0];
  const marks = bodies.flatMap(({ pose, marks }) =>
    Object.entries(marks).map(([side, ends]) => ({ side, points: ends.map((end) => transform(pose, end)) })),
  );
  const edge = (text, x, y) => ({ at: below(focus.centre), toward: [x, y, 0], text, kind: "faint" });
  const shown = ui.hideRegion ? null : region;
  return {
    focus,
    floors: [{ outline: table.outline }, { outline: ring(table.robot, 0.08), color: "#8a8a8a80", grid: false }],
    items: [...bodies.flatMap(({ items, pose, id }) => posed(items, pose, id)), ...(shown?.items ?? [])],
    lines: [
      { segments: shown?.edge ?? [], color: MARK_INKS.top, behind: true },
      ...bodies.map(({ pose }) => ({ points: [positionOf(pose), below(positionOf(pose))], color: "#6b6b6b", width: 1, dashed: true, behind: true })),
      // These show through whatever hides an arrow.
      ...marks.map(({ side, points }) => ({ points, color: MARK_INKS[side], width: 1.5, dashed: true })),
    ],
    labels: [
      edge("the robot’s side", table.robot[0] - 0.5, table.robot[1]),
      edge("your left", 0, -1),
      edge("your right", 0, 1),
      edge("you are here", 1, 0),
      ...marks.map(({ side, points }) => ({ at: points[1], text: side, kind: `mark ${side}` })),
    ],
    dragged: subject.dragged,
  };
}
