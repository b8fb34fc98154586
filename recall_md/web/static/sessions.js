// The list of sessions, and one session as a conversation.

import { get, link } from "./api.js";
import { conversation, exchanges } from "./conversation.js";
import { clip, clock, compact, count, day, dotted, empty, h, heading, inline, tag } from "./dom.js";
import { field, filtered, period, projects, rows } from "./filters.js";
import { mark, wanted } from "./markdown.js";
import { backLink } from "./places.js";
import { project, whyNoHistory } from "./project.js";

const FEW_EXCHANGES = 4;

export async function sessions(state) {
  const filters = [projects(state), period(state), field("tools", "Tools: Edit,Bash", state),
    field("file_pattern", "File", state)];
  const none = project.has_history ? empty("No session matches", "Try other words, or fewer filters.")
    : whyNoHistory("No sessions yet");
  const load = (values, paging) => rows((limit) => get("/sessions", { ...values, limit }), sessionRow, none, paging);
  return [
    heading("Sessions", "Past conversations, word for word. They stay on this machine."),
    await filtered("sessions", state, field("search", "Find a session", state, "search"), filters, load),
  ];
}

/** The lines of a session's summary, by their labels: Goal, Outcome, Files and so on. */
const outline = (session) =>
  Object.fromEntries([...session.summary.matchAll(/^([\w ]+): (.*)$/gm)].map((line) => line.slice(1)));
const title = (session) =>
  session.title || outline(session).Goal || session.user_messages[0]?.slice(0, 200) || "Untitled session";
const facts = (session) => dotted(`${day(session.started_at)}, ${clock(session.started_at)}`,
  count(session.message_count, "message"), `${compact(session.input_tokens + session.output_tokens)} tokens`);

export function sessionRow(session) {
  const foreign = session.project !== project.name;
  return h("a.row", { href: link("session", { id: session.id, global: foreign }) },
    h("p.text.title", inline(title(session))),
    session.title && outline(session).Goal && h("p.text", inline(outline(session).Goal)),
    h("p.text.quiet", inline(outline(session).Outcome ?? "")),
    h("div.meta", session.git_branch && tag(session.git_branch), dotted(facts(session), foreign && `in ${session.project}`)));
}

export async function session({ id = "", at, global, ...sought }) {
  const { data } = await get(`/sessions/${encodeURIComponent(id)}`, { with_transcript: true, rendered: true, global });
  const { Files, Open } = outline(data);
  const shown = conversation(data.messages, at, global);
  const found = shown.querySelector(".target")?.closest(".exchange");
  if (found) mark(found, wanted(sought));
  return h("div.narrow",
    backLink("Sessions", link("sessions")),
    heading(inline(title(data)), dotted(facts(data), data.git_branch, ...data.models_used)),
    (Files || Open) && h("dl.card.padded", Files && [h("dt", "Edited"), h("dd", Files)], Open && [h("dt", "Left open"), h("dd", inline(Open))]),
    contents(exchanges(data.messages), shown),
    shown);
}

function contents(all, shown) {
  function goTo(n) {
    shown.children[n].focus({ preventScroll: true });
    shown.children[n].scrollIntoView();
  }
  const line = ([first], n) => h("li", h("button", { onclick: () => goTo(n) }, h("span.quiet", clock(first.time)), clip(first.text, 110)));
  return all.length > FEW_EXCHANGES && h("details.card.contents", h("summary", count(all.length, "exchange")), h("ol", all.map(line)));
}

/** A message may be many screens long, so this goes to the part of it that has most of the words. */
export function revealTheMatch(view) {
  const target = view.querySelector(".narrow > .conversation .target");
  if (!target) return;
  const exchange = target.closest(".exchange");
  const marks = [...(target.querySelector("mark") ? target : exchange).querySelectorAll("mark")];
  const blocks = [...Map.groupBy(marks.filter((each) => each.checkVisibility()), (each) => each.closest("p, pre, td, summary")).values()];
  const variety = (block) => new Set(block.map((each) => each.textContent.toLowerCase())).size;
  const [best] = blocks.toSorted((a, b) => variety(b) - variety(a));
  exchange.focus({ preventScroll: true });
  const isTall = target.offsetHeight > innerHeight;
  (best?.[0] ?? target).scrollIntoView({ block: !best && isTall ? "start" : "center" });
}
