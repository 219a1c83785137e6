// Browsing, renaming, forgetting and sharing what the robot knows.

import { act, address, field, fileButton, page, set, ui } from "../api.js";
import { button, card, form, h, link, note, row, title } from "../dom.js";
import { tableScene } from "../table.js";

const KINDS = { concept: "Concepts", category: "Objects", affordance: "Ways to hold", region: "Regions", task: "Tasks" };

export function memoryPanel() {
  const { knowledge } = page.state;
  const kinds = Object.entries(KINDS).filter(([kind]) => knowledge[kind].length);
  // A merge ends its renaming, which must not come back with the Undo.
  if (ui.renaming && !kinds.some(([kind]) => knowledge[kind].some(({ name }) => ui.renaming === `${kind}:${name}`))) set({ renaming: null });
  return {
    key: "memory",
    scene: tableScene(),
    cancel: stopRenaming,
    content: [
      title("What it knows"),
      h("div", { className: "history" }, change("Undo", "undo"), change("Redo", "redo")),
      h("div", { className: "links" }, fileButton("Import a file", "knowledge/take_in", ""), kinds.length > 0 && exportLink("Export all", {}, "file")),
      !kinds.length && h("p", {}, "Nothing yet. Name an object or teach a word, and it appears here."),
      kinds.map(([kind, heading]) => [h("h3", {}, heading), knowledge[kind].map((known) => entry(kind, known))]),
    ],
  };
}

function change(words, action) {
  const its = page.state.knowledge[action];
  const press = () => act(`knowledge/${action}`, { change: its.number });
  return button([h("strong", {}, `${words}: `), its?.summary ?? "nothing"], press, { disabled: !its, title: its?.summary ?? "" });
}

const exportLink = (words, query, className = "link") => h("a", { className, href: `${address("export")}?${new URLSearchParams(query)}`, download: "" }, words);
let renamed = null; // the entry to which the focus returns
function stopRenaming() {
  renamed = ui.renaming;
  set({ renaming: null });
  setTimeout(() => (renamed = null));
}

function entry(kind, { name, about }) {
  const key = `${kind}:${name}`;
  const rename = async () => (await act("knowledge/rename", { kind, old: name, new: ui.newName })) && stopRenaming();
  if (ui.renaming === key) {
    const input = field("newName", { ariaLabel: "New name", required: true, autofocus: true, onfocus: (event) => event.target.select() });
    return card(form(rename, note(`A new name for “${name}”`), row(input, h("button", { className: "primary" }, "Save"), button("Cancel", stopRenaming))));
  }
  return card(
    h("strong", {}, name),
    note(about),
    h("div", { className: "links" },
      link("Rename", () => set({ renaming: key, newName: name }), { autofocus: renamed === key }),
      exportLink("Export", { name }),
      link("Forget", () => act("knowledge/forget", { kind, name }))),
  );
}
