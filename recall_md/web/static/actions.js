// All that can be done with an entry or a note. Whatever would put text into git says so.

import { asSeen, change, quoted } from "./changes.js";
import { button, count, h, tag } from "./dom.js";
import { correct, edit, move, setTrigger } from "./forms.js";
import { project } from "./project.js";

export const gitTag = (toGit) => [" ", toGit ? tag("to git", "git") : tag("stays here")];

/** `to` is a register that the person has chosen, if they have. */
export function goesToGit(note, to) {
  if (!to) return note.to_git.promotion;
  return note.to_git.promotion_elsewhere && !project.private_registers.includes(to);
}

const named = (entries, noun = "note") => (entries.length === 1 ? quoted(entries[0]) : count(entries.length, noun));
const on = (entries) => ({ ids: entries.map((entry) => entry.id), ...asSeen(...entries) });

export function promote(notes, options) {
  const replaced = notes.flatMap((note) => note.conflicts?.filter((other) => note.replaces?.includes(other.id)) ?? []);
  const staying = notes.filter((note) => !goesToGit(note, options.to)).map((note) => note.id);
  const body = { ...on(notes), ...asSeen(...notes, ...replaced), out_of_git: staying, ...options };
  return change("/promote", body, ({ data }) => {
    const shared = data.filter((entry) => entry.shared).length;
    const reach = shared === data.length ? "for git to share" : shared ? `${shared} of them for git to share` : "out of git";
    const register = data.length === 1 ? ` to ${data[0].register}` : "";
    return `Promoted ${options.pin ? "and pinned " : ""}${named(data)}${register}, ${reach}.`;
  });
}

export function dismiss(notes, forAWeek) {
  const body = { ...on(notes), ...(forAWeek && { for: "7d" }) };
  return change("/dismiss", body, () => (forAWeek ? `Put off ${named(notes)} for a week.` : `Dismissed ${named(notes)}.`));
}

/** One click. Copies of its text may go the same way. */
function simply(entry, path, verb, options = {}) {
  return change(path, { ...on([entry]), ...options }, ({ data }) =>
    `${verb} ${quoted(entry)}${data.length > 1 ? `, and ${count(data.length - 1, "copy", "copies")}` : ""}.`);
}

function setPrivate(entry, isPrivate) {
  const what = [
    isPrivate ? `Made ${quoted(entry)} private.` : `Shared ${quoted(entry)}, for git.`,
    entry.scope === "user" ? "Your other projects no longer have it." : isPrivate && "Commits that have it still do.",
  ].filter(Boolean).join(" ");
  return change("/edit", { id: entry.id, ...asSeen(entry), private: isPrivate }, () => what);
}

export const pinButton = (entry) =>
  button(entry.pinned ? "Unpin" : "Pin", () => simply(entry, "/pin", entry.pinned ? "Unpinned" : "Pinned", { off: entry.pinned }),
    { name: `pin ${entry.id}`, hint: entry.pinned ? "It comes up only where it fits" : "Every session starts with it" });

export const doneButton = (entry) =>
  button("Done", () => simply(entry, "/done", "Closed"), { name: `done ${entry.id}`, hint: "It has been done" });

export const triggerButton = (entry, key) =>
  button(entry.rule ? "Change trigger" : "Add trigger", () => setTrigger(entry), { key, name: `trigger ${entry.id}` });

export const editButton = (entry, key) =>
  button("Edit", () => edit(entry), { key, hint: "The same claim in other words" });

/** The bar of an entry's card. */
export function actions(entry) {
  if (["digest", "checkpoint", "handoff"].includes(entry.kind)) return null; // they claim nothing
  const restore = button("Restore", () => simply(entry, "/restore", "Restored"),
    { hint: entry.superseded_by ? "This retires its correction" : "It holds again" });
  if (entry.status === "conflict") return h("p.note", "Its file has a merge conflict. Resolve that first.");
  if (entry.status !== "active") return h("div.actions", restore);
  return [
    entry.unreviewed && h("div.actions", settling(entry)),
    h("div.actions", tending(entry), h("span.end"), (entry.dismissed || entry.expired) && restore, retiring(entry)),
  ];
}

const settling = (note) => [
  button(["Promote", gitTag(goesToGit(note))], () => promote([note], {}), { primary: true }),
  button(["Promote and pin", gitTag(goesToGit(note))], () => promote([note], { pin: true })),
  goesToGit(note) && button(["For me only", gitTag(false)], () => promote([note], { private: true })),
  !note.dismissed && button("Dismiss", () => dismiss([note])),
];

function tending(entry) {
  const correcting = button("Correct", () => correct(entry), { hint: "It is wrong: retire it, and say what holds" });
  if (entry.elsewhere) return correcting;
  const isAFile = entry.form === "file";
  return [
    editButton(entry), correcting, triggerButton(entry),
    !entry.unreviewed && entry.tier !== "working" && pinButton(entry),
    button("Verify", () => simply(entry, "/verify", "Verified"), { hint: "It still holds today" }),
    entry.is_loop && doneButton(entry),
    entry.form !== "item" && button("Move", () => move(entry)),
    isAFile && (entry.shared || entry.scope === "user")
      && button(entry.shared ? "Make private" : "For this project only", () => setPrivate(entry, true), { name: "audience" }),
    isAFile && !entry.shared && project.initialised
      && button([entry.scope === "user" ? "Share in this project only" : "Share", gitTag(true)],
        () => setPrivate(entry, false), { name: "audience" }),
  ];
}

const retiring = (entry) => [
  button("Archive", () => simply(entry, "/archive", "Archived"), { hint: "It no longer matters" }),
  button("Forget", () => simply(entry, "/forget", "Forgot"), { hint: "It is wrong or unwanted, and is refused from now on" }),
];
