// Search across memory and history.

import { get, link } from "./api.js";
import { count, day, dotted, empty, h, heading, select, tag } from "./dom.js";
import { entryTags, fileAndLine } from "./entry.js";
import { field, filtered, period, projects, rows } from "./filters.js";
import { sessionRow, speaker } from "./sessions.js";

const TIERS = [["", "Everywhere"], ["working", "Working memory"], ["register", "Registers"],
  ["daily", "Daily notes"], ["archive", "Archive"], ["history", "Conversations"],
  ["instructions", "Instruction files"]];
const MODES = [["", "Best match"], ["exact", "Exact text"], ["regex", "Regular expression"]];

export async function search(state, project) {
  const filters = [select("tier", "Tier", TIERS, state.tier), select("mode", "Matching", MODES, state.mode),
    projects(state, project), period(state)];
  return [
    heading("Search", "Everything remembered, and everything said."),
    await filtered("search", field("q", "Ask a question, or type some words", state, "search"), filters,
      (values) => (values.q.trim() ? hits(values, project) : welcome(values, project))),
  ];
}

function hits({ mode, ...values }, project) {
  const matching = { exact: mode === "exact", regex: mode === "regex" };
  const words = mode ? [values.q] : values.q.match(/[\p{L}\p{N}_]{4,}|\b\w{3}$/gu) ?? [];
  return rows((limit) => get("/search", { ...values, ...matching, limit }).then(withoutTwins),
    (hit) => hitRow(hit, words, project),
    empty("No hits", "Try other words, a longer period, or all projects."));
}

/** If a prompt and its reply are both hits, the first shows the other. */
function withoutTwins(reply) {
  const isShown = (hit, place) => reply.data.slice(0, place).some((earlier) => earlier.twin === hit.id);
  return { ...reply, data: reply.data.filter((hit, place) => !isShown(hit, place)) };
}

function hitRow(hit, words, project) {
  const foreign = hit.project !== project.name;
  const href = hit.session ? link("session", { id: hit.session, at: hit.id.split("-")[0], global: foreign })
    : link("entry", { id: hit.id, global: foreign });
  const beside = (who, text) => h("p.text.quiet", h("b", `${who}: `), marked(text, words));
  return h("a.row", { href },
    hit.opening?.snippet && hit.opening.id !== hit.id && beside(speaker(hit.opening), hit.opening.snippet),
    hit.question && beside("Asked", hit.question),
    h("p.text.passage", marked(hit.snippet || hit.text, words)),
    hit.answer && beside(speaker(hit.answer), hit.answer.snippet),
    h("div.meta", hit.session ? tag("conversation") : tag(hit.register || hit.tier, hit.register && "accent"),
      entryTags(hit),
      dotted(hit.session ? speaker(hit) : hit.tier === "instructions" ? fileAndLine(hit) : hit.kind, day(hit.time), hit.copies > 1 && `${hit.copies} copies`, foreign && `in ${hit.project}`)));
}

function marked(text, words) {
  if (!words.length) return text;
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, n) => (n % 2 ? h("mark", part) : part));
}

async function welcome({ days, since, until, global }, project) {
  const latest = await get("/sessions", { days, since, until, global, limit: 5 });
  return [
    project.pending && h("a.banner", { href: link("review") },
      count(project.pending, "note awaits", "notes await"), " your review", h("span", "Review →")),
    latest.count ? [h("h3", "Latest sessions"), h("div.card.rows", latest.data.map((s) => sessionRow(s, project)))]
      : empty("No conversations to search yet",
        "They are captured as you work. To bring in the ones from before recall:", "recall import"),
  ];
}
