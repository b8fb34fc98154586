"""Memory and history as a whole, a session at a time so that its size is no limit."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.api import find, lookup
from recall_md.model.entry import Entry
from recall_md.model.message import Message
from recall_md.retrieval.coverage import Coverage
from recall_md.store import historyfile
from recall_md.text import clock, prose
from recall_md.typed import NamedTuple


class Export(NamedTuple):
    entries: list[Entry]
    sessions: Iterator[lookup.ShownSession]  # the oldest first, each read when it is asked for

    def markdown(self) -> Iterator[str]:
        groups: dict[str, list[Entry]] = {}
        for entry in self.entries:
            groups.setdefault(_title(entry), []).append(entry)
        for title in sorted(groups):
            yield f"# {title}\n\n"
            yield from map(_bullet, groups[title])
            yield "\n"
        for session, messages in self.sessions:
            yield f"# Session {session.id} ({session.project}, {clock.minute(session.started)})\n"
            for said in messages:
                yield historyfile.render(
                    Message(said.id, said.kind, said.time, said.text, said.detail, said.undone)
                )
            yield "\n"


def of(coverage: Coverage) -> Export:
    entries = {}
    for shelf in coverage.shelves if coverage.has_memory else ():
        for entry in shelf.catalog.all():
            if coverage.period.holds(entry.time):
                entries[entry.path, entry.line] = entry  # each project has the user's too
    return Export(list(entries.values()), map(lookup.session, reversed(find.latest(coverage))))


def _title(entry: Entry) -> str:
    return "Daily log" if entry.is_note else entry.register or "Working memory"


def _bullet(entry: Entry) -> str:
    text = prose.indent(entry.in_context(entry.full))
    return f"- {text} ({entry.status}, {clock.day(entry.time)}) ^{entry.id}\n"
