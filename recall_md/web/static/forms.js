// The changes that take some typing, each in a dialog.

import { get, show } from "./api.js";
import { asSeen, change, quoted } from "./changes.js";
import { count, dialog, failure, fill, h, inline, select } from "./dom.js";
import { project } from "./project.js";

const PARTS = {
  commands: ["Commands", "git commit"],
  paths: ["Files", "src/**"],
  branches: ["Only on the branches", "main"],
  contains: ["Only if it adds the text", "as any"],
  unless_ran: ["Unless this has succeeded", "pnpm lint"],
  unless_edited: ["Unless these were edited too", "tests/**"],
};
const EFFECTS = [["remind", "Remind the agent before the call"], ["guard", "Stop the call"],
  ["finish", "Send the agent back when it ends its turn"]];
const PAUSE = 500; // milliseconds without typing, after which a trigger is replayed

const labelled = (label, control) => h("label", h("span", label), control);
const area = (name, text, more) => h("textarea", { name, rows: 4, ...more }, text);
const input = (name, value, more) => h("input", { name, value, autocomplete: "off", ...more });

export function edit(entry) {
  const before = { text: entry.text, cues: entry.cues?.join(", ") ?? "", expires: entry.expires ?? "" };
  open(entry, {
    title: "Edit",
    fields: [
      h("p.note", "For the same claim in other words. If it was wrong, correct it instead."),
      labelled("Text", area("text", before.text, { required: true })),
      labelled("Other words to find it by", input("cues", before.cues)),
      labelled("Holds until", input("expires", before.expires, { type: "date" })),
    ],
    body(values) {
      const changed = Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== before[name]));
      if ("cues" in changed) changed.cues = [changed.cues].filter(Boolean);
      return { id: entry.id, ...changed };
    },
    describe: ({ data, change }) => (change ? `Edited ${quoted(data[0])}.` : "Nothing has changed."),
  });
}

export function correct(entry) {
  open(entry, {
    title: "Correct",
    path: "/correct",
    fields: [
      h("p.note", "The old claim is retired, and labelled wherever it was said."),
      h("blockquote", inline(entry.text)),
      labelled("What holds now", area("text", entry.text, { required: true })),
      labelled("Why, if you like", input("why", "")),
    ],
    toGit: (now) => now.to_git.correction,
    body: (values) => ({ ...values, replaces: [entry.id] }),
    describe({ data: [made], correction }) {
      const left = correction.also_found.length;
      return [`Corrected ${quoted(entry)} to ${quoted(made)}.`,
        correction.guard_again && "It no longer stops a call, until you change its trigger.",
        left && `The old wording is still in ${count(left, "other place")}; search finds them.`].filter(Boolean).join(" ");
    },
  });
}

export function move(entry) {
  const menu = h("datalist", { id: "registers" }, project.registers.map((name) => h("option", { value: name })));
  const isPrivate = (name) => project.private_registers.includes(name.trim().toLowerCase().replaceAll(" ", "-"));
  open(entry, {
    title: "Move",
    fields: [
      h("blockquote", inline(entry.text)),
      labelled("To the register", input("to", "", { list: "registers", required: true, placeholder: entry.register })), menu,
    ],
    toGit: (now, { to }) => now.to_git.edit && (now.unreviewed || !isPrivate(to)),
    body: ({ to }) => ({ id: entry.id, to }),
    describe: ({ data: [now] }) =>
      `Moved ${quoted(now)} to ${now.register}${entry.shared && !now.shared ? ", which is private" : ""}.`,
  });
}

export function setTrigger(entry) {
  const effect = entry.at === "finish" ? "finish" : entry.guard ? "guard" : "remind";
  const figure = h("output.replay", { "aria-live": "polite" });
  const parts = Object.entries(PARTS).map(([name, [label, example]]) =>
    labelled(label, area(name, [entry[name] ?? []].flat().join("\n"), { rows: 2, placeholder: `e.g. ${example}` })));
  open(entry, {
    title: "Trigger",
    fields: [
      h("blockquote", inline(entry.text)),
      h("div.pairs", parts),
      h("p.note", "One to a line. With all of them empty, it has no trigger."),
      labelled("What it does", select("effect", "What it does", EFFECTS, effect)),
    ],
    figure,
    onInput: replaying(figure),
    body: (values) => ({ id: entry.id, ...trigger(values) }),
    describe: ({ data: [now] }) => (now.rule ? `Set the trigger of ${quoted(now)}: ${now.rule}` : `${quoted(now)} has no trigger.`),
  });
}

function trigger({ effect, ...parts }) {
  const found = {};
  for (const [name, text] of Object.entries(parts)) {
    const lines = text.split(/\r?\n/).filter((line) => line.trim());
    found[name] = name === "contains" ? lines : lines.map((line) => line.trim()); // its spaces may matter
  }
  if (isEmpty(found)) return { ...found, at: "call", guard: false };
  return { ...found, at: effect === "finish" ? "finish" : "call", guard: effect === "guard" };
}

const isEmpty = (trigger) => Object.keys(PARTS).every((name) => !trigger[name].length);

/** A replay reads every session, so only one runs at a time, and then the latest values get theirs. */
function replaying(figure) {
  let timer, latest, running = Promise.resolve();
  async function replay(asked) {
    if (asked !== latest || !figure.isConnected) return;
    const shown = await get("/replay", asked).then(({ data }) => replayed(data[0], true), failure);
    if (asked === latest) fill(figure, shown);
  }
  return (values) => {
    const asked = (latest = trigger(values));
    clearTimeout(timer);
    fill(figure, h("p.quiet", isEmpty(asked) ? "Name a command or files, to see how often it would have fired."
      : "Trying it on past sessions…"));
    if (!isEmpty(asked)) timer = setTimeout(() => (running = running.then(() => replay(asked))), PAUSE);
  };
}

export const replayed = (found, withItsSentence) => [
  withItsSentence && h("p", h("b", inline(found.rule))),
  h(found.in_most_sessions ? "p.overtaken" : "p", found.summary),
  found.examples?.map((example) => h("p.example", h("code", example.text))),
];

/** What was typed outlives a refusal. If the entry has changed meanwhile, that is shown, and a second try goes by it. */
async function open(entry, { title, path = "/edit", fields, figure, toGit = (now) => now.to_git.edit, onInput, body, describe }) {
  let now = entry;
  if (!entry.to_git) now = { ...entry, to_git: await show(entry.id).then(({ data }) => data.to_git, () => ({ edit: entry.shared })) };
  const reach = h("p.reach");
  const refusal = h("div", { role: "alert" });
  const cancel = h("button", { type: "button", onclick: () => box.close() }, "Cancel");
  const foot = h("div.foot", figure, refusal, h("div.actions", reach, cancel, h("button.primary", "Save")));
  const form = h("form", h("div.fields", fields), foot);
  const values = () => Object.fromEntries(new FormData(form));

  function update() {
    const shared = toGit(now, values());
    reach.classList.toggle("git", shared);
    fill(reach, shared ? "This goes to git, for your team to see." : "This stays on your machine, out of git.");
  }

  function refused(words, changed) {
    now = changed[0] ?? now;
    fill(refusal, h("div.error", words, changed.length && h("p", "Save again to go ahead all the same.")));
    update();
  }

  form.addEventListener("input", () => {
    update();
    onInput?.(values());
  });
  form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    change(path, { ...body(values()), ...asSeen(now) }, describe, refused);
  });
  const box = dialog(title, form);
  form.elements[0].focus(); // the browser would choose the part that scrolls
  update();
  onInput?.(values());
}
