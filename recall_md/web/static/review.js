// The review queue. Its keys are those of `recall review`.

import { get, link, post } from "./api.js";
import { count, day, dotted, empty, fill, h, heading, inline, prose, select, tag, toast } from "./dom.js";
import { asSeen, inContext, visibility } from "./entry.js";

const ACTIONS = {
  y: ["Promote", "/promote", {}],
  p: ["Promote and pin", "/promote", { pin: true }],
  m: ["For me only", "/promote", { private: true }],
  l: ["Later", "/dismiss", { for: "7d" }],
  d: ["Dismiss", "/dismiss", {}],
};
const MOVES = { j: 1, s: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

export async function review(state, project, signal) {
  const view = h("div.narrow");
  let queue = await get("/review");
  let place = 0;
  let busy = false;

  function draw() {
    place = Math.max(0, Math.min(place, queue.count - 1));
    const lead = queue.count
      ? [count(queue.pending, "note awaits", "notes await"), " you. Move with ", h("kbd", "j"), " and ", h("kbd", "k"), "."]
      : "Only what you promote reaches the registers.";
    fill(view, heading("Review", lead),
      queue.data.map((note, n) => (n === place ? opened(note, queue.registers, settle) : closed(note, () => move(n)))),
      !queue.count && empty("Nothing awaits review",
        "When the agent notes a decision, a preference or a promise, it comes here. You can write one too:",
        'recall write "Deploy from the release branch"'));
  }

  function move(to) {
    if (busy) return;
    place = to;
    draw();
    view.querySelector(".candidate")?.scrollIntoView({ block: "nearest" });
  }

  async function settle(key) {
    // A second key would act on a note that the person has not seen yet.
    if (busy || !queue.count) return;
    busy = true;
    const [, path, options] = ACTIONS[key];
    const note = queue.data[place];
    const to = view.querySelector("select").value;
    // Left alone, the server picks: a correction then goes where the entry that it replaces is.
    const moved = path === "/promote" && to !== note.register ? { to } : {};
    const seen = path === "/promote" ? asSeen(note) : {};
    try {
      const [entry] = (await post(path, { ids: [note.id], ...options, ...moved, ...seen })).data;
      toast(path === "/promote" ? `Promoted to \`${entry.place}\`, for ${visibility(entry)}.`
        : options.for ? "It will be back in a week." : "Dismissed. Search still finds it.");
    } catch (error) {
      toast(error.message, "bad");
    }
    queue = await get("/review").catch(() => queue);
    draw();
    busy = false;
  }

  addEventListener("keydown", (event) => {
    if (!view.isConnected || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
    if (event.key in MOVES) move(place + MOVES[event.key]);
    else if (event.key in ACTIONS && !event.repeat) settle(event.key);
    else if (event.key === "r") view.querySelector("select")?.focus();
    else return;
    event.preventDefault();
  }, { signal });

  draw();
  return view;
}

const closed = (note, onclick) =>
  h("button.card.row.waiting", { onclick }, tag(note.gate), h("span.text", inline(note.text)));

function opened(note, registers, settle) {
  const names = [...new Set([...registers, note.register])].map((name) => [name, name]);
  const menu = releasing(select("to", "Register", names, note.register));
  const quotes = note.quotes.length ? note.quotes.map((quote) => quote.text) : [note.quote].filter(Boolean);
  return h("article.card.padded.candidate",
    h("div.meta", tag(note.gate, "accent"), note.due && tag(`due ${note.due}`),
      dotted(day(note.time), note.source === "agent" && "inferred by the agent", ...note.reasons),
      h("a.end", { href: link("entry", { id: note.id }) }, "Evidence")),
    h("div.claim", prose(inContext(note))),
    note.why && h("p.why", h("b", "Why "), inline(note.why)),
    quotes.map((quote) => h("blockquote", quote)),
    note.rule && h("p.why", h("b", "Once promoted "), inline(note.rule)),
    note.replay && h(note.replay.in_most_sessions ? "p.overtaken" : "p.why", note.replay.summary),
    note.conflicts.map((other) => h("a.overtaken", { href: link("entry", { id: other.id }) },
      note.replaces?.includes(other.id) ? "Replaces: " : "May conflict with: ", inline(other.text))),
    note.similar.map((other) => h("a.overtaken", { href: link("entry", { id: other.id }) },
      "Similar to: ", inline(other.text))),
    h("label.into", "Into", menu, h("kbd", "r")),
    h("div.actions", Object.entries(ACTIONS).map(([key, [label]]) =>
      h(key === "y" ? "button.primary" : "button", { onclick: () => settle(key), "aria-keyshortcuts": key }, label, h("kbd", key)))));
}

/** A menu that hands the keys back to the queue after a click, Enter or Escape. */
function releasing(menu) {
  let byMouse = false;
  menu.addEventListener("pointerdown", () => (byMouse = true));
  menu.addEventListener("change", () => byMouse && menu.blur());
  menu.addEventListener("keydown", (event) => {
    if (!["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    menu.blur();
  });
  return menu;
}
