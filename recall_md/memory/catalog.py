"""Every entry of a project and of its user, as it stands now."""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.errors import NotFound, RecallError
from recall_md.index.entries import EntryIndex, Line, Rows
from recall_md.memory import duplicates, standing
from recall_md.model.entry import UNGATED, Entry, Gate, Kind
from recall_md.store.project import Project
from recall_md.text import encoding

# The tags of the notes that claim something, rather than tell of a session.
CLAIMS = (*Gate, UNGATED, Kind.CORRECTION)


class Catalog:
    """The index has each line as it is written. This gives each entry once, with its standing."""

    def __init__(self, project: Project, seconds: float | None = None) -> None:
        """It is empty or out of date until `refresh`, which stops after `seconds`."""
        self.project = project
        self.index = EntryIndex(project, duplicates.claim_key, seconds)

    def refresh(self) -> None:
        self.index.refresh()

    def get(self, id: str) -> Entry:
        """The entry whose id is, or starts with, `id`."""
        wanted = encoding.mend(id).strip().lstrip("^").lower()
        found = self.by_ids([wanted])
        if not found and wanted:
            found = self._listed(self.index.with_id_starting(wanted))
        if not found:
            raise NotFound(f"No entry has the id {id!r}. Find it with `recall search`.")
        choices = sorted({entry.id for entry in found})
        if len(choices) > 1:
            some = ", ".join(choices[:6])
            raise RecallError(f"The id {id!r} is ambiguous: {some}. Type more of it.")
        if len(found) > 1:
            places = " and ".join(self.place_of(entry) for entry in found[:3])
            raise RecallError(f"The id {wanted} is used in {places}. Remove it from one of them.")
        return found[0]

    def get_each(self, ids: Iterable[str]) -> list[Entry]:
        """The entries that `ids` name, once each."""
        found = {}
        for id in ids:
            entry = self.get(id)
            found[entry.id] = entry
        return list(found.values())

    def by_ids(self, wanted: Iterable[str]) -> list[Entry]:
        """Those that exist, of the entries with exactly these ids."""
        return self._listed(self.index.with_ids(list(wanted)))

    def by_rows(self, rows: list[int]) -> Rows:
        return self._resolved(self.index.numbered(rows))

    def all(self) -> list[Entry]:
        return self._listed(self.index.every())

    def curated(self) -> list[Entry]:
        """Everything outside the logs."""
        return self._listed(self.index.outside_logs())

    def pinned_or_loops(self) -> list[Entry]:
        return self._listed(self.index.pinned_or_loops())

    def with_triggers(self) -> list[Entry]:
        return self._listed(self.index.with_triggers())

    def correcting(self) -> list[Entry]:
        return self._listed(self.index.correcting())

    def saying(self, text: str) -> list[Entry]:
        """The entries that make the same claim as `text`."""
        return self._listed(self.index.with_claim(text))

    def notes(self, tags: Iterable[str], since: float = 0, limit: int = -1) -> list[Entry]:
        """Unpromoted notes with these tags, the newest first."""
        found = self._resolved(self.index.only_in_logs(list(tags), since, limit))
        return sorted(found.values(), key=standing.position, reverse=True)

    def pending(self) -> list[Entry]:
        """The notes that await review, the newest first. Archiving a log does not settle them."""
        return [note for note in self.notes(CLAIMS) if note.current]

    def count_pending(self) -> int:
        """`len(pending())`, without loading the notes that nothing has happened to."""
        untouched, others = self.index.only_in_logs_quickly(list(CLAIMS))
        return untouched + sum(note.current for note in self._listed(others))

    def written_since(self, tags: Iterable[str], since: float) -> list[Entry]:
        """What was logged with these tags, whether or not it has been promoted since."""
        return self.by_ids(self.index.ids_logged(list(tags), since))

    def in_file(self, path: str) -> list[Entry]:
        """The entries of one file. A promoted note is among them, with its entry's standing."""
        written = sorted(self.index.in_file(path).values(), key=lambda entry: entry.line)
        now = {entry.id: entry for entry in self.by_ids(entry.id for entry in written)}
        return [standing.as_written(entry, now[entry.id]) for entry in written if entry.id in now]

    def log_lines(self, id: str) -> list[Line]:
        """What the logs say of `id`, oldest first: the note, and what became of it."""
        lines = standing.in_force(self.index.about([id]))
        return [line for line in lines if line.id == id and standing.is_in_a_log(line)]

    def session_of(self, entry: Entry) -> str:
        """The session in which it was first noted. Only the log knows."""
        lines = self.log_lines(entry.id)
        return lines[0].session if lines else ""

    def place_of(self, entry: Entry) -> str:
        return f"{self.project.show(entry.path)}:{entry.line}"

    def _resolved(self, chosen: Rows) -> Rows:
        if not chosen:
            return {}
        others = self.index.about([entry.id for entry in chosen.values()], besides=chosen)
        facts = standing.Facts([*chosen.values(), *others])
        found = {}
        for row, entry in chosen.items():
            if facts.stands_for_its_id(entry):
                found[row] = standing.aged(facts.apply(entry), self.project)
        return found

    def _listed(self, chosen: Rows) -> list[Entry]:
        return sorted(self._resolved(chosen).values(), key=lambda entry: (entry.path, entry.line))
