"""The briefing: where things stand, most needed first, within a fixed number of characters."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from recall_md.context import lasting, lines, sections
from recall_md.context.sections import Item, listed
from recall_md.history import follow, recaps
from recall_md.index.history import SessionFile
from recall_md.memory import duplicates, working
from recall_md.memory.catalog import CLAIMS, Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry, Kind
from recall_md.retrieval.labels import Labels
from recall_md.retrieval.shelf import Shelf
from recall_md.store import files, historyfile, inventory
from recall_md.store.project import Project
from recall_md.text import clock, ids, prose
from recall_md.typed import NamedTuple

_HANDOFFS = 3
_CORRECTIONS = 3
_SESSIONS = 6
_SESSIONS_READ = 12  # of this branch, and of the others
_NOTES = 8
_NOTES_READ = 20
_NOTE_LENGTH = 240

_TITLE = "# Briefing (recall-md)"
_WEEK = 7 * clock.DAY
_LARGEST = 6000  # it shares one hook's output with the protocol
_LAST_LINES = 160
_HEADINGS = 120  # the title, and the heading of a session's own state
_NO_BRANCH = ".invalid"  # as release 0.1 logged it in a repository that uses reftable


class Briefing(NamedTuple):
    text: str
    shown: list[Item]
    left_out: list[Item]


def compose(
    shelf: Shelf,
    loops: list[Entry],
    paged: list[Entry],
    session: str,
    *,
    compacted: bool,
    attended: bool,
) -> Briefing:
    """`paged` is the working memory that is given beside the briefing."""
    project, catalog = shelf.project, shelf.catalog
    budget = min(project.settings.briefing_chars, _LARGEST)
    told = lasting.items(shelf)
    # The rest of them get whatever room is left at the end.
    told_first = lasting.leading(told, budget * 2 // 5 if compacted else budget * 2 // 3)
    items: list[Item] = []
    if compacted:
        room = budget - _LAST_LINES - _HEADINGS - prose.units(sections.render(told_first))
        items += _own_state(project, session, min(budget * 7 // 10, room))
    elif attended:
        items += listed("Handoff from an earlier session", _handoffs(catalog), budget // 2)
    items += told_first
    corrections = shelf.labels.corrections
    standing = [item.entry for item in told if item.entry]
    notes = _recent_notes(catalog, corrections, standing)
    given = {entry.id: entry for entry in paged + loops + standing + notes}
    bearing = [entry for entry in corrections.bearing_on(given.values()) if entry.id not in given]
    items += listed("Open loops", loops, working.LOOP_LENGTH)
    items += listed("Corrections to keep in mind", bearing[:_CORRECTIONS], _NOTE_LENGTH)
    for entry in unguarded(shelf):
        items.append(Item("Guards that a correction has lifted", f"- {lifted(entry)}", entry.id))
    items += islice(_sessions(project, session), _SESSIONS)
    items += listed("Recent notes", notes, _NOTE_LENGTH)
    items += told[len(told_first) :]
    warned = [_with_warnings(item, shelf.labels) for item in items]
    return _fit(warned, budget, catalog.count_pending())


def unguarded(shelf: Shelf) -> list[Entry]:
    """The corrections that have lifted a guard, and that no start has yet told the person of."""
    found = shelf.labels.corrections.unguarded()
    told = (
        files.load(inventory.NOTICES_GIVEN.of(shelf.project)).get("unguarded", []) if found else []
    )
    return [entry for entry in found if entry.id not in told]


def lifted(entry: Entry) -> str:
    return (
        f'"{prose.clip(entry.text, 80)}" replaced a guard, and only reminds. '
        f"To guard it again: recall edit {entry.id} --guard"
    )


def _own_state(project: Project, session: str, limit: int) -> Iterator[Item]:
    """The state file, which may have been edited; or a shorter state, if that is too long."""
    _, _, text = files.read(follow.state_path(project, session)).partition("\n\n")
    text = text.strip()
    history = project.history_of(session)
    if not 0 < len(text) <= limit and history.exists():
        from recall_md.history import capture

        cwd = historyfile.header_of(history).cwd
        text = capture.state_of(project, session).render(project.branch(), cwd, limit)
    if text:
        heading = f"This session before compaction (all of it: `recall show {ids.short(session)}`)"
        yield Item(heading, text, session)


def _handoffs(catalog: Catalog) -> list[Entry]:
    """The handoffs for this branch that no session has both been given and worked after."""
    branch = catalog.project.branch()
    waiting = []
    for note in catalog.notes([Kind.HANDOFF], limit=50):
        if note.current and not note.delivered and note.branch in ("", branch, _NO_BRANCH):
            waiting.append(note)
    return waiting[:_HANDOFFS]


def _recent_notes(catalog: Catalog, corrections: Corrections, given: list[Entry]) -> list[Entry]:
    """A note that was corrected gives its place to the correction."""
    found: dict[duplicates.Key, Entry] = {}
    known = set(map(duplicates.key, given))
    limit = _NOTES_READ + min(len(given), _NOTES_READ)
    for note in catalog.notes(CLAIMS, since=time.time() - 2 * _WEEK, limit=limit):
        now = note if note.dismissed else corrections.latest(note)
        shown_elsewhere = now.is_loop or now.leads_in or (now.pinned and not now.unreviewed)
        if now.current and not shown_elsewhere and duplicates.key(now) not in known:
            found.setdefault(duplicates.key(now), now)
    return sorted(found.values(), key=lambda entry: -(entry.time // clock.MINUTE))[:_NOTES]


class _Past(NamedTuple):
    file: SessionFile
    recap: recaps.Recap


def _sessions(project: Project, own: str) -> Iterator[Item]:
    """This branch's last session in full, or else another's; then this branch's week in lines."""
    branch = project.branch()
    latest = _latest_sessions(project, own, branch)
    here = [file for file in latest if file.header.branch == branch][:_SESSIONS_READ]
    last = _last_with_work(project, here) or _last_with_work(project, latest[:_SESSIONS_READ])
    if not last:
        return
    age, ran_on = clock.age(last.file.ended), last.file.header.branch
    when = f"{age}, on {ran_on}" if ran_on else age
    text = prose.indent(f"- {when} ^{ids.short(last.file.id)}\n{last.recap.summary}")
    yield Item("The last session", text, last.file.id)

    week = [file for file in here if file is not last.file and file.ended > time.time() - _WEEK]
    for file, recap in _with_substance(project, week):
        line = f"- {recap.headline} ({clock.age(file.ended)}) ^{ids.short(file.id)}"
        yield Item("Sessions on this branch in the past week", line, file.id)


def _last_with_work(project: Project, latest: list[SessionFile]) -> _Past | None:
    """A quick question does not take the place of the work of the week before it."""
    newest = None
    for past in _with_substance(project, latest):
        newest = newest or past
        if past.file.ended < newest.file.ended - _WEEK:
            break
        if past.recap.is_more_than_a_question:
            return past
    return newest


def _with_substance(project: Project, sessions: list[SessionFile]) -> Iterator[_Past]:
    for file in sessions:
        recap = recaps.of(project, file)
        if recap.has_substance:
            yield _Past(file, recap)


def _latest_sessions(project: Project, own: str, branch: str) -> list[SessionFile]:
    """Other sessions, the latest first: the attended ones, if there are any."""
    if not project.history.is_dir():
        return []
    index = follow.index(project, list(follow.running(project))[:5])

    def others(sessions: list[SessionFile]) -> list[SessionFile]:
        return [file for file in sessions if file.id != own and Path(file.path).exists()]

    latest = others(index.sessions(limit=40))
    attended = [file for file in latest if file.header.attended]
    if not any(file.header.branch == branch for file in attended):
        attended += others(index.last_attended_on(branch, _SESSIONS_READ))
    return attended or others(index.last_attended()) or latest


def _with_warnings(item: Item, labels: Labels) -> Item:
    """A record of the past, with a warning after each line that a correction has overtaken."""
    if item.entry and not item.entry.is_record:
        return item
    warned = []
    for line in item.text.split("\n"):
        if newer := labels.outdating(line):
            line += f' [outdated, corrected by ^{newer.id}: "{prose.clip(newer.text, 100)}"]'
        warned.append(line)
    return item._replace(text="\n".join(warned))


def _fit(items: list[Item], budget: int, pending: int) -> Briefing:
    shown, left_out = sections.fitted(items, budget - _LAST_LINES - len(_TITLE))
    text = _TITLE + sections.render(shown)
    if pending:
        waiting = prose.count(pending, "note awaits", "notes await")
        text += f"\n\n{waiting} review (/recall-promote)."
    if left_out:
        text += f"\n\n{lines.omission(prose.count(len(left_out), 'item'))}"
    return Briefing(text if shown or pending or left_out else "", shown, left_out)
