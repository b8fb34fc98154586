"""Make the watchlist by which `api/glance.py` lets most tool calls pass.

Whatever `tool.before` acts on needs a sign here. A property test compares the two.
"""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from recall_md.api.session.running import Running
from recall_md.context import effects
from recall_md.context.rules import commands
from recall_md.errors import RecallError
from recall_md.index import triggers as saved_triggers
from recall_md.model.trigger import At, Trigger
from recall_md.store import files, inventory, watchlist
from recall_md.store.project import FOLDERS, MARKER, Project
from recall_md.store.watchlist import Sign, Watchlist
from recall_md.text import wrappers

_ALWAYS: Sign = []


def renew(running: Running) -> None:
    """This must come before the hook's own look at memory, so that no change falls in between."""
    project, call = running.project, running.call
    folders = _folders(project)
    markers = _markers(project)
    state = watchlist.state_of(folders, markers)
    triggers = [trigger for _, trigger in running.triggers(At.CALL)]

    watched = Watchlist(
        commands=[["recall"], ["find", "-delete"], *(["git", name] for name in effects.OF_GIT)],
        edits=[[MARKER], *([folder.casefold()] for folder in folders)],
        reads=[],
        writers=sorted(effects.UTILITIES | wrappers.OF_WINDOWS),
        folders=folders,
        files=markers,
        state=state,
    )
    for trigger in triggers:
        _add_signs(watched, trigger)
    if saved_triggers.rest_on_git(project):  # which can change while no file does
        watched.commands = watched.edits = watched.reads = [_ALWAYS]

    name = os.path.basename(watchlist.path_for(call.cwd, call.launched_in))
    with suppress(OSError, RecallError):
        files.save_bytes(inventory.WATCHLISTS.path / name, watchlist.encode(watched))
        _prune(inventory.WATCHLISTS.path)


def _add_signs(watched: Watchlist, trigger: Trigger) -> None:
    for command in trigger.commands:
        watched.commands.append(_sign_of(commands.plain_words(command)))
    of_paths = [_sign_of([pattern]) for pattern in trigger.paths]
    watched.edits += [_ALWAYS] if trigger.is_about_any_edit else of_paths
    if trigger.reminds_on_reading:
        watched.reads += of_paths
    if trigger.can_be_excused:  # a later call has to wait for whatever bears on the excuse
        watched.edits.append(_ALWAYS)
        watched.commands.append(["git", "commit"])
        for way in commands.ways(trigger.unless_ran):
            watched.commands += [_sign_of(commands.plain_words(each)[:1]) for each in way]


def _sign_of(patterns: list[str]) -> Sign:
    """The letters and digits that any match of these must have."""
    parts = []
    for pattern in patterns:
        parts += re.findall(r"\w+", re.sub(r"(?s)\[.*\]", " ", pattern))
    return [part.casefold() for part in parts]


def _folders(project: Project) -> list[str]:
    halves = [half for memory in project.memories for half in (memory.shared, memory.local)]
    return list(dict.fromkeys(map(str, halves)))


def _markers(project: Project) -> list[str]:
    """The files that say where memory is."""
    roots = dict.fromkeys([project.root, project.main])
    return [str(root / folder / MARKER) for root in roots for folder in FOLDERS]


def _prune(folder: Path) -> None:
    for path in folder.iterdir():
        if files.modified(path) < time.time() - watchlist.SECONDS:
            files.remove(path)
