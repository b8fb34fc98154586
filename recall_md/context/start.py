"""All that a session is told when it starts."""

from __future__ import annotations

from functools import cached_property

from recall_md.context import ledger, lines, pages
from recall_md.context.ledger import FromTheHost, Told
from recall_md.memory import working
from recall_md.model.entry import Entry
from recall_md.retrieval.shelf import Shelf
from recall_md.store import files
from recall_md.store.home import asset
from recall_md.text import prose
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.context.briefing import Briefing
    from recall_md.context.changes import Update

_NO_ROOM = "(The memory protocol did not fit. `recall --help` lists the commands.)"
_GAP = "\n\n"
_NOTHING = FromTheHost({}, {}, {})
_ROOM_TO_OVERRULE = 1500


class Opening:
    """The start of one context. Parts are made on demand, as each has its own hook."""

    def __init__(
        self,
        shelf: Shelf,
        session: str = "",
        *,
        compacted: bool = False,
        attended: bool = True,
        from_the_host: FromTheHost = _NOTHING,
    ) -> None:
        self.from_the_host = from_the_host
        self.shelf = shelf
        self.session = session
        self.compacted = compacted
        self.attended = attended
        self.budget = shelf.project.settings.working_words
        self.entries = working.entries(shelf.catalog)

        # The most pressing loops are briefed. Pinned or long ones are given with the rest.
        short = [entry for entry in self.entries if len(entry.whole) <= working.LOOP_LENGTH]
        self._loops = working.loops([entry for entry in short if not entry.pinned])[: working.LOOPS]
        self._not_briefed = [entry for entry in self.entries if entry not in self._loops]
        self._paged = [entry for entry in self._not_briefed if entry.id not in from_the_host.loaded]

    @cached_property
    def briefing(self) -> Briefing:
        from recall_md.context import briefing

        return briefing.compose(
            self.shelf,
            self._loops,
            self._not_briefed,
            self.session,
            compacted=self.compacted,
            attended=self.attended,
        )

    @cached_property
    def pages(self) -> pages.Pages:
        return pages.paginate(self._paged, self.budget)

    @cached_property
    def overruling(self) -> Update:
        """What has no room here comes with the first prompt."""
        from recall_md.context import changes

        given = self.from_the_host
        told = ledger.versions(self.shown()) | given.loaded
        if not given.out_of_date:
            return changes.Update("", told)
        return changes.of_the_published(self.shelf, told, given.out_of_date, _ROOM_TO_OVERRULE)

    def first_part(self, protocol: str) -> str:
        rest = [self.briefing.text, self.overruling.text]
        if prose.units(_GAP.join([protocol, *rest])) > lines.MAX_UNITS and self.overruling.text:
            protocol = _NO_ROOM
        return self._in_order(protocol, *rest)

    def in_one_part(self, protocol: str) -> str:
        """The briefing, and what else fits in a single hook's output."""
        room = lines.MAX_UNITS - prose.units(self.briefing.text) - 2 * len(_GAP)
        if self.from_the_host.out_of_date:
            room -= _ROOM_TO_OVERRULE + len(_GAP)
        self.pages = pages.paginate(self._paged, self.budget, pages=1, units=room - len(_NO_ROOM))
        memory = "".join(self.pages.texts)
        if prose.units(protocol + memory) > room:
            protocol = _NO_ROOM
        return self._in_order(protocol, memory, self.briefing.text, self.overruling.text)

    def update(self, told: Told, room: int = lines.MAX_UNITS) -> Update:
        """In place of all that, for a context that was already told some of it."""
        from recall_md.context import changes, lasting

        budget = self.shelf.project.settings.briefing_chars
        standing = lasting.leading(lasting.items(self.shelf), budget // 2)
        wanted = self.pages.shown + self._loops + [item.entry for item in standing if item.entry]
        # What it holds in older words is still to be put right, and once is enough.
        given = self.from_the_host
        return changes.since(self.shelf, given.loaded | given.out_of_date | told, wanted, room)

    def shown(self) -> list[Entry]:
        return self.pages.shown + self.briefed()

    def briefed(self) -> list[Entry]:
        return [item.entry for item in self.briefing.shown if item.entry]

    def _in_order(self, *parts: str) -> str:
        """The briefing comes last; but after compaction it has the session's state, so first."""
        ordered = reversed(parts) if self.compacted else parts
        return _GAP.join(part for part in ordered if part)


def protocol() -> str:
    """The rules by which the model uses memory."""
    return files.read(asset("rules/recall.md")).strip()


def for_subagent(shelf: Shelf, count: int, given: FromTheHost = _NOTHING) -> pages.Pages:
    """At most `count` pages: what is pinned, and then the person's standing instructions."""
    from recall_md.context import changes, lasting

    settings = shelf.project.settings
    pinned = [entry for entry in working.entries(shelf.catalog) if entry.pinned]
    pinned = [entry for entry in pinned if entry.id not in given.loaded]
    size = lines.MAX_UNITS - (_ROOM_TO_OVERRULE + len(_GAP) if given.out_of_date else 0)
    found = pages.paginate(pinned, settings.working_words, pages=count, units=size)
    texts = list(found.texts)
    last_page = texts.pop() if len(texts) == count else ""
    room = min(size - prose.units(last_page + _GAP), settings.briefing_chars)
    instructions, notes = lasting.for_subagent(shelf, room)
    told = ledger.versions(found.shown) | given.loaded
    overruling = changes.of_the_published(shelf, told, given.out_of_date, _ROOM_TO_OVERRULE).text
    texts.append(_GAP.join(filter(None, [last_page, instructions, overruling])))
    return found._replace(texts=list(filter(None, texts)), shown=found.shown + notes)
