// What is said under the panel: what is still open, and the latest notice. Nothing above it moves.

import { act, page, set, ui } from "./api.js";
import { button, checklist, counted, h, primary } from "./dom.js";

export const dismiss = () => act("dismiss", { words: page.live.notice?.words }, { quietly: true });
const message = (kind, key, words, ...rest) => h("div", { className: `notice ${kind}`, key, role: kind === "bad" ? "alert" : "status" }, h("p", {}, words), rest);
const close = (press) => button("×", press, { className: "close", ariaLabel: "Close" });

export function messages(tab) {
  const [{ notice, request }, { problem, source }] = [page.live, page.state.table];
  return [
    h("div", {}, !request && source && reminders(tab), problem && message("bad", "problem", problem), !request && armTrouble()),
    h("div", {}, notice && noticed(notice)),
  ];
}

function noticed({ words, ok, asks, offers, steps }) {
  const offer = ({ words, action, values }, index) => button(words, () => act(action, values), { autofocus: asks && index === offers.length - 1 });
  return message(asks ? "asks" : ok ? "good" : "bad", words, words, checklist(steps), offers.map(offer), !asks && close(dismiss));
}

function reminders(tab) {
  const { recording, watch, lesson, examples, knowledge } = page.state;
  const goTo = (name, words) => button(words, () => set({ tab: name }));
  const underWay = [lesson.name, examples.name];
  const left = knowledge.unfinished.filter(({ name }) => !underWay.includes(name) && !ui.postponed?.includes(name));
  const resume = async (name) => (await act("lesson/resume", { name })) && set({ tab: "concepts" });
  return [
    tab !== "tasks" && recording.open &&
      message("open", "recording", `Recording “${recording.name}”: ${counted(recording.steps.length, "step")} so far. Each move that you ask for is added.`, goTo("tasks", "Show the recording")),
    tab !== "tasks" && watch.open && message("open", "watch", `Watching you do “${watch.name}”.`, goTo("tasks", "Back to it")),
    tab !== "concepts" && lesson.open && message("open", "lesson", `The lesson on “${lesson.name}” is unfinished.`, goTo("concepts", "Go on")),
    tab !== "concepts" && left.slice(0, 2).map(({ name, answers }) =>
      message("open", name, `The lesson on “${name}” is unfinished, after ${counted(answers, "answer")}.`,
        button("Go on", () => resume(name)), close(() => set({ postponed: [...(ui.postponed ?? []), name] })))),
  ];
}

function armTrouble() {
  const { arm, moving } = page.live;
  const ask = (action) => () => act(`motion/${action}`);
  if (arm?.error) return message("plain", "error", `The arm cannot move: ${arm.error}`, button("The way is clear: reset", ask("recover")));
  if (!arm || moving) return null;
  const home = !arm.at_home && button("Send the arm home", ask("home"));
  if (arm.holding) return message("plain", "held", "The hand holds something.", primary("Put it down", ask("put_down")), button("Let go", ask("release")), home);
  return home && message("plain", "away", "The arm is not in its resting place.", home);
}
