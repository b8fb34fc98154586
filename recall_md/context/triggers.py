"""Memory at the moment of action: the entries that a tool call is about."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from recall_md.context.act import Act
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry

if TYPE_CHECKING:
    from recall_md.context.ledger import Recalled


def matching(catalog: Catalog, act: Act) -> list[Recalled]:
    """Each promoted entry that `act` sets off.

    A guard on a path is against changing the file, so reading it only brings the reminder.
    """
    root = catalog.project.root
    as_written = catalog.index.with_triggers().values()
    if not any(_does(act, entry, root) or _reads(act, entry, root) for entry in as_written):
        return []  # as for most calls, which then need neither standing nor the ledger
    from recall_md.context.ledger import Reason, Recalled

    found = []
    for entry in catalog.with_triggers():
        if not entry.current or entry.unreviewed:
            continue
        does_it = _does(act, entry, root)
        if does_it and entry.guard:
            found.append(Recalled(entry, Reason.GUARDS_CALL, act.call.tool))
        elif does_it or _reads(act, entry, root):
            found.append(Recalled(entry, Reason.ABOUT_CALL, act.call.tool))
    return found


def _does(act: Act, entry: Entry, root: Path) -> bool:
    if any(act.would_run(trigger) for trigger in entry.commands):
        return True
    return any(act.would_change(root, pattern) for pattern in entry.paths)


def _reads(act: Act, entry: Entry, root: Path) -> bool:
    return any(act.would_read(root, pattern) for pattern in entry.paths)
