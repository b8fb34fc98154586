// Changing memory: one change at a time, on what was shown, and each with its own Undo.

import { link, post, show, showInstead } from "./api.js";
import { button, clip, dialog, dotted, fill, h, inline } from "./dom.js";

const KEPT = 30;
// What takes the place of a button is not to get the rest of a double click or a double tap.
const DEAF_TO_CLICKS = 400; // milliseconds

const made = JSON.parse(sessionStorage.changes ?? "[]"); // { id, what, corrected }, the latest last
let busy = false;
let underWay; // the change that awaits its reply; `regretted` once Undo has been asked for
let hearing;
let refresh = () => {};

/** The view's way to catch up. It is given the server's reply, or nothing after a refusal. */
export function afterEachChange(callback) {
  refresh = callback;
}

export const asSeen = (...entries) => ({ seen: Object.fromEntries(entries.map((e) => [e.id, e.state])) });
export const quoted = (entry) => `“${clip(entry.text, 70)}”`;

/**
 * Make a change, and say what came of it. `describe` words the reply.
 * A form that is still open shows a refusal itself: `onRefusal` is given the words, and the entries that have changed.
 */
export async function change(path, body, describe, onRefusal) {
  const attempt = {};
  await alone(async () => {
    underWay = attempt;
    const form = document.querySelector("dialog[open]"); // one that is opened meanwhile is not this change's
    let reply;
    try {
      reply = await post(path, body);
    } catch (error) {
      const changed = await changedSince(body.seen ?? {}, error);
      const words = [h("p", inline(error.message)), changed.map(asItIsNow)];
      if (form?.open) onRefusal(words, changed);
      else tell(words, "bad");
      if ([404, 409].includes(error.status)) await refresh();
      return;
    }
    const step = { id: reply.change, what: describe(reply) };
    if (reply.correction) {
      step.corrected = { old: body.replaces[0], made: reply.data[0].id };
      showInstead(step.corrected.old, step.corrected.made);
    }
    if (step.id) keep([...made, (attempt.step = step)]);
    form?.close();
    tell([h("p", inline(step.what)), remarks(reply)], "", step.id && undoButton(step, "u"));
    await refresh(reply);
  });
  if (attempt.regretted && attempt.step) await undo(attempt.step);
}

export function undoTheLatest() {
  if (underWay) underWay.regretted = true;
  else if (made.length) undo(made.at(-1));
  else tell(h("p", "Nothing that was done in this tab is left to undo."));
}

export function listChanges() {
  const rows = made.toReversed().map((step) => h("li", h("p", inline(step.what)), undoButton(step)));
  dialog("Changes made in this tab", rows.length ? h("ol.changes", rows) : h("p.note", "None yet."));
}

function undo(step) {
  return alone(async () => {
    document.querySelector("dialog[open]")?.close();
    let reply;
    try {
      reply = await post("/undo", { change: step.id });
      if (step.corrected) showInstead(step.corrected.made, step.corrected.old);
      tell([h("p", h("b", "Undone: "), inline(step.what)), remarks(reply)]);
    } catch (error) {
      const others = made.length > 1 && button("Your changes", listChanges);
      tell([h("p", h("b", "Not undone: "), inline(step.what)), h("p", inline(error.message))], "bad", others);
      if (error.status !== 404) return error.status && refresh(); // what stands in its way may be news to this tab
    }
    keep(made.filter((other) => other !== step));
    await refresh(reply);
  });
}

async function alone(work) {
  if (busy) return;
  busy = true;
  clearTimeout(hearing);
  document.body.classList.add("changing");
  try {
    await work();
  } finally {
    busy = false;
    underWay = null;
    hearing = setTimeout(() => document.body.classList.remove("changing"), DEAF_TO_CLICKS);
  }
}

function keep(steps) {
  made.splice(0, Infinity, ...steps.slice(-KEPT));
  sessionStorage.changes = JSON.stringify(made);
}

async function changedSince(seen, error) {
  if (error.status !== 409) return [];
  const replies = await Promise.all(Object.keys(seen).map((id) => show(id).catch(() => null)));
  return replies.filter(Boolean).map((reply) => reply.data).filter((now) => now.state !== seen[now.id]);
}

function asItIsNow(entry) {
  const place = entry.dismissed ? "dismissed" : entry.unreviewed ? "in review" : `in ${entry.register || "memory"}`;
  const facts = dotted(entry.status === "active" ? place : entry.status, entry.pinned && "pinned",
    !entry.unreviewed && (entry.shared ? "in git" : "private"), entry.rule);
  const href = link("entry", { id: entry.corrected_by ?? entry.id });
  return h("p.now", "It is now: ", h("a", { href }, inline(clip(entry.text, 200))), " (", inline(facts), ")");
}

const remarks = (reply) => reply.remarks.map((remark) => h("p.remark", inline(remark)));
const undoButton = (step, key) => button("Undo", () => undo(step), { key });

/** It stays until it is closed or replaced, so there is no hurry to reach Undo. */
function tell(words, tone = "", action = null) {
  const box = document.getElementById("toast");
  const close = h("button.close", { "aria-label": "Close", onclick: () => fill(box) }, "×");
  fill(box, h(`div.${tone}`, h("div", words), action, close));
}
