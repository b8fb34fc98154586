"""Where the retriever looks."""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.errors import RecallError
from recall_md.model.entry import Tier
from recall_md.model.hit import Hit
from recall_md.retrieval.shelf import Shelf
from recall_md.text.dates import Period
from recall_md.typed import NamedTuple

EVERY_TIER = frozenset(Tier)
MEMORY = EVERY_TIER - {Tier.HISTORY, Tier.INSTRUCTIONS}


class Coverage(NamedTuple):
    shelves: list[Shelf]  # the first is that of the project in which we are asked
    tiers: frozenset[Tier] = EVERY_TIER
    period: Period = Period()
    session: str = ""
    records: bool = True  # whether digests, checkpoints and handoffs count

    @classmethod
    def claims_in(cls, shelf: Shelf) -> Coverage:
        return cls([shelf], MEMORY, records=False)

    @property
    def has_memory(self) -> bool:
        return not self.session and bool(self.tiers & MEMORY)

    @property
    def has_history(self) -> bool:
        return Tier.HISTORY in self.tiers

    @property
    def has_instructions(self) -> bool:
        """They have no date but their file's, so a period leaves them out unless they are named."""
        is_named = self.tiers != EVERY_TIER and Tier.INSTRUCTIONS in self.tiers
        is_included = self.tiers == EVERY_TIER and self.period == Period()
        return not self.session and (is_named or is_included)

    def admits(self, hit: Hit) -> bool:
        entry = hit.entry
        if not self.period.holds(hit.time) or (entry and entry.is_record and not self.records):
            return False
        in_working_memory = entry is not None and entry.pinned and entry.active
        return hit.tier in self.tiers or (in_working_memory and Tier.WORKING in self.tiers)


class Found(NamedTuple):
    """A hit, and the project whose corrections bear on it."""

    hit: Hit
    shelf: Shelf


def tiers_named(names: Iterable[str]) -> frozenset[Tier]:
    """The tiers in a list such as `["daily", "register,archive"]`; all of them if it is empty."""
    found = set()
    for given in names:
        for name in given.lower().split(","):
            if name.strip() not in EVERY_TIER:
                raise RecallError(
                    f"There is no tier {name.strip()!r}. Choose from: {', '.join(Tier)}."
                )
            found.add(Tier(name.strip()))
    return frozenset(found) or EVERY_TIER
