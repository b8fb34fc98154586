// One entry: what it says, the evidence for it, and its chain of corrections.

import { get, link, post } from "./api.js";
import { day, dotted, h, inline, prose, tag, toast } from "./dom.js";
import { conversation } from "./sessions.js";

const active = (entry) => entry.status === "active";

/** Whatever sets an entry apart from an ordinary, current one. */
export const entryTags = (entry) => [
  !active(entry) && tag(entry.status, entry.status === "done" ? "" : "bad"),
  entry.pinned && active(entry) && tag("pinned", "pin"),
  entry.guard && tag("guard", "pin"),
  entry.unreviewed && tag("unreviewed", "warn"),
  entry.stale && tag("stale", "warn"),
  entry.expired && tag("expired", "warn"),
  entry.due && tag(`due ${entry.due}`),
];

/** With this, a promotion is refused if the note has been changed from somewhere else. */
export const asSeen = (entry) => ({ seen: { [entry.id]: entry.state } });

/** A bullet with its lead-in, and a step with its runbook. */
export const inContext = (entry) =>
  entry.context ? `${entry.context.replace(/:$/, "")}:${entry.steps ? `\n${entry.steps.join("\n")}` : ` ${entry.text}`}` : entry.text;

export const visibility = (entry) =>
  entry.scope === "user" ? "you, in every project" : entry.shared ? "the repository" : "you only";

export const fileAndLine = ({ path, line }) => `${path.split(/[\\/]/).slice(-2).join("/")}:${line}`;

const instructionCard = (found) =>
  h("article.card.padded.entry",
    h("div.meta", tag(found.tier), entryTags(found), h("code", `${found.path}:${found.line}`)),
    h("div.claim", prose(found.text)),
    h("p.quiet", "The host loads this file by itself. To change it, edit the file."));

export async function entry({ id = "", global }) {
  return h("div.narrow", h("a.back", { href: link("registers") }, "← Registers"), await entryCard(id, global));
}

export async function entryCard(id, global) {
  const { data } = await get(`/show/${encodeURIComponent(id)}`, { global });
  if (data.type === "instruction") return instructionCard(data);
  if (data.type !== "entry") return conversation(data.messages, data.id, global);
  return h("article.card.padded.entry",
    h("div.meta", tag(data.register || data.tier, "accent"), entryTags(data), h("code", `^${data.id}`), !global && action(data)),
    h("div.claim", prose(inContext(data))),
    data.why && h("p.why", h("b", "Why "), inline(data.why)),
    data.corrected_by && h("a.overtaken", { href: link("entry", { id: data.corrected_by, global }) },
      "Corrected since. See what holds now →"),
    data.lineage.length && [h("h3", "Corrections"), h("ol.chain", data.lineage.map((e) => step(e, data, global)))],
    h("h3", "Evidence"), evidence(data, global),
    h("h3", "Details"), details(data));
}

function action(entry) {
  if (!active(entry) || entry.tier === "working" || (entry.tier !== "register" && !entry.unreviewed)) return null;
  const [label, path, options] = entry.unreviewed ? ["Promote", "/promote", asSeen(entry)]
    : [entry.pinned ? "Unpin" : "Pin", "/pin", { off: entry.pinned }];
  const onclick = () => post(path, { ids: [entry.id], ...options })
    .then(() => dispatchEvent(new Event("hashchange")), (error) => toast(error.message, "bad"));
  return h("button.end", { onclick }, label);
}

const step = (entry, shown, global) =>
  h(`li.${active(entry) ? "current" : "retired"}`,
    entry.id === shown.id ? h("p.text", inline(entry.text))
      : h("a.text", { href: link("entry", { id: entry.id, global }) }, inline(entry.text)),
    h("div.meta", dotted(day(entry.time), active(entry) ? "holds now" : entry.status)));

function evidence(entry, global) {
  const [said] = entry.exchange;
  const origin = entry.source === "agent" ? "Inferred by the agent" : entry.source ? "From a person" : "Written by hand";
  return [
    entry.quote && !said && h("blockquote", entry.quote),
    said && conversation(entry.exchange.map(brief), entry.message, global),
    h("p.note", dotted(origin, entry.evidence), said && [" · ",
      h("a", { href: link("session", { id: said.session, at: entry.message, global }) }, "Open the conversation")]),
  ];
}

const brief = (message) => ({ ...message, text: message.text.replace(/^(.{1200}).+/su, "$1…") });

function details(entry) {
  const code = (values) => values?.length && values.map((value) => [h("code", value), " "]);
  const lines = {
    "Seen by": visibility(entry),
    Gate: dotted(entry.kind, entry.confidence && `${entry.confidence} confidence`),
    Dates: dotted(`created ${entry.created ?? day(entry.time)}`, entry.last_verified && `verified ${entry.last_verified}`,
      entry.expires && `expires ${entry.expires}`, entry.retired && `retired ${entry.retired}`),
    Reason: entry.reason,
    Cues: entry.cues?.join(", "),
    Rule: entry.rule && inline(entry.rule),
    "Old wording": code(entry.was),
    File: h("span.path", `${entry.place}:${entry.line}`),
  };
  return h("dl", Object.entries(lines).map(([name, value]) => value && [h("dt", name), h("dd", value)]));
}
