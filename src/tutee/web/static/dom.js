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
export const title = (text) => h("h2", {}, text);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}

// `options` are pairs of a value and its words.
export function choice(label, value, options, choose) {
  const onchange = (event) => choose(event.target.value);
  const entries = options.map(([own, words]) => h("option", { value: own, selected: own === value }, words));
  return h("select", { ariaLabel: label, onchange }, entries);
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
      if (name === "list" || name === "type") node.setAttribute(name, value);
      else if (node[name] !== value) node[name] = value;
    }
    if (child.tag) patch(node, child.children);
    if (node !== old && node.autofocus) queueMicrotask(() => node.focus());
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}
