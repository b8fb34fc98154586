"""What a search answers with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from recall_md.index.history import Piece
from recall_md.model.entry import Entry
from recall_md.store import historyfile
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, prose, words
from recall_md.text.dates import Period

TIERS = ("working", "register", "daily", "archive", "history")
SNIPPET = 220


class Scope(NamedTuple):
    """Where a search looks."""

    projects: list[Project]
    tiers: tuple[str, ...] = TIERS
    period: Period = Period()
    session: str = ""

    @property
    def has_memory(self) -> bool:
        return not self.session and self.tiers != ("history",)

    def admits(self, hit: Hit) -> bool:
        pinned = "working" in self.tiers and hit.entry and hit.entry.pinned and hit.entry.active
        return bool(hit.tier in self.tiers or pinned) and self.period.holds(hit.time)


class Hit(NamedTuple):
    id: str
    tier: str
    text: str
    path: str
    line: int
    time: float
    project: Project
    score: float = 1.0
    status: str = "active"
    kind: str = ""
    session: str = ""
    corrected_by: str = ""
    snippet: str = ""
    copies: int = 1
    entry: Entry | None = None

    @classmethod
    def of_entry(cls, entry: Entry, project: Project, score: float = 1.0) -> Hit:
        successors = entry.fields.get("superseded_by") if entry.status == "superseded" else None
        place = (entry.id, entry.tier, entry.full, entry.path, entry.line, entry.time)
        corrected_by = successors[-1] if successors else ""
        return cls(*place, project, score, entry.status, entry.kind, "", corrected_by, entry=entry)

    @classmethod
    def of_piece(
        cls, piece: Piece, text: str, path: str, line: int, session: str, project: Project
    ) -> Hit:
        place = (piece.id, "history", text.strip("\n"), path, line, piece.time)
        return cls(*place, project, kind=piece.kind, session=session)

    @property
    def role(self) -> str:
        return historyfile.ROLES.get(self.kind, "tool")

    @property
    def stale(self) -> bool:
        return bool(self.entry and self.entry.stale(self.project.settings.stale_days))

    def order(self) -> tuple[float, float, str]:
        """The best first; of equals, the newest."""
        return -round(self.score, 6), -self.time, self.id

    def as_json(self) -> Json:
        found: Json = {key: getattr(self, key) for key in ("id", "tier", "text", "path", "line")}
        found |= {
            "time": clock.iso(self.time),
            "status": self.status,
            "score": round(self.score, 4),
        }
        found |= {"snippet": self.snippet, "kind": self.kind, "copies": self.copies}
        found["project"] = self.project.name
        if self.session:
            found |= {"session": self.session, "role": self.role}
        if entry := self.entry:
            found |= {"scope": entry.scope, "register": entry.register, "pinned": entry.pinned}
            found |= {"unreviewed": entry.unreviewed and not entry.fields.get("promoted")}
            found |= {"stale": self.stale, "expired": entry.expired}
        if self.corrected_by:
            found["corrected_by"] = self.corrected_by
        return found


def snippet(text: str, wanted: Iterable[str]) -> str:
    """The stretch of `text` that holds the most of the `wanted` words."""
    line = " ".join(text.split())
    if len(line) <= SNIPPET:
        return line
    lowered, places = words.unaccented(line), []
    for word in {words.root(words.unaccented(word)) for word in wanted if word}:
        place = -1
        for _ in range(20):
            if (place := lowered.find(word, place + 1)) < 0:
                break
            places.append((place, word))

    def gathered(start: int) -> int:
        return sum(
            map(len, {word for place, word in places if start <= place < start + SNIPPET - 70})
        )

    best = max(sorted(place for place, _ in places), key=gathered, default=0)
    start = 0 if best < 50 else line.find(" ", best - 40, best) + 1 or best - 40
    return "…" * (start > 0) + prose.clip(line[start:], SNIPPET)
