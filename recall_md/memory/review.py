"""The review queue: which notes are most worth a person's minute."""

from __future__ import annotations

import re
import time
from collections import Counter
from typing import NamedTuple

from recall_md.memory import gate
from recall_md.memory.catalog import Catalog
from recall_md.memory.duplicates import disagree, says_the_same
from recall_md.model.entry import Entry
from recall_md.store import journal, usage
from recall_md.store.files import Json
from recall_md.text import clock, prose

BATCH = 7
_WORTH = {
    "correction": 5,
    "explicit": 4,
    "behavior": 4,
    "decision": 3.5,
    "fact": 2.5,
    "commitment": 2,
    "note": -2,
}
_REGISTERS = {"behavior": "preferences", "decision": "decisions", "commitment": "open-loops"}
_HINTS = {
    "people": r"\bis (?:our|my|the) (?:\w+ )?(?:lead|manager|owner|boss|contact)\b|reports to",
    "preferences": r"^(?:always|never|prefer|do not|don't|use|i (?:prefer|like|want))\b",
    "tech-stack": r"\b(?:built (?:with|on)|written in|runs on|we use|version \d)",
}


class Candidate(NamedTuple):
    note: Entry
    score: float
    register: str
    duplicates: list[Entry]
    conflicts: list[Entry]
    reasons: list[str]

    def as_json(self) -> Json:
        found = self.note.as_json() | {"gate": self.note.kind, "score": round(self.score, 2)}
        found |= {"register": self.register, "reasons": self.reasons}
        found |= {"repeats": len(self.note.fields.get("repeated_on", []))}
        found["duplicates"] = [note.id for note in self.duplicates]
        return found | {"conflicts": [entry.as_json() for entry in self.conflicts]}


def queue(catalog: Catalog, limit: int = BATCH) -> tuple[list[Candidate], int]:
    """The best `limit` candidates (0 for all), and how many notes wait."""
    notes = catalog.pending()
    uses = Counter(
        id
        for event in usage.events(catalog.project)
        if event["event"] in ("prompt", "show")
        for id in event["ids"]
    )
    ranked = sorted(
        ((*_worth(note, uses[note.id]), note) for note in notes), key=lambda row: -row[0]
    )
    candidates: list[Candidate] = []
    merged: set[str] = set()
    for score, reasons, note in ranked:
        if limit and len(candidates) >= 2 * limit:
            break
        if note.id not in merged:
            twins = [
                n
                for n in notes
                if n.id != note.id and n.id not in merged and says_the_same(note, n)
            ]
            merged |= {note.id, *(twin.id for twin in twins)}
            if twins:
                reasons.append(f"noted {len(twins) + 1} times")
            candidates.append(Candidate(note, score + min(len(twins), 3), "", twins, [], reasons))
    candidates.sort(key=lambda candidate: -candidate.score)
    return [_advised(catalog, candidate) for candidate in candidates[: limit or None]], len(notes)


def settle_duplicates(catalog: Catalog, notes: list[Entry], until: str = "") -> None:
    """Dismiss the waiting notes that review shows as one with these, or they would come next."""
    settled = {note.id for note in notes}
    for other in catalog.pending():
        twin = next((n for n in notes if n.form == "note" and says_the_same(n, other)), None)
        if twin and other.id not in settled:
            reason = f"the same as {twin.id}"
            journal.mark(catalog.project, "dismissed", other.id, until=until, reason=reason)


def suggest_register(catalog: Catalog, note: Entry) -> str:
    """By its gate, else by where its like already is, else by its wording."""
    if note.is_loop:
        return "open-loops"
    if register := note.register or _REGISTERS.get(note.kind):
        return register
    for other in gate.related(catalog, note.text):
        if other.register and not other.is_loop and other.register != "decisions":
            return other.register
    return next(
        (name for name, hint in _HINTS.items() if re.search(hint, note.text, re.I)), "facts"
    )


def _worth(note: Entry, uses: int) -> tuple[float, list[str]]:
    repeats = len(note.fields.get("repeated_on", []))
    parts = {
        "in the user's words": 2.0 * (note.fields.get("source", "user") == "user"),
        f"said on {repeats + 1} days": 1.5 * min(repeats, 3),
        f"recalled {prose.count(uses, 'time')}": 0.7 * min(uses, 3),
    }
    score = (
        _WORTH.get(note.kind, 0) + sum(parts.values()) - (note.fields.get("confidence") == "low")
    )
    return score - min((time.time() - note.time) / (60 * clock.DAY), 1), [
        r for r, value in parts.items() if value
    ]


def _advised(catalog: Catalog, candidate: Candidate) -> Candidate:
    note = candidate.note
    conflicts = catalog.by_ids(note.fields.get("replaces", []))
    conflicts += [
        e for e in gate.related(catalog, note.text, 6) if e not in conflicts and disagree(note, e)
    ]
    return candidate._replace(register=suggest_register(catalog, note), conflicts=conflicts)
