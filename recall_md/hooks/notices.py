"""What the person is told at a start: a line or two, and nothing twice."""

from __future__ import annotations

from recall_md.hooks.call import Call
from recall_md.memory import backup
from recall_md.store import files, live
from recall_md.store.home import claude_project_folder
from recall_md.text import clock, prose


def add(call: Call) -> None:
    project, today = call.project, clock.day()
    before = files.load(project.data / "told.json")
    told = dict(before)
    if told.get("review") != today and (pending := call.catalog.count_pending()):
        told["review"] = today
        waiting = prose.count(pending, "note awaits", "notes await")
        call.notices.append(f"{waiting} review: /recall-promote")
    if not told.get("import") and project.settings.capture:
        told["import"] = True
        if unseen := _count_unseen(call):
            sessions = prose.count(unseen, "earlier session")
            call.notices.append(f"to make {sessions} searchable, ask Claude to run `recall import`")
    if told.get("lost") != today and backup.lost(project):
        told["lost"] = today
        call.notices.append("local notes are missing: `recall import --from backup` restores them")
    if told != before:
        files.save(project.data / "told.json", told)
        live.prune()  # about once a day is enough


def _count_unseen(call: Call) -> int:
    sessions = {path.stem for path in claude_project_folder(call.project.root).glob("*.jsonl")}
    return len(
        sessions - {call.session} - {path.stem for path in call.project.history.glob("*.md")}
    )
