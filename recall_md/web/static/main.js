// The frame of the page: which view is shown, the count of waiting notes, and the theme.

import { activity } from "./activity.js";
import { get, link } from "./api.js";
import { failure, fill } from "./dom.js";
import { entry } from "./entry.js";
import { registers } from "./registers.js";
import { review } from "./review.js";
import { search } from "./search.js";
import { session, sessions } from "./sessions.js";
import { working } from "./working.js";

const VIEWS = { search, review, registers, entry, working, sessions, session, activity };
const PARENTS = { entry: "registers", session: "sessions" };
const THEMES = ["system", "light", "dark"];
const main = document.querySelector("main");
let visit;

async function showProject() {
  const { data } = await get("/project");
  document.title = `${data.name} · recall`;
  fill(document.getElementById("project"), data.name);
  fill(document.getElementById("pending"), data.pending);
  return data;
}

async function showView() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [path, query] = location.hash.slice(2).split("?");
  const name = Object.hasOwn(VIEWS, path) ? path : "search";
  const state = Object.fromEntries(new URLSearchParams(query));
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", tab.hash === link(PARENTS[name] ?? name));
  }
  main.inert = true; // the old view is not to be used while the new one loads
  const view = await showProject().then((project) => VIEWS[name](state, project, signal)).catch(failure);
  if (signal.aborted) return;
  fill(main, view).inert = false;
  scrollTo(0, 0);
  main.querySelector("input[type=search]")?.focus();
  if (state.at) main.querySelector(".target")?.scrollIntoView({ block: "center" });
}

function setTheme(theme) {
  document.documentElement.dataset.theme = localStorage.theme = theme;
  fill(document.getElementById("theme"), `Theme: ${theme}`);
}

document.getElementById("theme").addEventListener("click", () =>
  setTheme(THEMES[(THEMES.indexOf(localStorage.theme) + 1) % THEMES.length]));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  const box = main.querySelector("input[type=search]");
  if (box) box.focus();
  else location.hash = link("search");
});
addEventListener("hashchange", showView);
addEventListener("memorychange", showProject);
setTheme(localStorage.theme ?? "system");
showView();
