// Messages in order, an exchange at a time: a prompt, the work, and the answer.

import { link } from "./api.js";
import { clock, count, dotted, h, tag } from "./dom.js";
import { copyButton, markdown, sample } from "./markdown.js";

const SPEAKERS = { user: "You", assistant: "Assistant", plan: "Assistant's plan", question: "Assistant's question",
  subagent: "Subagent", teammate: "Another agent", summary: "Host's summary", paste: "Pasted text",
  context: "Added by the host", title: "Session title" };
const REPLIES = { rejecting: "You, rejecting", approving: "You, approving", answering: "You, answering" };
// A sign as well as a colour, and a word.
const OUTCOMES = {
  ok: ["✓ succeeded", "good"],
  failed: ["✕ failed", "bad"],
  refused: ["⊘ refused, never ran", "warn"],
  interrupted: ["■ interrupted", "warn"],
  unfinished: ["… unfinished", ""],
  "run by the user": ["run by you", "accent"],
};
const LONGEST_RUN_SHOWN = 6; // calls in a row

/** Who wrote a message, or else what kind of tool call it is. */
export const speaker = ({ kind, detail }) => REPLIES[detail] ?? SPEAKERS[kind] ?? kind;
export const outcome = ({ detail }) => Object.hasOwn(OUTCOMES, detail ?? "") && tag(...OUTCOMES[detail]);

const isAPrompt = ({ kind, detail }) => (kind === "user" && !detail) || detail === "as a prompt";

/** Lists of neighbours. A new one starts where `begins` says so. */
function cut(messages, begins) {
  const found = [];
  for (const [n, message] of messages.entries()) {
    if (n === 0 || begins(message, messages[n - 1])) found.push([]);
    found.at(-1).push(message);
  }
  return found;
}

export const exchanges = (messages) => cut(messages, isAPrompt);

/** The message whose id is `at` stands out. */
export const conversation = (messages, at, global) =>
  h("div.conversation", exchanges(messages).map((exchange) =>
    h("section.exchange", { tabindex: -1 },
      cut(exchange, (message, previous) => message.role !== "tool" || previous.role !== "tool").map((run) => {
        const nodes = run.map((message) => shown(message, at, global));
        return run.length > LONGEST_RUN_SHOWN ? folded(run, nodes, at) : nodes;
      }))));

function folded(calls, nodes, at) {
  const ended = (how) => calls.filter((call) => call.detail === how).length;
  const edits = calls.filter((call) => call.kind === "edit").length;
  return h("details.work", { open: calls.some((call) => call.id === at) },
    h("summary", dotted(count(calls.length, "step"), edits && count(edits, "edit")),
      ended("failed") && tag(`✕ ${ended("failed")} failed`, "bad"),
      ended("refused") && tag(`⊘ ${ended("refused")} refused`, "warn")),
    h("div", nodes));
}

function shown(message, at, global) {
  const node = message.role === "tool" ? toolCall(message, message.id === at) : turn(message);
  node.classList.toggle("target", message.id === at);
  node.classList.toggle("undone", message.status === "undone");
  return [node, message.corrected_by && h("a.overtaken",
    { href: link("entry", { id: message.corrected_by, global }) }, "Corrected since. See what holds now →")];
}

const undone = (message) => message.status === "undone" && tag("undone", "bad");

const turn = (message) =>
  h(`article.turn.${message.role}`,
    h("div.meta", h("b", speaker(message)), clock(message.time), undone(message), copyButton(message.text, "Copy the message")),
    markdown(message.tree));

function toolCall(message, open) {
  const [first] = message.text.split("\n");
  return h("details.tool", { open, "data-outcome": message.detail },
    h("summary", tag(message.kind), h("span.line", first), outcome(message), undone(message)),
    sample(message.text));
}
