"""The briefing: where things stand, most needed first, within a fixed number of characters."""

from __future__ import annotations

import time
from pathlib import Path
from typing import NamedTuple

from recall_md.context import lines
from recall_md.history import capture, digest, follow
from recall_md.search.catalog import Catalog
from recall_md.search.corrections import Corrections
from recall_md.search.historyindex import Session
from recall_md.store import clock, files, historyfile, ids, prose
from recall_md.store.entry import GATES, Entry
from recall_md.store.project import Project

LOOPS, LOOP_LENGTH = 8, 200
_TITLE = "# Briefing (recall-md)"
_WEEK = 7 * clock.DAY
_LAST_LINES = 160


class Item(NamedTuple):
    heading: str
    text: str
    id: str = ""
    entry: Entry | None = None


class Briefing(NamedTuple):
    text: str
    shown: list[Item]
    left_out: list[Item]


def compose(
    catalog: Catalog, loops: list[Entry], session: str, *, compacted: bool, attended: bool
) -> Briefing:
    project, corrections = catalog.project, Corrections(catalog)
    budget = min(project.settings.briefing_chars, 6000)
    items = _own_state(project, session, corrections, budget * 7 // 10) if compacted else []
    for note in handoffs(catalog) if attended and not compacted else []:
        text = lines.line(
            note, project, sourced=True, clip=budget // 2 * (len(note.text) > budget // 2)
        )
        items.append(
            Item("Handoff from an earlier session", _labelled(text, corrections), note.id, note)
        )
    items += [
        Item("Open loops", lines.line(e, project, clip=LOOP_LENGTH, sourced=True), e.id, e)
        for e in loops
    ]
    items += _sessions(project, session, corrections)
    recent = catalog.notes([*GATES, "note", "correction"], time.time() - 2 * _WEEK, 20)
    for note in [
        n for n in recent if n.current and not n.is_loop and (n.unreviewed or not n.pinned)
    ][:8]:
        items.append(
            Item("Recent notes", lines.line(note, project, clip=240, sourced=True), note.id, note)
        )
    return _fit(items, budget, catalog.count_pending())


def handoffs(catalog: Catalog) -> list[Entry]:
    """The handoffs for this branch that no session has been given."""
    branch = catalog.project.branch()
    waiting = (
        n
        for n in catalog.notes(["handoff"], limit=50)
        if n.current and not n.fields.get("delivered")
    )
    return [note for note in waiting if note.fields.get("branch", branch) == branch][:3]


def _own_state(project: Project, session: str, corrections: Corrections, limit: int) -> list[Item]:
    text = files.read(follow.state_path(project, session)).partition("\n\n")[2].strip()
    if len(text) > limit or not text:
        about = (
            historyfile.about(path)
            if (path := capture.history_path(project, session)).exists()
            else {}
        )
        text = capture.state_of(project, session).render(
            project.branch(), about.get("cwd", ""), limit
        )
    heading = f"This session before compaction (all of it: `recall show {ids.short(session)}`)"
    return [Item(heading, _labelled(text, corrections), session)] if text else []


def _sessions(project: Project, own: str, corrections: Corrections) -> list[Item]:
    if not project.history.is_dir():
        return []
    index = follow.index(project, list(follow.running(project))[:5])
    latest = index.sessions(limit=40)
    if not any(s.about.get("attended", True) and s.id != own for s in latest):
        latest += index.last_attended()
    others = [
        s for s in latest if s.id != own and s.about.get("messages") and Path(s.path).exists()
    ]
    attended = [s for s in others if s.about.get("attended", True)] or others
    items: list[Item] = []
    branch, since = project.branch(), time.time() - _WEEK
    for session in attended[:12]:
        if len(items) > 5 or (
            items and (session.ended < since or session.about.get("branch", "") != branch)
        ):
            continue
        if text := _told(project, session, in_full=not items):
            heading = "Sessions on this branch in the past week" if items else "The last session"
            items.append(Item(heading, _labelled(text, corrections), session.id))
    return items


def _told(project: Project, session: Session, *, in_full: bool) -> str:
    state = capture.state_of(project, session.id, Path(session.path))
    if not state.has_substance():
        return ""
    branch = session.about.get("branch")
    when = clock.age(session.ended) + f", on {branch}" * bool(branch and in_full)
    text = digest.describe(state, session.about.get("cwd", ""))
    if not in_full:
        return (
            f"- {prose.clip(text.partition(chr(10))[0].removeprefix('Goal: '), 140)} ({when}) "
            f"^{ids.short(session.id)}"
        )
    return f"- {when} ^{ids.short(session.id)}\n  {prose.indent(text)}"


def _labelled(text: str, corrections: Corrections) -> str:
    """`text` with a warning after each line that a correction has overtaken."""

    def label(line: str) -> str:
        newer = corrections.overtaking(line)
        return (
            f'{line} [outdated, corrected by ^{newer.id}: "{prose.clip(newer.text, 100)}"]'
            if newer
            else line
        )

    return "\n".join(map(label, text.split("\n"))) if corrections.all else text


def _fit(items: list[Item], budget: int, pending: int) -> Briefing:
    text, heading = _TITLE, ""
    shown, left_out = [], []
    for item in items:
        addition = f"\n\n## {item.heading}" * (item.heading != heading) + f"\n{item.text}"
        if prose.units(text + addition) <= budget - _LAST_LINES:
            text, heading = text + addition, item.heading
            shown.append(item)
        else:
            left_out.append(item)
    if pending:
        text += (
            f"\n\n{prose.count(pending, 'note awaits', 'notes await')} review (/recall-promote)."
        )
    if left_out:
        text += (
            f"\n\n({prose.count(len(left_out), 'item')} left out for lack of room: "
            "see `recall context`.)"
        )
    return Briefing(text if text != _TITLE else "", shown, left_out)
