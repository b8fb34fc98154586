// The review queue. Its keys are those of `recall review`, and act on the ticked notes if there are any.

import { dismiss, editButton, gitTag, goesToGit, promote, triggerButton } from "./actions.js";
import { get } from "./api.js";
import { candidate } from "./candidate.js";
import { afterEachChange } from "./changes.js";
import { button, count, fill, h, heading, inline, isACommand, select, tag } from "./dom.js";
import { inContext } from "./entry.js";
import { edit, setTrigger } from "./forms.js";
import * as places from "./places.js";
import { loadProject, project, whyNoNotes } from "./project.js";

const MOVES = { j: 1, s: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
const load = () => get("/review", { limit: 100, rendered: true });

export async function review(state, signal) {
  const queue = new Queue(await load(), state.id);
  if (signal.aborted) return null;
  afterEachChange((reply) => queue.catchUp(reply));
  addEventListener("keydown", (event) => queue.onKey(event), { signal });
  queue.draw();
  return queue.view;
}

class Queue {
  view = h("div.review");
  ticked = new Map(); // each note as it was when it was ticked
  register = ""; // that the person has chosen, in place of the suggested one
  ranks = new Map(); // so that nothing moves while they work, and an undone note is back in its place
  loads = 0;

  constructor(reply, id) {
    this.take(reply);
    this.openId = this.notes.some((note) => note.id === id) ? id : this.notes[0]?.id;
  }

  get open() {
    return this.notes.find((note) => note.id === this.openId);
  }

  get chosen() {
    return this.ticked.size ? [...this.ticked.values()] : [this.open].filter(Boolean);
  }

  take({ data, pending }) {
    for (const group of Map.groupBy(data, (note) => note.group).values()) {
      for (const note of group) if (!this.ranks.has(note.id)) this.ranks.set(note.id, this.ranks.size);
    }
    this.show(data.toSorted((a, b) => this.ranks.get(a.id) - this.ranks.get(b.id)));
    this.pending = pending;
  }

  /** If the open note is gone, the one after it opens. */
  show(notes) {
    const rank = this.ranks.get(this.openId) ?? 0;
    const next = notes.find((note) => this.ranks.get(note.id) >= rank) ?? notes.at(-1);
    if (next?.id !== this.openId) this.register = "";
    this.notes = notes;
    this.openId = next?.id;
    for (const [id, seen] of this.ticked) {
      if (!notes.some((note) => note.id === id && note.state === seen.state)) this.ticked.delete(id);
    }
  }

  /** Settled notes go at once. The rest is loaded again meanwhile, so the next key need not wait. */
  async catchUp(reply) {
    const settled = reply && !reply.undone && reply.data.every((entry) => !entry.unreviewed || entry.dismissed);
    const reloading = this.reload(reply?.undone?.ids ?? []);
    if (!settled || reply.correction) return reloading;
    const gone = new Set(reply.data.map((entry) => entry.id));
    this.pending -= gone.size;
    this.register = "";
    this.show(this.notes.filter((note) => !gone.has(note.id)));
    this.redraw({ follow: true });
  }

  async reload(wanted) {
    const number = ++this.loads;
    const [reply] = await Promise.all([load(), loadProject()]).catch(() => []);
    if (!reply || number !== this.loads) return;
    const before = JSON.stringify([this.notes, this.pending]);
    this.take(reply);
    const back = this.notes.find((note) => wanted.includes(note.id));
    if (back) this.move(back.id);
    else if (!this.notes.length || before !== JSON.stringify([this.notes, this.pending])) this.redraw();
  }

  onKey(event) {
    if (!this.view.isConnected || !this.open || !isACommand(event)) return;
    const keys = {
      ...this.settlers(),
      x: () => this.tick([this.open], !this.ticked.has(this.openId)),
      a: () => this.tick(this.notes, this.ticked.size < this.notes.length),
      Escape: () => this.tick(this.notes, false),
      r: () => this.view.querySelector("select").focus(),
      e: () => edit(this.open),
      t: () => setTrigger(this.open),
    };
    if (Object.hasOwn(MOVES, event.key)) {
      this.move((this.notes[this.notes.indexOf(this.open) + MOVES[event.key]] ?? this.open).id);
    } else if (!Object.hasOwn(keys, event.key)) return;
    else if (!event.repeat) keys[event.key]();
    event.preventDefault();
  }

  settlers() {
    // Left alone, the server picks: a correction then goes where the entry that it replaces is.
    const promoting = (options) => () => promote(this.chosen, { ...options, ...(this.register && { to: this.register }) });
    return {
      y: promoting({}),
      p: promoting({ pin: true }),
      m: promoting({ private: true }),
      l: () => dismiss(this.chosen, true),
      d: () => dismiss(this.chosen),
    };
  }

  move(id) {
    if (id !== this.openId && !this.ticked.size) this.register = "";
    this.openId = id;
    this.redraw({ follow: true });
  }

  tick(notes, on) {
    const hadAny = this.ticked.size > 0;
    for (const note of notes) on ? this.ticked.set(note.id, note) : this.ticked.delete(note.id);
    if (hadAny !== this.ticked.size > 0) this.register = "";
    this.redraw();
  }

  /** To `follow` is to bring the open note into view. */
  redraw({ follow = false } = {}) {
    const place = places.current();
    this.draw();
    if (!this.view.isConnected || document.querySelector("dialog[open]")) return;
    const card = this.view.querySelector(".candidate");
    if (!places.returnTo(place) || follow) card?.focus({ preventScroll: true });
    if (follow) card?.scrollIntoView({ block: "nearest" });
  }

  draw() {
    if (!this.open) {
      return fill(this.view, heading("Review", "Only what you promote reaches the registers."), whyNoNotes("Nothing awaits review"));
    }
    const key = (name) => h("kbd", name);
    const lead = [count(this.pending, "note awaits", "notes await"), " you.",
      h("span.keys", " ", key("j"), " ", key("k"), " move, ", key("x"), " ticks, ", key("u"), " undoes.")];
    const all = this.ticked.size === this.notes.length;
    const groups = [...Map.groupBy(this.notes, (note) => note.group).values()];
    const shown = this.notes.reduce((sum, note) => sum + 1 + note.twins.length, 0);
    fill(this.view,
      heading("Review", lead, button(all ? "Tick none" : "Tick all", () => this.tick(this.notes, !all), { key: "a", name: "all" })),
      this.ticked.size && h("div.card.batch", h("b", `${count(this.ticked.size, "note")} ticked`), this.controls()),
      groups.map((group) => group.length === 1 ? this.item(group[0])
        : h("section.group", h("p.note", "These say nearly the same, or seem to disagree"), group.map((note) => this.item(note)))),
      this.pending > shown && h("p.note", "More will follow as you settle these."));
  }

  item(note) {
    const isTicked = this.ticked.has(note.id);
    const box = h("input", { type: "checkbox", checked: isTicked, "aria-label": `Tick: ${note.text.slice(0, 80)}`,
      "data-key": `tick ${note.id}`, onchange: () => this.tick([note], !isTicked) });
    const tools = [editButton(note, "e"), triggerButton(note, "t")];
    const ending = () => (this.ticked.size ? h("div.meta", this.destination(note)) : this.controls());
    const body = note === this.open ? candidate(note, tools, ending())
      : h("button.card.row.waiting", { onclick: () => this.move(note.id) }, this.summary(note, isTicked));
    return h(`div.item.${isTicked ? "ticked" : ""}`, h("label.tick", box), body);
  }

  /** Of a ticked note, all that a promotion would carry over is in view. */
  summary(note, isTicked) {
    return [
      h("span.text", inline(inContext(note))),
      isTicked && note.why && h("span.quiet", "Why: ", inline(note.why)),
      note.rule && h("span.quiet", inline(note.rule), note.replay?.in_most_sessions && " It would fire in most sessions."),
      h("span.meta", tag(note.gate), note.sessions > 1 && tag(`said in ${note.sessions} sessions`, "accent"),
        note.twins.length && tag(`noted ${note.twins.length + 1} times`), note.conflicts.length && tag(note.replaces ? "replaces an entry" : "may conflict", "warn"),
        this.destination(note)),
    ];
  }

  destination(note) {
    const to = this.ticked.size ? this.register : "";
    return [h("span.end", `→ ${to || note.register}`), gitTag(goesToGit(note, to))];
  }

  controls() {
    const suggested = this.ticked.size ? "where each is suggested" : this.open.register;
    const others = project.registers.filter((name) => name !== suggested).map((name) => [name, name]);
    const menu = releasing(select("to", "Register", [["", suggested], ...others], this.register));
    menu.dataset.key = "register";
    const buttons = h("div.actions", this.buttons());
    menu.addEventListener("change", () => {
      this.register = menu.value;
      if (this.ticked.size) this.redraw();
      else fill(buttons, this.buttons());
    });
    return [h("label.into", "Into", menu, h("kbd", "r")), buttons];
  }

  buttons() {
    const { y, p, m, l, d } = this.settlers();
    const shared = this.chosen.filter((note) => goesToGit(note, this.register)).length;
    const reach = () => (shared && shared < this.chosen.length ? [" ", tag(`${shared} to git`, "git")] : gitTag(shared > 0));
    return [
      button(["Promote", reach()], y, { key: "y", primary: true }),
      button(["Promote and pin", reach()], p, { key: "p" }),
      button(["For me only", gitTag(false)], m, { key: "m" }),
      h("span.end"),
      button("Later", l, { key: "l", hint: "It is back in a week" }),
      button("Dismiss", d, { key: "d", hint: "Search still finds it" }),
    ];
  }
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
