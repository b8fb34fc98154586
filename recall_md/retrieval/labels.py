"""How far to trust what was found. Every hit, message and session gets its labels here."""

from __future__ import annotations

from functools import cached_property

from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Status
from recall_md.model.hit import Hit
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.memory.corrections import Corrections
    from recall_md.model.session import Said, Session


class Labels:
    """The labels of one project."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    @cached_property
    def corrections(self) -> Corrections:
        from recall_md.memory.corrections import Corrections

        return Corrections(self.catalog)

    def hit(self, hit: Hit) -> Hit:
        entry = hit.entry
        if hit.instruction:  # it is in force now, whenever it was written
            return self._unless_outdated(hit, 0)
        if not entry:
            return hit if hit.status is Status.UNDONE else self._in_exchange(hit)
        hit = hit._replace(
            status=entry.status,
            unreviewed=entry.unreviewed,
            stale=entry.stale,
            expired=entry.expired,
        )
        if entry.status is Status.SUPERSEDED and entry.superseded_by:
            latest = self.corrections.latest(entry)
            is_here = latest.id != entry.id  # it may be on another branch, or be private
            return hit._replace(corrected_by=latest.id if is_here else entry.superseded_by[-1])
        # A digest may be written after a correction and still tell of the time before it.
        return self._unless_outdated(hit, 0) if entry.is_record else hit

    def said(self, said: Said) -> Said:
        newer = self.outdating(said.text, said.time)
        return said._replace(corrected_by=newer.id) if newer else said

    def session(self, session: Session) -> Session:
        """`session`, with the corrections that have overtaken anything in its description."""
        ids = set()
        for text in [session.summary, *session.user_messages] if self.corrections else ():
            if newer := self.outdating(text):
                ids.add(newer.id)
        return session._replace(corrected_by=tuple(sorted(ids)))

    def outdating(self, text: str, said_at: float = 0) -> Entry | None:
        """The current claim that has overtaken some words from the past."""
        return self.corrections.overtaking(text, said_at)

    def _in_exchange(self, hit: Hit) -> Hit:
        """Nothing that has been corrected is shown beside a hit without a warning."""
        hit = self._unless_outdated(hit, hit.time)
        if hit.corrected_by:
            return hit
        asks = hit.prompt.rstrip().endswith("?")  # so it claims nothing
        if not asks and self.outdating(hit.prompt, hit.time):
            hit = hit._replace(opening=None, twin="")
        if hit.answer and self.outdating(hit.answer.text, hit.time):
            return hit._replace(answer=None, twin="")
        return hit

    def _unless_outdated(self, hit: Hit, said_at: float) -> Hit:
        newer = self.outdating(hit.text, said_at)
        return hit._replace(status=Status.OUTDATED, corrected_by=newer.id) if newer else hit
