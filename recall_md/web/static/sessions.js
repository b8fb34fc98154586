// The list of sessions, and one session as a conversation.

import { get, link } from "./api.js";
import { clock, compact, count, day, dotted, empty, h, heading, inline, prose, tag } from "./dom.js";
import { field, filtered, period, projects, rows } from "./filters.js";

const SPEAKERS = { user: "You", assistant: "Assistant", plan: "Assistant's plan", question: "Assistant's question",
  subagent: "Subagent", teammate: "Another agent", summary: "Host's summary", paste: "Pasted text",
  context: "Added by the host", title: "Session title" };
const REPLIES = { rejecting: "You, rejecting", approving: "You, approving", answering: "You, answering" };

/** Who wrote a message, or else what kind of tool call it is. */
export const speaker = ({ kind, detail }) => REPLIES[detail] ?? SPEAKERS[kind] ?? kind;

export async function sessions(state, project) {
  const filters = [projects(state, project), period(state), field("tools", "Tools: Edit,Bash", state),
    field("file_pattern", "File", state)];
  const load = (values) => rows((limit) => get("/sessions", { ...values, limit }),
    (found) => sessionRow(found, project),
    Object.entries(values).some(([name, value]) => value && name !== "global")
      ? empty("No session matches", "Try other words, or fewer filters.")
      : empty("No sessions yet", "They are captured as you work. To bring in the ones from before recall:", "recall import"));
  return [
    heading("Sessions", "Past conversations, word for word. They stay on this machine."),
    await filtered("sessions", field("search", "Find a session", state, "search"), filters, load),
  ];
}

/** The lines of a session's summary, by their labels: Goal, Outcome, Files and so on. */
const outline = (session) =>
  Object.fromEntries([...session.summary.matchAll(/^([\w ]+): (.*)$/gm)].map((line) => line.slice(1)));
const title = (session) =>
  session.title || outline(session).Goal || session.user_messages[0]?.slice(0, 200) || "Untitled session";
const facts = (session) => dotted(`${day(session.started_at)}, ${clock(session.started_at)}`,
  count(session.message_count, "message"), `${compact(session.input_tokens + session.output_tokens)} tokens`);

export function sessionRow(session, project) {
  const foreign = session.project !== project.name;
  return h("a.row", { href: link("session", { id: session.id, global: foreign }) },
    h("p.text.title", inline(title(session))),
    session.title && outline(session).Goal && h("p.text", inline(outline(session).Goal)),
    h("p.text.quiet", inline(outline(session).Outcome ?? "")),
    h("div.meta", session.git_branch && tag(session.git_branch), dotted(facts(session), foreign && `in ${session.project}`)));
}

export async function session({ id = "", at, global }) {
  const { data } = await get(`/sessions/${encodeURIComponent(id)}`, { with_transcript: true, global });
  const { Files, Open } = outline(data);
  return h("div.narrow",
    h("a.back", { href: link("sessions") }, "← Sessions"),
    heading(inline(title(data)), dotted(facts(data), data.git_branch, ...data.models_used)),
    (Files || Open) && h("dl.card.padded", Files && [h("dt", "Edited"), h("dd", Files)], Open && [h("dt", "Left open"), h("dd", inline(Open))]),
    conversation(data.messages, at, global));
}

/** Messages in order. The one whose id is `at` stands out. */
export const conversation = (messages, at, global) =>
  h("div.conversation", messages.map((message) => {
    const node = message.role === "tool" ? toolCall(message, message.id === at) : turn(message);
    node.classList.toggle("target", message.id === at);
    node.classList.toggle("undone", message.status === "undone");
    return [node, message.corrected_by && h("a.overtaken",
      { href: link("entry", { id: message.corrected_by, global }) }, "Corrected since. See what holds now →")];
  }));

const turn = (message) =>
  h(`article.turn.${message.role}`,
    h("div.meta", h("b", speaker(message)), clock(message.time), undone(message)), prose(message.text));
const undone = (message) => message.status === "undone" && tag("undone", "bad");

function toolCall(message, open) {
  const [first] = message.text.split("\n");
  return h("details.tool", { open },
    h("summary", tag(message.kind), h("span", first), message.detail === "failed" && tag("failed", "bad"),
      ["refused", "interrupted", "run by the user"].includes(message.detail) && tag(message.detail), undone(message)),
    h("pre", message.text));
}
