// A form whose results follow it as you type.

import { remember } from "./api.js";
import { failure, fill, h, select } from "./dom.js";
import { project } from "./project.js";

const PERIODS = [["", "Any time"], ["1", "Past day"], ["7", "Past week"], ["30", "Past month"], ["365", "Past year"]];

export const field = (name, label, state, type = "text") =>
  h("input", { name, type, placeholder: label, "aria-label": label, value: state[name], autocomplete: "off" });

export const period = (state) => [
  select("days", "Period", PERIODS, state.days),
  h("label", "From", field("since", "From", state, "date")),
  h("label", "to", field("until", "Until", state, "date")),
];

export const projects = (state) =>
  select("global", "Projects", [["false", "This project"], ["true", "All projects"]], state.global ?? String(project.global));

/** The form, and under it whatever `load` makes of its values. */
export async function filtered(view, state, box, filters, load) {
  const form = h("form", { role: "search" }, box, h("div.filters", filters));
  const results = h("div.results");
  let timer, latest;

  async function update(more = false) {
    clearTimeout(timer);
    const values = (latest = Object.fromEntries(new FormData(form)));
    if (form.isConnected) remember(view, { ...values, more });
    const found = await load(values, { more, showMore: () => update(true) }).catch(failure);
    if (values === latest) fill(results, found); // a slow answer must not replace a newer one
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, 150);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  await update(Boolean(state.more));
  return [form, results];
}

/** The first 20 results as rows, with a button for the most that the server gives. */
export async function rows(fetch, row, otherwise, { more, showMore }) {
  const reply = await fetch(more ? 100 : 20);
  const respelt = Object.entries(reply.respelt ?? {}).map(([word, near]) =>
    h("p.note", `Nothing has “${word}”; also looked for “${near.join(", ")}”.`));
  const rest = more ? h("p.note", "These are the first 100. Narrow the search to see others.")
    : h("button.more", { onclick: showMore }, "Show more");
  return [respelt, reply.count ? h("div.card.rows", reply.data.map((each) => row(each, reply))) : otherwise, reply.more && rest];
}
