"""What Total Recall keeps about its entries apart from their text: pins, dates and statuses."""

from __future__ import annotations

import json
from datetime import date

from recall_md.importers import dating
from recall_md.importers.reading import Reading
from recall_md.importers.record import Record
from recall_md.importers.total_recall_blocks import RETIRED_AS
from recall_md.model.entry import Status
from recall_md.store import files
from recall_md.store.files import Json
from recall_md.text import clock
from recall_md.typed import NamedTuple

FILE = ".recall/metadata.json"


class About(NamedTuple):
    created: float  # 0 if it is not known
    reviewed: date | None
    snoozed_until: date | None
    pinned: bool
    retired_as: Status | None


class Metadata(NamedTuple):
    by_id: dict[str, About]

    def applied_to(self, record: Record) -> Record:
        about = self.by_id.get(_key(record.id))
        if not about:
            return record
        if about.retired_as and record.status in (Status.ACTIVE, Status.ARCHIVED):
            record = record._replace(status=about.retired_as)
        if about.created and record.is_curated:  # a note has the time of its log
            record = record._replace(time=about.created)
        return record._replace(
            last_verified=about.reviewed or record.last_verified,
            snoozed_until=about.snoozed_until,
            pinned=about.pinned or record.pinned,
        )


def read(reading: Reading) -> Metadata:
    try:
        found = json.loads(files.read(reading.folder / FILE) or "{}")
    except (ValueError, OSError, RecursionError):
        found = None
    if not isinstance(found, dict):
        reading.skipped[FILE] = "it is not valid JSON, so its pins and dates are missing"
        return Metadata({})
    by_id = {}
    for id, keys in found.items():
        if isinstance(keys, dict):
            by_id[_key(id)] = _about(keys)
    return Metadata(by_id)


def _key(id: str) -> str:
    """An id may be spelled in one way here and in another on its page."""
    return id.lower().lstrip("^").replace("-", "")


def _about(keys: Json) -> About:
    reviewed = clock.parse(keys.get("last_reviewed_at"))
    return About(
        created=clock.parse(keys.get("created_at")),
        reviewed=date.fromtimestamp(reviewed) if reviewed else None,
        snoozed_until=dating.day_in(str(keys.get("snoozed_until"))),
        pinned=keys.get("pinned") is True,
        retired_as=RETIRED_AS.get(str(keys.get("status"))),
    )
