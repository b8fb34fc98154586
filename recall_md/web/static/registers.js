// The registers: a list of entries beside the chosen one.

import { get, link, remember } from "./api.js";
import { count, day, empty, failure, fill, h, heading, inline } from "./dom.js";
import { entryCard, entryTags, inContext } from "./entry.js";
import { whyNoNotes } from "./project.js";

const RETIRED = "archive"; // no register can have this name
const shelf = (entry) => (entry.status === "active" ? entry.register || "other" : RETIRED);

export async function registers({ name = "", id }) {
  const { data } = await get("/registers");
  const top = heading("Registers", "What a person has chosen to keep. Each entry is markdown that you can edit.");
  if (!data.length) return [top, whyNoNotes("Nothing is promoted yet")];
  const on = (wanted) => data.filter((entry) => (wanted ? shelf(entry) === wanted : shelf(entry) !== RETIRED));
  const names = ["", ...[...new Set(data.map(shelf))].sort((a, b) => (a === RETIRED) - (b === RETIRED) || a.localeCompare(b))];
  const tabs = h("div.tabs", names.map((other) =>
    h("a", { href: link("registers", { name: other }), "aria-current": other === name },
      other || "All", " ", h("span", String(on(other).length)))));
  const entries = on(name);
  if (!entries.length && !id) return [top, tabs, empty("No entries here", `The other tabs have ${count(data.length, "entry", "entries")}.`)];
  return [top, tabs, await browser(entries, name, id ?? entries[0].id)];
}

async function browser(entries, name, first) {
  const pane = h("div.pane", { tabindex: -1, onkeydown: (event) => event.key === "Escape" && backToTheList() });
  const list = h("div.card.rows", entries.map((entry) =>
    h("button.row", { "data-id": entry.id, "data-key": `row ${entry.id}`, onclick: () => goTo(entry.id) },
      h("span.text", inline(inContext({ ...entry, steps: null }))),
      h("span.meta", `${entry.register} · ${day(entry.time)}`, entryTags(entry)))));
  let chosen;

  async function choose(id) {
    chosen = id;
    for (const row of list.children) row.setAttribute("aria-current", row.dataset.id === id);
    remember("registers", { name, id });
    pane.inert = true; // its buttons are still the last entry's
    const card = await entryCard(id).catch(failure);
    if (chosen !== id) return;
    fill(pane, card).scrollTop = 0;
    pane.inert = false;
  }

  /** On a phone the pane is below the list, and for Tab it is after every row. */
  async function goTo(id) {
    await choose(id);
    if (chosen !== id) return;
    pane.focus({ preventScroll: true });
    pane.scrollIntoView({ block: "nearest" });
  }

  function backToTheList() {
    list.querySelector("[aria-current=true]")?.focus();
  }

  await choose(first); // which stays chosen after a change, even if that takes it off this list
  return h("div.split", list, pane);
}
