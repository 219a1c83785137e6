// The server holds all that is known. The page adds only `ui`: what is selected or half typed.

import { h } from "./dom.js";

const POLL_MS = { busy: 40, idle: 300, lost: 1000 };

// This file's own address holds the token.
export const address = (path) => new URL(path, import.meta.url);
export const page = { state: null, live: null, version: -1, waiting: 0, lost: false, render: () => {} };
export const ui = JSON.parse(sessionStorage.getItem(address("ui")) ?? "{}");
let heard = -1;

export function set(changes) {
  sessionStorage.setItem(address("ui"), JSON.stringify(Object.assign(ui, changes)));
  page.render();
}

// A text field whose content is `ui[key]`.
export function field(key, properties) {
  const oninput = (event) => set({ [key]: event.target.value });
  return h("input", { type: "text", name: key, autocomplete: "off", value: ui[key] ?? "", oninput, ...properties });
}

// Resolves to whether it succeeded. The person is told why not, through the state.
export const act = (action, values = {}, { quietly = false } = {}) =>
  post(`do/${action}`, "application/json", JSON.stringify(values), quietly);

// A button that lets the person choose a file, and sends it to the action.
export function fileButton(words, action, accept) {
  function onchange({ target }) {
    const [file] = target.files;
    if (file) post(`upload/${action}?${new URLSearchParams({ file: file.name })}`, "application/octet-stream", file);
    target.value = "";
  }
  return h("label", { className: "file" }, words, h("input", { type: "file", accept, onchange }));
}

export const picture = (name, alt) => h("img", { src: `${address(`shape/${name}`)}`, alt });

async function post(path, type, body, quietly = false) {
  page.waiting += !quietly;
  page.render();
  const reply = await exchange(path, { method: "POST", headers: { "Content-Type": type }, body });
  page.waiting -= !quietly;
  page.render();
  return Boolean(reply?.ok) && !reply.live.notice?.asks;
}

// Short polls hold no connection open, so that Stop always finds a free one.
export async function keepPolling() {
  for (;;) {
    const before = JSON.stringify([page.version, page.live, page.lost]);
    await exchange(`state?known=${page.version}`);
    if (before !== JSON.stringify([page.version, page.live, page.lost])) page.render();
    const pace = page.lost ? "lost" : page.live.moving || page.live.request && !page.live.proposal ? "busy" : "idle";
    await new Promise((resume) => setTimeout(resume, POLL_MS[pace]));
  }
}

async function exchange(path, options) {
  const reply = await fetch(address(path), options).then((response) => response.json()).catch(() => null);
  page.lost = !reply?.live;
  if (!page.lost && reply.serial > heard) [heard, page.live] = [reply.serial, reply.live];
  if (reply?.state && reply.version > page.version) [page.version, page.state] = [reply.version, reply.state];
  return reply;
}
