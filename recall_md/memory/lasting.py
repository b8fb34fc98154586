"""What the person has said about how to work. It holds for them before any review."""

from __future__ import annotations

from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import LASTING_GATES, Entry
from recall_md.store import own_notes


def notes(catalog: Catalog, corrections: Corrections) -> list[Entry]:
    """The most often said first, and then the newest. A correction takes its note's place."""
    authorship = own_notes.Authorship(catalog.project)
    found: dict[duplicates.Key, Entry] = {}
    since_gated = catalog.by_ids(catalog.index.ids_repeated_as(list(LASTING_GATES)))
    candidates = catalog.notes(LASTING_GATES) + since_gated
    for note in sorted(candidates, key=lambda note: -note.sessions_said):
        if not note.is_a_standing_instruction or note.dismissed or not authorship.is_own(note):
            continue
        now = corrections.latest(note)
        is_in_working_memory = now.is_loop or (now.pinned and not now.unreviewed)
        if now.current and not is_in_working_memory:
            found.setdefault(duplicates.key(now), now)
    return list(found.values())
