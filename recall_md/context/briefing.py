"""The briefing: where things stand, most needed first, within a fixed number of characters."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from recall_md.context import lines
from recall_md.history import capture, digest, follow
from recall_md.index.history import Session
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import GATES, Entry
from recall_md.store import files, historyfile
from recall_md.store.project import Project
from recall_md.text import clock, ids, prose

LOOPS, LOOP_LENGTH = 8, 200
_TITLE = "# Briefing (recall-md)"
_WEEK = 7 * clock.DAY
_LARGEST = 6000  # it shares one hook's output with the protocol
_LAST_LINES = 160


class Item(NamedTuple):
    heading: str
    text: str
    id: str
    entry: Entry | None = None


class Briefing(NamedTuple):
    text: str
    shown: list[Item]
    left_out: list[Item]


def compose(
    catalog: Catalog, loops: list[Entry], session: str, *, compacted: bool, attended: bool
) -> Briefing:
    project, corrections = catalog.project, Corrections(catalog)
    budget = min(project.settings.briefing_chars, _LARGEST)

    def listed(heading: str, entries: list[Entry], length: int) -> Iterator[Item]:
        for entry in entries:
            clip = length if len(entry.full) > length else 0
            yield Item(
                heading, lines.line(entry, project, clip=clip, sourced=True), entry.id, entry
            )

    items: list[Item] = []
    if compacted:
        items += _own_state(project, session, budget * 7 // 10)
    elif attended:
        items += listed("Handoff from an earlier session", _handoffs(catalog), budget // 2)
    items += listed("Open loops", loops, LOOP_LENGTH)
    items += islice(_sessions(project, session), 6)
    items += listed("Recent notes", _recent_notes(catalog), 240)
    return _fit([_labelled(item, corrections) for item in items], budget, catalog.count_pending())


def _own_state(project: Project, session: str, limit: int) -> Iterator[Item]:
    """The state file, which may have been edited; or a shorter state, if that is too long."""
    text = files.read(follow.state_path(project, session)).partition("\n\n")[2].strip()
    history = capture.history_path(project, session)
    if not 0 < len(text) <= limit and history.exists():
        cwd = historyfile.about(history).get("cwd", "")
        text = capture.state_of(project, session).render(project.branch(), cwd, limit)
    if text:
        heading = f"This session before compaction (all of it: `recall show {ids.short(session)}`)"
        yield Item(heading, text, session)


def _handoffs(catalog: Catalog) -> list[Entry]:
    """The handoffs for this branch that no session has been given."""
    branch, notes = catalog.project.branch(), catalog.notes(["handoff"], limit=50)
    waiting = [note for note in notes if note.current and not note.fields.get("delivered")]
    return [note for note in waiting if note.fields.get("branch", branch) == branch][:3]


def _recent_notes(catalog: Catalog) -> list[Entry]:
    """Loops and pinned corrections are shown elsewhere."""
    notes = catalog.notes([*GATES, "note", "correction"], time.time() - 2 * _WEEK, 20)
    return [n for n in notes if n.current and not n.is_loop and (n.unreviewed or not n.pinned)][:8]


def _sessions(project: Project, own: str) -> Iterator[Item]:
    """The last session in full, then a line for each of this branch's week."""
    branch, is_first = project.branch(), True
    for session in _latest_sessions(project, own)[:12]:
        ran_on = session.about.get("branch", "")
        if not is_first and (ran_on != branch or session.ended < time.time() - _WEEK):
            continue
        state = capture.state_of(project, session.id, Path(session.path))
        if not state.has_substance():
            continue
        age, id = clock.age(session.ended), ids.short(session.id)
        summary = digest.describe(state, session.about.get("cwd", ""))
        if is_first:
            when = f"{age}, on {ran_on}" if ran_on else age
            yield Item("The last session", prose.indent(f"- {when} ^{id}\n{summary}"), session.id)
        else:
            goal = prose.clip(summary.partition("\n")[0].removeprefix("Goal: "), 140)
            heading = "Sessions on this branch in the past week"
            yield Item(heading, f"- {goal} ({age}) ^{id}", session.id)
        is_first = False


def _latest_sessions(project: Project, own: str) -> list[Session]:
    """Other sessions, the latest first: the attended ones, if there are any."""
    if not project.history.is_dir():
        return []
    index = follow.index(project, list(follow.running(project))[:5])

    def others(sessions: list[Session]) -> list[Session]:
        return [
            session for session in sessions if session.id != own and Path(session.path).exists()
        ]

    latest = others(index.sessions(limit=40))
    attended = [session for session in latest if session.about.get("attended", True)]
    return attended or others(index.last_attended()) or latest


def _labelled(item: Item, corrections: Corrections) -> Item:
    """A record of the past, with a warning after each line that a correction has overtaken."""
    if item.entry and not item.entry.is_record:
        return item
    labelled = []
    for line in item.text.split("\n"):
        if newer := corrections.overtaking(line):
            line += f' [outdated, corrected by ^{newer.id}: "{prose.clip(newer.text, 100)}"]'
        labelled.append(line)
    return item._replace(text="\n".join(labelled))


def _fit(items: list[Item], budget: int, pending: int) -> Briefing:
    text = _TITLE
    shown: list[Item] = []
    left_out = []
    for item in items:
        continues = shown and shown[-1].heading == item.heading
        addition = f"\n{item.text}" if continues else f"\n\n## {item.heading}\n{item.text}"
        if prose.units(text + addition) <= budget - _LAST_LINES:
            text += addition
            shown.append(item)
        else:
            left_out.append(item)
    if pending:
        text += (
            f"\n\n{prose.count(pending, 'note awaits', 'notes await')} review (/recall-promote)."
        )
    if left_out:
        text += f"\n\n{lines.omission(prose.count(len(left_out), 'item'))}"
    return Briefing(text if text != _TITLE else "", shown, left_out)
