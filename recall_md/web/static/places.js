// Back, Forward and a redrawn view return to the same place: the scroll, and what had the focus.

import { h } from "./dom.js";

const saved = JSON.parse(sessionStorage.places ?? "{}");
let here; // the key of the step of history that is on the screen

history.scrollRestoration = "manual";
addEventListener("pagehide", leave);

export function current() {
  const node = document.activeElement;
  const lists = [...document.querySelectorAll(".split .rows")].map((list) => list.scrollTop);
  return { scroll: scrollY, lists, focus: node?.dataset.key ?? node?.closest("main a")?.getAttribute("href") };
}

export function returnTo({ scroll, lists, focus }) {
  const key = focus && CSS.escape(focus);
  const node = key && document.querySelector(`main [data-key="${key}"], main a[href="${key}"]`);
  if (node) node.focus({ preventScroll: true });
  document.querySelectorAll(".split .rows").forEach((list, n) => (list.scrollTop = lists[n] ?? 0));
  scrollTo(0, scroll);
  return Boolean(node);
}

/** While the old view is still on the screen. */
export function leave() {
  if (!here) return;
  saved[here] = current();
  sessionStorage.places = JSON.stringify(saved);
}

/** Where they were on this step of history; nothing if it is a new one. */
export function arrive() {
  if (!history.state) history.replaceState({ key: crypto.randomUUID(), hasPrevious: Boolean(here) }, "");
  here = history.state.key;
  return saved[here];
}

/** To wherever they came from; or, in a new tab, to the view above. */
export function backLink(label, href) {
  if (!history.state?.hasPrevious) return h("a.back", { href }, `← ${label}`);
  function onclick(event) {
    event.preventDefault();
    history.back();
  }
  return h("a.back", { href, onclick }, "← Back");
}
