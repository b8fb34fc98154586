"""All that a session is told when it starts."""

from __future__ import annotations

from functools import cached_property

from recall_md.context import briefing, changes, lines, pages
from recall_md.memory import working
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.store import files
from recall_md.store.files import Json
from recall_md.store.home import asset, claude_home
from recall_md.text import prose

_NO_ROOM = "(The memory protocol did not fit. `recall --help` lists the commands.)"


class Opening:
    """The start of one context. Parts are made on demand, as each has its own hook."""

    def __init__(
        self,
        catalog: Catalog,
        session: str = "",
        *,
        compacted: bool = False,
        attended: bool = True,
        host: str = "claude",
    ) -> None:
        self.catalog, self.project = catalog, catalog.project
        self.session, self.compacted, self.attended, self.host = session, compacted, attended, host
        self.entries = working.entries(catalog)
        # The most pressing loops are briefed. Any that is cut short there is also given whole.
        loops = working.loops([e for e in self.entries if not e.pinned or "due" in e.fields])
        self.loops = loops[: briefing.LOOPS]
        briefed = [e for e in self.loops if not e.pinned and len(e.full) <= briefing.LOOP_LENGTH]
        self.rest = [entry for entry in self.entries if entry not in briefed]

    @cached_property
    def protocol(self) -> str:
        """The rules, unless the host loads them itself. A plugin's `rules/` it does not."""
        folders = (self.project.root / ".claude", claude_home())
        installed = any((folder / "rules/recall.md").is_file() for folder in folders)
        return "" if installed and self.host == "claude" else protocol()

    @cached_property
    def briefing(self) -> briefing.Briefing:
        return briefing.compose(
            self.catalog, self.loops, self.session, compacted=self.compacted, attended=self.attended
        )

    @cached_property
    def pages(self) -> pages.Pages:
        return pages.paginate(self.rest, self.project)

    def first_part(self) -> str:
        """The protocol and the briefing."""
        return self._in_order(self.protocol, self.briefing.text)

    def in_one_part(self) -> str:
        """The briefing, and what else fits in a single hook's output."""
        room = lines.MAX_UNITS - prose.units(self.briefing.text) - 4
        self.pages = pages.paginate(self.rest, self.project, pages=1, units=room - len(_NO_ROOM))
        rules, memory = self.protocol, "".join(self.pages.texts)
        if prose.units(rules + memory) > room:
            rules = _NO_ROOM
        return self._in_order(rules, memory, self.briefing.text)

    def changes(self, told: changes.Told) -> tuple[str, changes.Told]:
        """In place of all that, for a context that was already told some of it."""
        return changes.since(self.catalog, told, self.pages.shown + self.loops)

    def shown(self) -> list[Entry]:
        return self.pages.shown + [item.entry for item in self.briefing.shown if item.entry]

    def as_json(self) -> Json:
        parts = [part for part in [self.first_part(), *self.pages.texts] if part]
        left_out = [(entry.id, entry.text, "working") for entry in self.pages.left_out]
        left_out += [(item.id, item.text[2:], "briefing") for item in self.briefing.left_out]
        return {
            "text": "\n\n".join(parts),
            "parts": parts,
            "characters": sum(map(len, parts)),
            "working_words": sum(map(working.words, self.entries)),
            "working_budget": self.project.settings.working_words,
            "briefing_characters": len(self.briefing.text),
            "briefing_budget": self.project.settings.briefing_chars,
            "left_out": [{"id": id, "text": prose.clip(t, 80), "part": p} for id, t, p in left_out],
        }

    def _in_order(self, *parts: str) -> str:
        """The briefing comes last; but after compaction it has the session's state, so first."""
        return "\n\n".join(filter(None, reversed(parts) if self.compacted else parts))


def protocol() -> str:
    return files.read(asset("rules/recall.md")).strip()


def for_subagent(catalog: Catalog, count: int = pages.PAGES) -> pages.Pages:
    pinned = [entry for entry in working.entries(catalog) if entry.pinned]
    return pages.paginate(pinned, catalog.project, pages=count)
