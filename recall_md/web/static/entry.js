// One entry: what it says, the evidence for it, and its chain of corrections.

import { actions } from "./actions.js";
import { link, show } from "./api.js";
import { conversation } from "./conversation.js";
import { day, dotted, h, inline, tag } from "./dom.js";
import { copyButton, markdown } from "./markdown.js";
import { backLink } from "./places.js";

const active = (entry) => entry.status === "active";

/** Whatever sets an entry apart from an ordinary, current one. */
export const entryTags = (entry) => [
  !active(entry) && tag(entry.status, entry.status === "done" ? "" : "bad"),
  entry.pinned && active(entry) && tag("pinned", "pin"),
  entry.guard && tag("guard", "pin"),
  entry.unreviewed && tag(entry.dismissed ? "dismissed" : "unreviewed", "warn"),
  entry.stale && tag("stale", "warn"),
  entry.expired && tag("expired", "warn"),
  entry.due && tag(`due ${entry.due}`),
];

/** A bullet with its lead-in, and a step with its runbook. */
export const inContext = (entry) =>
  entry.context ? `${entry.context.replace(/:$/, "")}:${entry.steps ? `\n${entry.steps.join("\n")}` : ` ${entry.text}`}` : entry.text;

function visibility(entry) {
  if (entry.to_git.edit) return tag("in git", "git");
  return tag(entry.scope === "user" ? "yours, in every project" : "only on this machine");
}

export const fileAndLine = ({ path, line }) => `${path.split(/[\\/]/).slice(-2).join("/")}:${line}`;

const instructionCard = (found) =>
  h("article.card.padded.entry",
    h("div.meta", tag(found.tier), entryTags(found), h("code", `${found.path}:${found.line}`)),
    h("div.claim", markdown(found.tree)),
    h("p.quiet", "The host loads this file by itself. To change it, edit the file."));

export async function entry({ id = "", global }) {
  return h("div.narrow", backLink("Registers", link("registers")), await entryCard(id, global));
}

export async function entryCard(id, global) {
  const { data } = await show(id, { global, rendered: true });
  if (data.type === "instruction") return instructionCard(data);
  if (data.type !== "entry") return conversation(data.messages, data.id, global);
  return h("article.card.padded.entry",
    h("div.meta", tag(data.register || data.tier, "accent"), entryTags(data), visibility(data),
      h("code", `^${data.id}`), copyButton(data.text, "Copy the text")),
    h("div.claim", markdown(data.tree)),
    data.why && h("p.why", h("b", "Why "), inline(data.why)),
    data.rule && h("p.why", h("b", data.unreviewed ? "Once promoted " : "Rule "), inline(data.rule)),
    data.corrected_by && h("a.overtaken", { href: link("entry", { id: data.corrected_by, global }) },
      "Corrected since. See what holds now →"),
    global ? h("p.note", "It belongs to another project, and can be changed on that one's page.") : actions(data),
    data.lineage.length && [h("h3", "Corrections"), h("ol.chain", data.lineage.map((e) => step(e, data, global)))],
    h("h3", "Evidence"), evidence(data, global),
    h("h3", "Details"), details(data));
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
    said && conversation(entry.exchange, entry.message, global),
    h("p.note", dotted(origin, entry.evidence), said && [" · ",
      h("a", { href: link("session", { id: said.session, at: entry.message, global }) }, "Open the conversation")]),
  ];
}

function details(entry) {
  const code = (values) => values?.length && values.map((value) => [h("code", value), " "]);
  const lines = {
    Gate: dotted(entry.kind, entry.confidence && `${entry.confidence} confidence`),
    Dates: dotted(`created ${entry.created ?? day(entry.time)}`, entry.last_verified && `verified ${entry.last_verified}`,
      entry.expires && `expires ${entry.expires}`, entry.retired && `retired ${entry.retired}`),
    Reason: entry.reason,
    Cues: entry.cues?.join(", "),
    "Old wording": code(entry.was),
    "Its file is in": entry.elsewhere,
    File: h("span.path", `${entry.place}:${entry.line}`),
  };
  return h("dl", Object.entries(lines).map(([name, value]) => value && [h("dt", name), h("dd", value)]));
}
