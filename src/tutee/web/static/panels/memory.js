// Browsing, renaming, forgetting and exporting what the robot knows.

import { act, address, field, page, set, ui } from "../api.js";
import { button, card, form, h, link, note, row, title } from "../dom.js";
import { tableScene } from "../table.js";

const KINDS = { concept: "Concepts", category: "Objects", affordance: "Ways to hold", region: "Regions", task: "Tasks" };

export function memoryPanel() {
  const { knowledge } = page.state;
  const { undo, redo } = knowledge;
  const kinds = Object.entries(KINDS).filter(([kind]) => knowledge[kind].length);
  return {
    scene: tableScene(),
    content: [
      row(title("What it knows"), kinds.length > 0 && exportLink("Export all", {})),
      !kinds.length && h("p", {}, "Nothing yet. Name an object or teach a concept, and it appears here."),
      kinds.map(([kind, heading]) => [h("h3", {}, heading), knowledge[kind].map((known) => entry(kind, known))]),
      undo && [link("Undo the last change", () => act("knowledge/undo", { change: undo.number })), note(undo.summary)],
      redo && [link("Redo", () => act("knowledge/redo")), note(redo.summary)],
    ],
  };
}

const exportLink = (words, query) => h("a", { className: "link", href: `${address("export")}?${new URLSearchParams(query)}`, download: "" }, words);

function entry(kind, { name, about }) {
  const key = `${kind}:${name}`;
  const close = () => set({ renaming: null });
  const rename = async () => (await act("knowledge/rename", { kind, old: name, new: ui.newName })) && close();
  if (ui.renaming === key) {
    const input = field("newName", { ariaLabel: "New name", required: true, autofocus: true });
    return card(form(rename, row(input, h("button", { className: "primary" }, "Save"), button("Cancel", close))));
  }
  return card(
    h("strong", {}, name),
    note(about),
    h("div", { className: "links" },
      link("Rename", () => set({ renaming: key, newName: name })),
      exportLink("Export", { name }),
      link("Forget", () => act("knowledge/forget", { kind, name }))),
  );
}
