"""One file of a memory folder, with and without a text. Purge and sync both erase with this."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Form, Scope
from recall_md.model.log import LogEvent
from recall_md.store import entryfile, header, inventory, layout, listfile
from recall_md.store.erasing import frontmatter, lists, names, passage
from recall_md.store.erasing.passage import Passage
from recall_md.store.project import Memory
from recall_md.text import clock
from recall_md.text.phrase import Phrase
from recall_md.text.prose import ERASED

_OURS_IN_A_BODY = r"(?<=\n\n)Why: |^\s*[-*+] \[[ xX]\] "
_OURS_IN_A_STATE = r"(?m)^#.*|^- (?:branch )?| \(edited\)$"


class MemoryFile:
    def __init__(self, name: PurePosixPath, text: str, scope: Scope) -> None:
        """`name` is its path below the memory folder."""
        self.name = name
        self.text = text
        self.scope = scope

    def holds(self, phrase: Phrase) -> bool:
        """Whether the person's text in it has `phrase`. Its name does not count."""
        return bool(passage.changes(self.text, self.passages, phrase))

    def without(self, phrase: Phrase) -> MemoryFile:
        """The same entries, with the same ids, under a name that may be another file's."""
        changed = passage.changes(self.text, self.passages, phrase)
        if self.form is Form.FILE:
            return self._entry_without(phrase, changed)
        name = names.erase_in_folder(self.name.parent, phrase) / self._page_name(phrase)
        page = self
        if at_stake := self._ids_at_stake(changed, is_renamed=name.stem != self.name.stem):
            text = lists.with_ids(self.text, self._with_derived_ids(), at_stake)
            page = MemoryFile(self.name, text, self.scope)
            changed = passage.changes(page.text, page.passages, phrase)
        return MemoryFile(name, passage.rewritten(page.text, changed), self.scope)

    def is_as(self, other: MemoryFile) -> bool:
        return (self.name, self.text) == (other.name, other.text)

    @cached_property
    def form(self) -> Form | None:
        """None for the state of a session, which holds no entries."""
        if self.name.is_relative_to(inventory.WORKING_STATE.name):
            return None
        any_root = Path("memory")
        form = layout.place(any_root, str(any_root / self.name)).form
        # A file with an id of its own is one entry, even if it lies among the pages.
        if form is Form.ITEM and "id" in entryfile.read_header(self.text.split("\n")).values:
            return Form.FILE
        return form

    @cached_property
    def passages(self) -> list[Passage]:
        """All of it that is the person's."""
        if self.form is None:
            return [Passage(0, len(self.text), self.text, ours=_OURS_IN_A_STATE)]
        head, start = frontmatter.passages(self.text)
        if self.form is not Form.FILE:
            return head + lists.passages(self.text, start, self._found, log=self.form is Form.NOTE)
        body = Passage(start, len(self.text), self.text[start:], ours=_OURS_IN_A_BODY)
        owner = self._found[0].id if self._found else ""
        return [each._replace(owner=owner) for each in [*head, body]]

    @property
    def own_ids(self) -> list[str]:
        """The ids that are written in it."""
        return [each.id for each in self._as_written if each.id]

    @cached_property
    def _as_written(self) -> list[Entry | LogEvent]:
        if self.form is None:
            return []
        if self.form is Form.FILE:
            return entryfile.parse(self.text).in_order()
        return listfile.parse(self.text, log=self.form is Form.NOTE).in_order()

    @cached_property
    def _found(self) -> list[Entry | LogEvent]:
        """The same, with every id filled in."""
        if not self._as_written:
            return []
        root = Path("memory")
        memory = Memory(self.scope, root, root)
        return layout.parse(memory, str(root / self.name), self.text, time.time()).in_order()

    def _with_derived_ids(self) -> list[Entry]:
        written = set(self.own_ids)
        return [each for each in self._found if isinstance(each, Entry) and each.id not in written]

    def _ids_at_stake(self, changed: dict[Passage, str], *, is_renamed: bool) -> set[str]:
        """Those that were derived from a text or a name which is changing."""
        if not changed and not is_renamed:
            return set()
        owners = {each.owner for each in changed}
        at_stake = set()
        for entry in self._with_derived_ids():
            if entry.leads_in:  # with an id it would be an entry of its own
                continue
            # An id also depends on how many entries above say the same.
            if is_renamed or entry.id in owners or ERASED in entry.text:
                at_stake.add(entry.id)
        return at_stake

    def _page_name(self, phrase: Phrase) -> str:
        stem = self.name.stem
        is_a_day = self.form is Form.NOTE and clock.spelled_day(stem)
        if self.form is None or is_a_day or names.is_ours(stem) or names.is_ours(self.name.name):
            return self.name.name
        return names.erase(stem, phrase) + self.name.suffix

    def _entry_without(self, phrase: Phrase, changed: dict[Passage, str]) -> MemoryFile:
        text = passage.rewritten(self.text, changed)
        folder = names.erase_in_folder(self.name.parent, phrase)
        entry = self._found[0] if self._found else None
        if not isinstance(entry, Entry):
            return MemoryFile(folder / self._page_name(phrase), text, self.scope)

        name = self._entry_name(entry, phrase)
        if not self.own_ids and (changed or name != self.name.name):
            with suppress(RecallError):  # some YAML takes no key, and the text must go all the same
                text = header.patch(text, {"id": entry.id})
        return MemoryFile(folder / name, text, self.scope)

    def _entry_name(self, entry: Entry, phrase: Phrase) -> str:
        """A new name ends with the id, so that it is the same on every machine, and no other's."""
        ending = "-" + re.sub(r"[^a-z0-9-]", "", entry.id)
        slug = erased = self.name.stem.removesuffix(ending)
        if self.name.name == entryfile.file_name(entry.text, entry.id):
            if phrase.is_in(entry.text):
                erased = entryfile.file_name(phrase.erase(entry.text), entry.id)
                erased = erased.removesuffix(f"{ending}.md")
        elif slug != self.name.stem and _was_cut(slug):  # and the entry was reworded since
            erased = names.erase_cut_end(slug, phrase)
        erased = names.erase(erased, phrase)
        return self.name.name if erased == slug else erased + ending + self.name.suffix


def _was_cut(slug: str) -> bool:
    """Whether it has no room for another word."""
    return not entryfile.file_name(f"{slug} more", "").startswith(f"{slug}-more")
