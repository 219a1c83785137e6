// Building the page from text and elements. No string is ever read as HTML.

export function h(tag, properties = {}, ...children) {
  return { tag, properties, children };
}

// The second half of a double click would land on whatever has taken the button's place.
export const button = (text, press, properties = {}) =>
  h("button", { type: "button", onclick: (event) => event.detail < 2 && press(), ...properties }, text);
export const primary = (text, onclick, properties = {}) =>
  button(text, onclick, { className: "primary", ...properties });
export const link = (text, onclick, properties = {}) =>
  button(text, onclick, { className: "link", ...properties });
export const row = (...children) => h("div", { className: "row" }, children);
export const card = (...children) => h("div", { className: "card" }, children);
export const note = (...children) => h("p", { className: "note" }, children);
export const title = (text) => h("h2", { tabindex: -1 }, text);
export const warning = (text) => h("p", { className: "warning" }, text);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}

// `options` are pairs of a value and its words.
export function choice(label, value, options, choose, properties = {}) {
  const onchange = (event) => choose(event.target.value);
  const entries = options.map(([own, words]) => h("option", { value: own, selected: own === value }, words));
  return h("select", { ariaLabel: label, onchange, ...properties }, entries);
}

// Buttons of which one is pressed. `options` are pairs of a value and its words.
export const segments = (legend, hint, value, options, choose) =>
  h("fieldset", {}, h("legend", {}, legend), hint && note(hint),
    h("div", { className: "segments" }, options.map(([own, words]) => button(words, () => choose(own), { ariaPressed: `${own === value}` }))));

export const checkbox = (words, checked, change) =>
  h("label", { className: "check" }, h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }), words);

// Steps with `words`, of which some are `done`. With `running`, the first of the others is marked.
export function checklist(steps, running = false) {
  const now = running && steps.find(({ done }) => !done);
  const entry = (step) => h("li", { className: step.done ? "done" : step === now ? "now" : "" }, step.words, step.done && h("small", {}, " done"));
  return steps.length > 0 && h("ol", {}, steps.map(entry));
}

// Elements that stay are kept, and with them the focus and a drag that is under way.
export function patch(parent, wanted) {
  const children = wanted.flat(Infinity).filter(Boolean);
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    const { type, key } = child.properties ?? {};
    const kind = [child.tag, type, key, Object.keys(child.properties ?? {})].join();
    let node = old;
    if (old?.kind !== kind) {
      node = Object.assign(child.tag ? document.createElement(child.tag) : new Text(), { kind });
      if (old) old.replaceWith(node);
      else parent.append(node);
    }
    for (const [name, value] of Object.entries(child.tag ? child.properties : { data: child })) {
      if (["list", "type", "tabindex"].includes(name)) node.setAttribute(name, value);
      else if (node[name] !== value) node[name] = value;
    }
    if (child.tag) patch(node, child.children);
    // On a touch screen, a field that takes the focus would cover the table with the keyboard.
    if (node !== old && node.autofocus && !(isTouchScreen() && child.tag === "input")) queueMicrotask(() => node.focus());
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}
