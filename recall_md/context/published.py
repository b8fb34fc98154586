"""What a context has from the published copies, which its host loads without us."""

from __future__ import annotations

from contextlib import suppress

from recall_md.context import ledger
from recall_md.context.ledger import FromTheHost
from recall_md.errors import RecallError
from recall_md.memory import published
from recall_md.memory.catalog import Catalog
from recall_md.model.published import Copy, Target, is_within
from recall_md.store.project import Project
from recall_md.store.published import PLACES

_OUT_OF_DATE = "old"  # a version that no entry has


def copies(project: Project, targets: tuple[Target, ...]) -> list[Copy]:
    """Whatever lies there, even if publishing is off. But only beside the shared entries."""
    found = []
    for target in targets if project.has_its_shared_half else ():
        with suppress(OSError, RecallError):
            found += PLACES[target].read(project.root)
    return [copy for copy in found if copy.id]


def compared(catalog: Catalog, there: list[Copy], loaded: list[Copy]) -> FromTheHost:
    """The host may load any that are `there`, so each that is out of date has to be put right."""
    found = FromTheHost({}, {}, {})
    entries = {entry.id: entry for entry in catalog.by_ids(copy.id for copy in there)}
    for copy in there if not catalog.index.behind else ():
        entry = entries.get(copy.id)
        if not entry or not entry.current or not is_within(published.bullet(entry), copy.text):
            found.out_of_date[copy.id] = _OUT_OF_DATE
        elif copy in loaded and not copy.paths:
            found.loaded[copy.id] = ledger.version(entry)
        elif copy in loaded and copy.paths == published.paths(entry):
            found.with_their_files[copy.id] = ledger.version(entry)
    return found
