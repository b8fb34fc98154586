// Search across memory, instructions and history.

import { get, link } from "./api.js";
import { outcome, speaker } from "./conversation.js";
import { count, day, dotted, empty, h, heading, inline, select, tag } from "./dom.js";
import { entryTags, fileAndLine } from "./entry.js";
import { field, filtered, period, projects, rows } from "./filters.js";
import { mark, markdown, wanted } from "./markdown.js";
import { project, whyNoHistory } from "./project.js";
import { sessionRow } from "./sessions.js";

const TIERS = [["", "Everywhere"], ["working", "Working memory"], ["register", "Registers"],
  ["daily", "Daily notes"], ["archive", "Archive"], ["history", "Conversations"], ["instructions", "Instruction files"]];
const MODES = [["", "Best match"], ["exact", "Exact text"], ["regex", "Regular expression"]];

export async function search(state) {
  const filters = [select("tier", "Tier", TIERS, state.tier), select("mode", "Matching", MODES, state.mode),
    projects(state), period(state)];
  return [
    heading("Search", "Everything remembered, and everything said."),
    await filtered("search", state, field("q", "Ask a question, or type some words", state, "search"), filters,
      (values, paging) => (values.q.trim() ? hits(values, paging) : welcome(values))),
  ];
}

function hits({ mode, ...values }, paging) {
  const matching = { exact: mode === "exact", regex: mode === "regex", rendered: true };
  const advice = project.has_history ? "Try other words, a longer period, or all projects."
    : "Try other words. No conversation has been kept yet, so only notes, entries and instructions were searched.";
  return rows((limit) => get("/search", { ...values, ...matching, limit }).then(withoutTwins),
    (hit, reply) => hitRow(hit, { words: mode ? values.q : reply.words.join(" "), mode }),
    empty("No hits", advice), paging);
}

/** If a prompt and its reply are both hits, the first shows the other. */
function withoutTwins(reply) {
  const isShown = (hit, place) => reply.data.slice(0, place).some((earlier) => earlier.twin === hit.id);
  return { ...reply, data: reply.data.filter((hit, place) => !isShown(hit, place)) };
}

function hitRow(hit, sought) {
  const global = hit.project !== project.name;
  const href = hit.session ? link("session", { id: hit.session, at: hit.id.split("-")[0], ...sought, global })
    : link("entry", { id: hit.id, global });
  const beside = (who, text) => h("p.text.quiet", h("b.who", `${who}: `), inline(text));
  const source = hit.session ? speaker(hit) : hit.tier === "instructions" ? fileAndLine(hit) : hit.kind;
  const passage = hit.tree ? markdown(hit.tree)
    : h("p.text.passage", hit.role === "tool" ? h("code", hit.snippet) : inline(hit.snippet || hit.text));
  const followsAPrompt = hit.opening?.snippet && hit.opening.id !== hit.id;
  const row = h("article.row.linked",
    followsAPrompt && beside(speaker(hit.opening), hit.opening.snippet),
    hit.question && beside("Asked", hit.question),
    followsAPrompt && hit.role !== "tool" && h("b.who.quiet", `${speaker(hit)}:`),
    passage,
    hit.answer && beside(speaker(hit.answer), hit.answer.snippet),
    h("div.meta", hit.session ? tag("conversation") : tag(hit.register || hit.tier, hit.register && "accent"),
      entryTags(hit), outcome(hit),
      dotted(source, day(hit.time), hit.copies > 1 && `${hit.copies} copies`, global && `in ${hit.project}`),
      h("a.end.cover", { href, "aria-label": `Open: ${(hit.snippet || hit.text).slice(0, 80)}` }, "Open →")));
  return mark(row, wanted(sought));
}

async function welcome({ days, since, until, global }) {
  const latest = await get("/sessions", { days, since, until, global, limit: 5 });
  const none = project.has_history ? empty("No session in that period", "Choose a longer one, or type some words.")
    : whyNoHistory("No conversations to search yet");
  return [
    project.pending && h("a.banner", { href: link("review") },
      count(project.pending, "note awaits", "notes await"), " your review", h("span", "Review →")),
    latest.count ? [h("h3", "Latest sessions"), h("div.card.rows", latest.data.map(sessionRow))] : none,
  ];
}
