// The frame of the page: which view is shown, the keys that work everywhere, and the theme.

import { activity } from "./activity.js";
import { link } from "./api.js";
import { afterEachChange, listChanges, undoTheLatest } from "./changes.js";
import { failure, fill, isACommand } from "./dom.js";
import { entry } from "./entry.js";
import * as places from "./places.js";
import { loadProject } from "./project.js";
import { registers } from "./registers.js";
import { review } from "./review.js";
import { rules } from "./rules.js";
import { search } from "./search.js";
import { revealTheMatch, session, sessions } from "./sessions.js";
import { working } from "./working.js";

const VIEWS = { search, review, registers, entry, rules, working, sessions, session, activity };
const PARENTS = { entry: "registers", session: "sessions" };
const THEMES = ["system", "light", "dark"];
const main = document.querySelector("main");
let visit;

/** Says whether it was drawn, and not overtaken by another. */
async function draw() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [path, query] = location.hash.slice(2).split("?");
  const name = Object.hasOwn(VIEWS, path) ? path : "search";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", tab.hash === link(PARENTS[name] ?? name));
  }
  afterEachChange(redraw);
  main.inert = true; // the old view is not to be used while the new one loads
  const state = Object.fromEntries(new URLSearchParams(query));
  const view = await loadProject().then(() => VIEWS[name](state, signal)).catch(failure);
  if (signal.aborted) return false;
  fill(main, view).inert = false;
  return true;
}

async function redraw() {
  const place = places.current();
  if ((await draw()) && !places.returnTo(place)) (main.querySelector(".pane") ?? main).focus({ preventScroll: true });
}

async function navigate() {
  places.leave();
  const place = places.arrive();
  document.querySelector("dialog[open]")?.close();
  if (!(await draw())) return;
  if (place && places.returnTo(place)) return;
  (main.querySelector("input[type=search], .candidate") ?? main).focus({ preventScroll: true });
  if (place) return;
  scrollTo(0, 0);
  revealTheMatch(main);
}

function onKey(event) {
  if (!isACommand(event) || event.repeat) return;
  if (event.key === "u") undoTheLatest();
  if (event.key !== "/") return;
  event.preventDefault();
  const box = main.querySelector("input[type=search]");
  if (box) box.focus();
  else location.hash = link("search");
}

function setTheme(theme) {
  document.documentElement.dataset.theme = localStorage.theme = theme;
  fill(document.getElementById("theme"), `Theme: ${theme}`);
}

document.getElementById("theme").addEventListener("click", () =>
  setTheme(THEMES[(THEMES.indexOf(localStorage.theme) + 1) % THEMES.length]));
document.getElementById("changes").addEventListener("click", listChanges);
addEventListener("keydown", onKey);
addEventListener("hashchange", navigate);
setTheme(localStorage.theme ?? "system");
navigate();
