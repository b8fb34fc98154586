"""All that a session is told when it starts, and what has changed when it is resumed."""

from __future__ import annotations

from functools import cached_property

from recall_md.context import briefing, lines, pages
from recall_md.memory import working
from recall_md.search.catalog import Catalog
from recall_md.search.corrections import Corrections
from recall_md.store import files, prose
from recall_md.store.entry import Entry
from recall_md.store.files import Json
from recall_md.store.home import asset, claude_home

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
        self.loops = working.loops([e for e in self.entries if not e.pinned or "due" in e.fields])[
            : briefing.LOOPS
        ]
        briefed = [e for e in self.loops if not e.pinned and len(e.full) <= briefing.LOOP_LENGTH]
        self.rest = [entry for entry in self.entries if entry not in briefed]

    @cached_property
    def protocol(self) -> str:
        """The rules, unless the host loads them itself. A plugin's `rules/` it does not."""
        installed = (
            folder / "rules" / "recall.md"
            for folder in (self.project.root / ".claude", claude_home())
        )
        if self.host == "claude" and any(path.is_file() for path in installed):
            return ""
        return protocol()

    @cached_property
    def briefing(self) -> briefing.Briefing:
        return briefing.compose(
            self.catalog, self.loops, self.session, compacted=self.compacted, attended=self.attended
        )

    @cached_property
    def pages(self) -> pages.Pages:
        return pages.paginate(self.rest, self.project)

    def first_part(self) -> str:
        """The briefing and the protocol. After compaction, the session's own state comes first."""
        parts = [self.briefing.text, self.protocol]
        return _join(*(parts if self.compacted else reversed(parts)))

    def in_one_part(self) -> str:
        """The briefing, and what else fits in a single hook's output."""
        room = lines.MAX_UNITS - prose.units(self.briefing.text) - 4
        whole = pages.paginate(self.rest, self.project, pages=1, units=room - len(_NO_ROOM))
        fits = prose.units(self.protocol + "".join(whole.texts)) <= room
        self.pages, rules = whole, self.protocol if fits else _NO_ROOM * bool(self.protocol)
        if self.compacted:
            return _join(self.briefing.text, *whole.texts, rules)
        return _join(rules, *whole.texts, self.briefing.text)

    def shown(self) -> list[Entry]:
        return self.pages.shown + [item.entry for item in self.briefing.shown if item.entry]

    def as_json(self) -> Json:
        parts = [part for part in [self.first_part(), *self.pages.texts] if part]
        left_out = [
            {"id": e.id, "text": prose.clip(e.text, 80), "part": "working"}
            for e in self.pages.left_out
        ]
        left_out += [
            {"id": i.id, "text": prose.clip(i.text[2:], 80), "part": "briefing"}
            for i in self.briefing.left_out
        ]
        return {
            "text": _join(*parts),
            "parts": parts,
            "characters": sum(map(len, parts)),
            "working_words": sum(map(working.words, self.entries)),
            "working_budget": self.project.settings.working_words,
            "briefing_characters": len(self.briefing.text),
            "briefing_budget": self.project.settings.briefing_chars,
            "left_out": left_out,
        }

    def changes(self, known: dict[str, str]) -> tuple[str, dict[str, str]]:
        """What a context that was told `known` needs now, and what it will then know."""
        now = {entry.id: entry for entry in self.catalog.by_ids(list(known))}
        corrections, told = Corrections(self.catalog), dict(known)
        found: list[tuple[str, Entry | None, str]] = []
        for id, version in known.items():
            entry = now.get(id)
            if entry and entry.current:
                if lines.version(entry) != version:
                    found.append(
                        (
                            id,
                            entry,
                            lines.line(entry, self.project, sourced=True)
                            + " (edited: this replaces the earlier text)",
                        )
                    )
                continue
            latest = corrections.latest(entry) if entry else None
            fate = (
                "was removed"
                if not entry
                else f"is {entry.status}"
                if not entry.active
                else "no longer applies"
            )
            found.append((id, None, f"- Disregard ^{id}: it {fate}."))
            if latest and latest.current and latest.id not in known:
                found.append(
                    (
                        latest.id,
                        latest,
                        lines.line(latest, self.project, sourced=True) + f" (replaces ^{id})",
                    )
                )
        named = {id for id, _, _ in found} | known.keys()
        fresh = self.pages.shown + [loop for loop in self.loops if loop not in self.pages.shown]
        found += [
            (e.id, e, lines.line(e, self.project, sourced=True)) for e in fresh if e.id not in named
        ]
        text, dropped = "# Memory has changed since this session last ran (recall-md)", 0
        for id, entry, line in found:
            if prose.units(text + line) > lines.MAX_UNITS - 100:
                dropped += 1
            else:
                text += f"\n{line}"
                told.pop(id, None)
                told |= {id: lines.version(entry)} if entry else {}
        return (
            text + f"\n({dropped} more: run `recall context`.)" * bool(dropped) if found else ""
        ), told


def protocol() -> str:
    return files.read(asset("rules/recall.md")).strip()


def for_subagent(catalog: Catalog, count: int = pages.PAGES) -> pages.Pages:
    return pages.paginate(
        [e for e in working.entries(catalog) if e.pinned], catalog.project, pages=count
    )


def _join(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
