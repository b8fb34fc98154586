// The rules: what each does, how often it has, and whether it had to be said again.

import { triggerButton } from "./actions.js";
import { get, link } from "./api.js";
import { button, count, dotted, empty, failure, fill, h, heading, inline, tag } from "./dom.js";
import { entryTags, inContext } from "./entry.js";
import { replayed } from "./forms.js";
import { project, whyNoNotes } from "./project.js";

export async function rules() {
  const { data } = await get("/rules");
  const lead = "How to work, and whether it holds. The counts are this machine's.";
  if (!data.length) return [heading("Rules", lead), await whyNone()];

  const figures = new Map(data.map((rule) => [rule.id, h("div.quiet")]));
  const listed = (title, found) => found.length && [h("h3", title), h("div.card.rows", found.map((rule) => row(rule, figures.get(rule.id))))];
  const acting = data.filter((rule) => rule.rule && !rule.unreviewed);
  const canReplay = project.has_history && data.some((rule) => rule.rule);
  return [
    heading("Rules", lead, canReplay && button("Try on past sessions", () => replayAll(data, figures))),
    listed("These act when the agent does", acting),
    listed("These are only told", data.filter((rule) => !acting.includes(rule))),
  ];
}

async function whyNone() {
  if (project.pending || !(await get("/registers")).count) return whyNoNotes("No rules yet");
  return empty("No rules yet", "An entry becomes a rule when it has a trigger.", null, ["Add one to an entry", link("registers")]);
}

async function replayAll(rules, figures) {
  const withTriggers = rules.filter((rule) => rule.rule).map((rule) => figures.get(rule.id));
  for (const figure of withTriggers) fill(figure, "Trying it…");
  try {
    for (const found of (await get("/replay")).data) if (figures.has(found.id)) fill(figures.get(found.id), replayed(found));
  } catch (error) {
    for (const figure of withTriggers) fill(figure, failure(error));
  }
}

function sentence(rule) {
  if (rule.rule) return rule.unreviewed ? `Once promoted: ${rule.rule}` : rule.rule;
  return rule.pinned || rule.unreviewed ? "Told at the start of a session." : "Told when a prompt is about it.";
}

function row(rule, figure) {
  const times = (n) => count(n, "time");
  const acts = rule.rule && !rule.unreviewed;
  const counts = dotted(acts ? `Fired ${times(rule.fired)}` : `Told ${times(rule.delivered)}`,
    rule.stopped && `stopped ${count(rule.stopped, "call")}`, rule.sent_back && `sent the agent back ${times(rule.sent_back)}`);
  return h("div.row.linked",
    h("a.text.title.cover", { href: link("entry", { id: rule.id }) }, inline(inContext(rule))),
    h("p.quiet", inline(sentence(rule))),
    figure,
    h("div.meta", counts,
      rule.said_again ? tag(`said again in ${count(rule.said_again, "session")}`, "warn") : tag("not said again"),
      entryTags(rule), h("span.end.small", !rule.elsewhere && triggerButton(rule))));
}
