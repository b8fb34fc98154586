"""What the person is told at a start: a line or two, and nothing twice."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from recall_md.api import cloud
from recall_md.api.session.running import Running
from recall_md.context import briefing
from recall_md.hosts import registry
from recall_md.store import backup, files, historyfile, hooklog, inventory, live
from recall_md.store.historyfile import READING
from recall_md.text import clock, prose
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.history.reader import Reader

_SECONDS_TO_COUNT = 0.3  # after which a file that is not empty counts unread
_SESSIONS_TO_LOOK_AT = 50
_SESSIONS_TO_READ = 5
_MESSAGES_TO_READ = 200  # of each
_BYTES_TO_LOOK_AT = 4 * 1024 * 1024


def due(running: Running) -> list[str]:
    project, host, today = running.project, running.host, clock.day()
    path = inventory.NOTICES_GIVEN.of(project)
    before = files.load(path)
    given = dict(before)
    found = []
    if cloud.is_here():
        found.append(cloud.warning(project))
    unseen = 0
    if given.get("review") != today and (pending := running.shelf.catalog.count_pending()):
        given["review"] = today
        waiting = prose.count(pending, "note awaits", "notes await")
        found.append(f"{waiting} review: {host.review_command}")
    if not given.get("import") and project.settings.capture:
        given["import"] = True
        if unseen := _count_unseen(running):
            sessions = prose.count(unseen, "earlier session")
            found.append(f"to make {sessions} searchable, {host.to_run} `recall import`")
    if not given.get("learn") and (unseen or _has_any_to_learn_from(running)):
        given["learn"] = True
        found.append(f"to draw rules from what you have already said, {host.to_learn}")
    if given.get("reading") != READING and project.settings.capture:
        given["reading"] = READING
        if _has_any_to_reread(running):
            found.append(f"to get more out of earlier sessions, {host.to_run} `recall import`")
    if given.get("lost") != today and backup.lost(project):
        given["lost"] = today
        found.append("local notes are missing: `recall import --from backup` restores them")
    for entry in briefing.unguarded(running.shelf):
        given["unguarded"] = [*given.get("unguarded", []), entry.id]
        found.append(briefing.lifted(entry))
    if given != before:
        files.save(path, given)
        live.prune()  # about once a day is enough
    return found


def of_failures(running: Running) -> list[str]:
    """What has failed since the last start. This call's own may not have reached the disk."""
    failures = hooklog.untold() + running.failures
    found = list(dict.fromkeys(f"{failure.what} failed: {failure.reason}" for failure in failures))
    left_by_the_build = Path(sys.prefix, "recall-notice")  # see hooks/build_env.py
    if notice := files.read(left_by_the_build):
        found.append(notice)
        with suppress(OSError):
            files.remove(left_by_the_build)
    return found


def _count_unseen(running: Running) -> int:
    """The earlier sessions of this project in which something was said."""
    known = {running.id, *(path.stem for path in running.project.history.glob("*.md"))}
    deadline = time.monotonic() + _SECONDS_TO_COUNT
    count = 0
    for host in registry.HOSTS:
        folder = host.reader().folder_of(running.project.root)
        for path in folder.glob("*.jsonl") if folder else ():
            if path.stem in known or not path.is_file() or not path.stat().st_size:
                continue
            if time.monotonic() > deadline or _has_a_message(path, host.reader()):
                count += 1
    return count


def _has_any_to_learn_from(running: Running) -> bool:
    """Whoever has begun to learn needs no offer. Otherwise the latest sessions tell."""
    if inventory.BATCHES.of(running.project).exists() or not running.project.history.is_dir():
        return False
    from recall_md.history.learning import batch

    return batch.has_unread(
        running.project, besides=running.id, sessions=_SESSIONS_TO_READ, messages=_MESSAGES_TO_READ
    )


def _has_any_to_reread(running: Running) -> bool:
    """The host deletes old transcripts, so the latest sessions tell."""
    paths = sorted(files.walk(running.project.history), key=files.modified)
    for path in paths[-_SESSIONS_TO_LOOK_AT:]:
        header = historyfile.header_of(path)
        if header.reading < READING and os.path.isfile(header.transcript):
            return True
    return False


def _has_a_message(path: Path, kind: type[Reader]) -> bool:
    from recall_md.history import transcript
    from recall_md.history.reader import Memo
    from recall_md.model.message import Message

    reader = kind(Memo({}), path)
    try:
        with transcript.opened(path) as opened:
            for record in opened.records(_BYTES_TO_LOOK_AT):
                if any(isinstance(reading, Message) for reading in reader.read(record)):
                    return True
    except Exception:  # a record of a shape that we do not know; `import` will say so
        return True
    return False
