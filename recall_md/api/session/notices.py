"""What the person is told at a start: a line or two, and nothing twice."""

from __future__ import annotations

from recall_md.api.session.running import Running
from recall_md.hosts import registry
from recall_md.store import backup, files, hooklog, inventory, live
from recall_md.text import clock, prose


def due(running: Running) -> list[str]:
    project, host, today = running.project, running.host, clock.day()
    path = inventory.NOTICES_GIVEN.of(project)
    before = files.load(path)
    given = dict(before)
    found = []
    if given.get("review") != today and (pending := running.shelf.catalog.count_pending()):
        given["review"] = today
        waiting = prose.count(pending, "note awaits", "notes await")
        found.append(f"{waiting} review: {host.review_command}")
    if not given.get("import") and project.settings.capture:
        given["import"] = True
        if unseen := _count_unseen(running):
            sessions = prose.count(unseen, "earlier session")
            found.append(f"to make {sessions} searchable, {host.to_run} `recall import`")
    if given.get("lost") != today and backup.lost(project):
        given["lost"] = today
        found.append("local notes are missing: `recall import --from backup` restores them")
    if given != before:
        files.save(path, given)
        live.prune()  # about once a day is enough
    return found


def of_failures(running: Running) -> list[str]:
    """What has failed since the last start. This call's own may not have reached the disk."""
    failures = hooklog.untold() + running.failures
    return list(dict.fromkeys(f"{failure.what} failed: {failure.reason}" for failure in failures))


def _count_unseen(running: Running) -> int:
    """The earlier sessions of this project that can be counted without opening any."""
    sessions = set()
    for host in registry.HOSTS:
        if folder := host.reader().folder_of(running.project.root):
            sessions |= {path.stem for path in folder.glob("*.jsonl")}
    captured = {path.stem for path in running.project.history.glob("*.md")}
    return len(sessions - captured - {running.id})
