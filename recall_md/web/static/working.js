// Working memory against its budget.

import { doneButton, pinButton } from "./actions.js";
import { get, link } from "./api.js";
import { count, empty, h, heading, inline, tag } from "./dom.js";
import { entryTags, inContext } from "./entry.js";
import { notWired, project, whyNoNotes } from "./project.js";

export async function working() {
  const { data } = await get("/context");
  const given = data.entries.filter((entry) => entry.fits);
  const dropped = data.entries.filter((entry) => !entry.fits);
  return [
    heading("Working memory", "What every session is told when it starts."),
    h("div.tiles",
      gauge("Pinned entries, open loops and WORKING.md", data.working_words, data.working_budget, "words"),
      gauge("Briefing on recent work", data.briefing_characters, data.briefing_budget, "characters")),
    dropped.length && [h("h3", "Left out for lack of room: unpin something"), h("div.card.rows", dropped.map(row))],
    given.length && [h("h3", "Told at every start"), h("div.card.rows", given.map(row))],
    !data.entries.length && await whyEmpty(),
    data.entries.length && !project.wired && notWired("No session is told this yet"),
    h("details.card.padded.verbatim", h("summary", `The exact text, ${count(data.characters, "character")}`), h("pre", data.text)),
  ];
}

async function whyEmpty() {
  if (!(await get("/registers")).count) return whyNoNotes("Nothing is pinned");
  return empty("Nothing is pinned", "Pin what no session should start without.", null, ["Choose an entry", link("registers")]);
}

function gauge(label, used, budget, unit) {
  const width = `${Math.min(100, (100 * used) / (budget || 1))}%`;
  return h("div.card.padded.tile", h("p", label),
    h("strong", used.toLocaleString("en"), h("small", ` of ${budget.toLocaleString("en")} ${unit}`)),
    h("div.track", { role: "meter", "aria-label": label, "aria-valuenow": used, "aria-valuemax": budget },
      h(used > budget ? "div.over" : "div", { style: { width } })));
}

const row = (entry) =>
  h("div.row.linked",
    h("a.text.cover", { href: link("entry", { id: entry.id }) }, inline(inContext({ ...entry, steps: null }))),
    h("div.meta", tag(entry.tier === "working" ? "WORKING.md" : entry.register || "open loop", "accent"),
      entryTags(entry), h("span.end", count(entry.words, "word")), h("span.small", makingRoom(entry))));

/** What is on the working page is there by being typed there. Its own card can archive it. */
function makingRoom(entry) {
  if (entry.pinned && entry.tier !== "working" && !entry.elsewhere) return pinButton(entry);
  return entry.is_loop && doneButton(entry);
}
