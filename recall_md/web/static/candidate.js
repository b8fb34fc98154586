// The open note of the review queue: what the person said, and beside it what memory has already.

import { link } from "./api.js";
import { count, day, dotted, h, inline, tag } from "./dom.js";
import { fileAndLine, inContext } from "./entry.js";
import { replayed } from "./forms.js";
import { markdown } from "./markdown.js";

export function candidate(note, tools, controls) {
  const neighbours = beside(note);
  return h("article.card.padded.candidate", { tabindex: -1, "data-key": "open" },
    h("div.meta", tag(note.gate, "accent"), note.due && tag(`due ${note.due}`),
      dotted(day(note.time), note.source === "agent" && "inferred by the agent", ...note.reasons),
      h("span.end.small", tools, h("a", { href: link("entry", { id: note.id }) }, "More"))),
    h(neighbours.length ? "div.columns" : "div",
      h("div",
        h("div.claim", markdown(note.tree)),
        note.why && h("p.why", h("b", "Why "), inline(note.why)),
        ownWords(note),
        note.rule && h("p.why", h("b", "Once promoted "), inline(note.rule)),
        note.replay && h("div.why", replayed(note.replay))),
      neighbours.length && h("div.beside", neighbours)),
    controls);
}

function ownWords(note) {
  const quotes = note.quotes.length ? note.quotes : [{ text: note.quote }].filter((quote) => quote.text);
  const source = ({ session, message, day }) => session && h("a", { href: link("session", { id: session, at: message }) }, day ?? "Open");
  return quotes.length && [
    h("h3", note.sessions ? `You said it in ${count(note.sessions, "session")}` : "In your words"),
    quotes.map((quote) => h("blockquote", quote.text, " ", source(quote))),
  ];
}

function beside(note) {
  const entry = (label, tone) => (other) =>
    h(`a.neighbour.${tone}`, { href: link("entry", { id: other.id }) },
      h("span.meta", h("b", label), other.unreviewed ? "a waiting note" : other.register), inline(inContext(other)));
  const instruction = (found) =>
    h("a.neighbour", { href: link("entry", { id: found.id }) },
      h("span.meta", h("b", "In the instructions"), fileAndLine(found)), inline(found.text));
  return [
    ...note.conflicts.map((other) => entry(note.replaces?.includes(other.id) ? "Replaces" : "May conflict with", "warn")(other)),
    ...note.twins.map(entry("The same, and settled with it", "")),
    ...note.similar.map(entry("Similar to", "")),
    ...note.instructions.map(instruction),
    ...(note.suggestion ? [h("p.note", "If that says it already, being told was not enough. Add a trigger.")] : []),
    ...note.related.map(entry("On the same subject", "")),
  ];
}
