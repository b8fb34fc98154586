"""Whether an act on an entry would put text where git sees it, for a door to say beforehand."""

from __future__ import annotations

from pathlib import Path

from recall_md.memory import correct, registers
from recall_md.memory.catalog import Catalog
from recall_md.memory.registers import Destination, Placing, Related
from recall_md.model.entry import Audience, Entry
from recall_md.typed import NamedTuple


class Exposure(NamedTuple):
    edit: bool  # which is to say that git sees it now
    correction: bool
    promotion: bool  # into the register that review suggests
    promotion_elsewhere: bool  # into any other, apart from the private ones


def of(catalog: Catalog, entry: Entry, related: Related) -> Exposure:
    project = catalog.project
    if not project.folder:
        return Exposure(False, False, False, False)
    if not entry.is_note:
        return Exposure(entry.shared, entry.shared, entry.shared, entry.shared)

    log = Path(entry.path)
    is_in_git = project.has_logs_in_git() and (
        project.log_choice().shows(log) or project.git_follows(log)
    )
    corrected = correct.destination(catalog, Entry("", ""), [entry], related)
    if entry.is_proposal:
        named = [old for old in catalog.by_ids(entry.replaces) if old.active]
        usual = suggested = correct.destination(catalog, entry, named, related)
    else:
        usual = Destination.of(entry, project)
        placing = Placing(registers.suggest(entry, related) if entry.unreviewed else "")
        suggested = placing.instead_of(usual, project)
    return Exposure(is_in_git, *map(_is_shared, (corrected, suggested, usual)))


def _is_shared(where: Destination) -> bool:
    return where.audience is Audience.SHARED
