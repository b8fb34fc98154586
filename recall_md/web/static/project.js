// How the project is set up, and what that means for a view that has nothing to show.

import { get } from "./api.js";
import { empty, fill } from "./dom.js";

export const project = {};

export async function loadProject() {
  Object.assign(project, (await get("/project")).data);
  document.title = `${project.name} · recall`;
  fill(document.getElementById("project"), project.name);
  fill(document.getElementById("pending"), project.pending);
}

export const notWired = (title) =>
  empty(title, "No agent is connected to this memory yet. Connect one, in the project's folder:", "recall install");

export function whyNoHistory(title) {
  if (!project.capture) {
    return empty(title, "Capture is switched off. To keep conversations, take this line out of recall.yaml:", "capture: false");
  }
  if (!project.wired) return notWired(title);
  return empty(title, "Conversations are kept as you work. Bring in the ones from before recall:", "recall import");
}

export function whyNoNotes(title) {
  if (project.pending) {
    return empty(title, "Notes wait until you promote them.", null, ["Review them", "#/review"]);
  }
  if (!project.wired) return notWired(title);
  if (project.has_history) {
    return empty(title, "No note is waiting. Have your agent draw rules from what you have already told it:", "/recall-learn");
  }
  return empty(title, "Your agent writes a note when you tell it something that lasts. Or ask it to:",
    "/recall-write Deploy from the release branch");
}
