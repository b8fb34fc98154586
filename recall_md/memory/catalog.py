"""Every entry of a project and of its user, as it stands now."""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.errors import NotFound, RecallError
from recall_md.index.codec import Line
from recall_md.index.entries import EntryIndex, Rows
from recall_md.memory import copies, duplicates, standing
from recall_md.model.entry import UNGATED, Entry, Gate, Kind, Status
from recall_md.store.project import Project
from recall_md.text import encoding, prose

# The tags of the notes that claim something, rather than tell of a session.
CLAIMS = (*Gate, UNGATED, Kind.CORRECTION)


class Catalog:
    """The index has each line as it is written. This gives each entry once, with its standing."""

    def __init__(
        self, project: Project, seconds: float | None = None, index: type[EntryIndex] = EntryIndex
    ) -> None:
        """It is empty or out of date until `refresh`, which stops after `seconds`."""
        self.project = project
        self.index = index(project, duplicates.claim_key, seconds)
        self._outranked: dict[str, str] | None = None

    def refresh(self) -> None:
        self.index.refresh()
        self._outranked = None

    def find(self, id: str) -> Entry | None:
        return next(iter(self.by_ids([id])), None)

    def get(self, id: str) -> Entry:
        """The entry whose id is, or starts with, `id`."""
        wanted = encoding.mend(id).strip().lstrip("^").lower()
        found = self.by_ids([wanted])
        if not found and wanted:
            found = self._listed(self.index.with_id_starting(wanted))
        if not found:
            raise NotFound(
                f"No entry has the id {id!r}. Find it with `recall search`.",
                plain=f"No entry has the id {id!r}. It may have been undone, or edited by hand.",
            )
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

    def claims(self) -> list[Entry]:
        """All but the records of sessions, which are most of a long-lived memory."""
        return self._listed(self.index.other_than_records())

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
        return list(filter(duplicates.stands_alone, self._listed(self.index.with_claim(text))))

    def copies_of(self, entry: Entry) -> list[Entry]:
        """The other entries that say the same under the same headings, and still hold."""
        same, key = self._listed(self.index.with_claim(entry.text)), duplicates.key(entry)
        others = [other for other in same if other.id != entry.id and not other.is_record]
        return [other for other in others if other.active and duplicates.key(other) == key]

    def outranked(self) -> dict[str, str]:
        """For each correction that a later one of the same entry overrules, the id of that."""
        if self._outranked is None:
            corrected_twice = self._by_themselves(self.index.superseded_twice()).values()
            self._outranked = standing.outranked(corrected_twice, self._find_by_itself)
        return self._outranked

    def notes(self, tags: Iterable[str], since: float = 0, limit: int = -1) -> list[Entry]:
        """Unpromoted notes with these tags, the newest first."""
        found = self._resolved(self.index.only_in_logs(list(tags), since, limit))
        return sorted(found.values(), key=standing.position, reverse=True)

    def pending(self) -> list[Entry]:
        """The notes that await review, the newest first. Archiving a log does not settle them."""
        return [note for note in self.notes(CLAIMS) if _awaits_review(note)]

    def count_pending(self) -> int:
        """`len(pending())`, without loading the notes that nothing has happened to."""
        untouched, others = self.index.only_in_logs_quickly(list(CLAIMS))
        return untouched + sum(map(_awaits_review, self._listed(others)))

    def written_since(self, tags: Iterable[str], since: float) -> list[Entry]:
        """What was logged with these tags, whether or not it has been promoted since."""
        return self.by_ids(self.index.ids_logged(list(tags), since))

    def claimed_since(self, moment: float) -> list[Entry]:
        """Notes and corrections since a moment, give or take the minute that logs round it to."""
        return self.written_since(CLAIMS, moment - 60)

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
        found = self._with_standing(chosen)
        runbooks: dict[tuple[str, int], tuple[str, ...]] = {}
        for row, entry in found.items():
            if entry.step and entry.current:
                runbook = entry.path, entry.first_step
                if runbook not in runbooks:
                    runbooks[runbook] = self._steps(*runbook)
                found[row] = entry._replace(steps=runbooks[runbook])
        return found

    def _with_standing(self, chosen: Rows) -> Rows:
        found = self._by_themselves(chosen)
        same: dict[str, list[Entry]] = {}
        for copy in (
            self._by_themselves(self.index.copies_of(list(found))).values() if found else ()
        ):
            same.setdefault(duplicates.claim(copy.text), []).append(self._unless_outranked(copy))
        for row, entry in found.items():
            entry = self._unless_outranked(entry)
            if same:
                entry = copies.overruled(entry, same.get(duplicates.claim(entry.text), []))
            found[row] = standing.aged(entry, self.project)
        return found

    def _by_themselves(self, chosen: Rows) -> Rows:
        """With the standing that their own files and events give them."""
        if not chosen:
            return {}
        others = self.index.about([entry.id for entry in chosen.values()], besides=chosen)
        facts = standing.Facts([*chosen.values(), *others])
        return {row: facts.apply(e) for row, e in chosen.items() if facts.stands_for_its_id(e)}

    def _find_by_itself(self, id: str) -> Entry | None:
        return next(iter(self._by_themselves(self.index.with_ids([id])).values()), None)

    def _unless_outranked(self, entry: Entry) -> Entry:
        if entry.logged and (later := self.outranked().get(entry.id)):
            return entry._replace(status=Status.SUPERSEDED, superseded_by=(later,))
        return entry

    def _steps(self, path: str, first_line: int) -> tuple[str, ...]:
        """A numbered list as it now stands. A step that was corrected has its new words."""
        found = []
        written = self._with_standing(self.index.steps_from(path, first_line)).values()
        for step in sorted(written, key=lambda step: step.step):
            now = standing.end_of_chain(step, self._find_by_itself)
            if now.current:
                found.append(prose.indent(f"{step.step}. {now.full}", "   "))
        return tuple(found)

    def _listed(self, chosen: Rows) -> list[Entry]:
        return sorted(self._resolved(chosen).values(), key=lambda entry: (entry.path, entry.line))


def _awaits_review(note: Entry) -> bool:
    return note.current and not note.dismissed and not note.leads_in
