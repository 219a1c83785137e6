// While the arm has a request, whatever the tab: its questions, its plan, and its progress.

import { act, page } from "../api.js";
import { button, card, checklist, h, note, primary, row, title, warning } from "../dom.js";
import { addGoals, tableScene } from "../table.js";

export function motionPanel() {
  const [{ understood }, { proposal, steps }] = [page.state.sentence, page.live];
  const panel = !proposal || proposal.accepted ? progress(proposal) : proposal.options.length ? question(proposal) : plan(proposal);
  const [said, ...doubts] = understood;
  const job = (said || steps.length > 1) && card(
    said && [h("strong", {}, "Understood"), h("p", { id: "understood" }, said)], doubts.map(warning), steps.length > 1 && checklist(steps, true));
  return { ...panel, content: [job, panel.content] };
}

// "Which one?" An object can also be clicked.
function question({ number, heading, options, roles }) {
  const choose = (choice) => act("decide", { number, go: true, choice });
  return {
    key: `question ${number}`,
    scene: tableScene(roles, ({ id }) => roles[id] && choose(id)),
    content: [title(heading), Object.keys(roles).length > 0 && note("Click it, here or on the table."), options.map(([choice, words]) => button(words, () => choose(choice), { className: "wide" }))],
    footer: button("Cancel", () => act("decide", { number, go: false })),
  };
}

function plan({ number, heading, words, warnings, items, goals, path, roles, runnable }) {
  const decide = (go) => () => act("decide", { number, go });
  const scene = tableScene(roles);
  scene.items.push(...items.map((item) => ({ ...item, id: "hand" })));
  scene.lines.push({ points: path, color: "#6a4fc4", width: 2 });
  addGoals(scene, goals);
  return {
    key: `plan ${number}`,
    scene,
    content: [
      title(heading),
      warnings.map(warning),
      words.map((sentence) => h("p", {}, sentence)),
      path.length > 0 && note(`The purple line is the path of the fingertips.${goals.length ? " Green is where the object will be." : ""}`),
    ],
    footer: runnable ? row(primary("Confirm and move", decide(true)), button("Cancel", decide(false))) : button("Back", decide(false)),
  };
}

function progress(proposal) {
  const { moving, busy } = page.live;
  const scene = tableScene(proposal?.roles);
  if (proposal) scene.lines.push({ points: proposal.path, color: "#6a4fc455", width: 2 });
  return { key: "progress", scene, content: [title(moving ? "The arm is moving" : "Planning"), h("p", {}, busy), note("Press Stop or Esc at any time.")] };
}
