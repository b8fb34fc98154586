"""What one call of `Recall` works with: the project, its indexes, the lock and the backup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from recall_md.api.authorize import Action, Request, authorize
from recall_md.api.receipt import Receipt
from recall_md.errors import NotAllowed, RecallError
from recall_md.memory.catalog import Catalog
from recall_md.model.actor import Actor, Party
from recall_md.model.entry import Entry
from recall_md.model.hook import Verdict
from recall_md.retrieval.shelf import Shelf
from recall_md.store import files, live
from recall_md.store.in_use import InUse
from recall_md.store.project import Project, all_projects
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.memory.change import Change


class Workspace:
    def __init__(self, project: Project, actor: Actor, *, everywhere: bool = False) -> None:
        self.remarks: list[str] = []  # on what a change has brought with it
        self.receipt = Receipt()
        self.project = project
        self.actor = actor
        projects = all_projects(project) if everywhere else [project]
        # This project's is the first.
        self.shelves = [Shelf(each, find_instructions=_instruction_files) for each in projects]
        self.shelf = self.shelves[0]

    @property
    def catalog(self) -> Catalog:
        return self.shelf.catalog

    @property
    def typed(self) -> live.SlashCommand | None:
        """The slash command that the person has just typed in the actor's session."""
        return live.load(self.actor.session).typed

    def allows(self, request: Request) -> bool:
        """Nobody can be asked from here, so what would be a question is a no."""
        typed = self.typed if self.actor.party is Party.AGENT else None
        verdict = authorize(self.actor, request, typed)
        return verdict not in (Verdict.ASK, Verdict.DENY)

    def require(self, request: Request) -> None:
        if self.allows(request):
            return
        command = f"recall {request.action}{' --global' if request.everywhere else ''}"
        if request.action is Action.PIN:
            command += " [--off]"
        if request.action is Action.MAINTAIN:
            command += " --apply"
        raise NotAllowed(f"That is for the user to approve. They can run `{command}`.")

    def related(self, text: str) -> list[Entry]:
        """The current entries on the subject of `text`, the closest first."""
        from recall_md.retrieval.coverage import Coverage
        from recall_md.retrieval.related import SameSubject
        from recall_md.retrieval.retriever import Retriever

        hits = Retriever(Coverage.claims_in(self.shelf), SameSubject(text)).hits()
        return [hit.entry for hit in hits if hit.entry]

    @contextmanager
    def writing(self) -> Iterator[Change]:
        """Hold this project's memory for a change, and back it up afterwards."""
        from recall_md.memory import change

        with change.begin(self.shelf.unrefreshed_catalog) as changing:
            self.shelf.changed()
            yield changing
            self.back_up(changing.before)
            if changing.has_touched_what_is_shared():
                self.republish(self.project, changing.ids)
        self.shelf.changed()

    @contextmanager
    def undoable(self, action: str) -> Iterator[Change]:
        """The same, for a change that `undo` can take back, even if it fails half-way."""
        from recall_md.store import undolog

        with self.writing() as changing:
            if self.receipt.seen:
                from recall_md.memory.promote import require_as_seen

                require_as_seen(changing.catalog, self.receipt.seen)
            try:
                yield changing
            except InUse as error:
                from recall_md.api import refusals

                raise refusals.half_way(error, changing) from error
            finally:
                # A sandbox may shut us out of $RECALL_HOME. The change itself has been made.
                with suppress(OSError):
                    if changing.has_removed_a_secret():  # undo must not keep a copy of it
                        undolog.clear(self.project)
                    elif record := changing.record(action):
                        undolog.push(self.project, record)
                        self.receipt.change = record.id

    def republish(self, project: Project, changed_ids: Iterable[str] = ()) -> None:
        if not project.settings.publish:
            return
        from recall_md.api import publishing

        with files.locked(project.memory.local):
            self.remarks += publishing.follow(project, changed_ids)

    def back_up(self, ours: Mapping[Path, bytes | None] | None = None) -> None:
        """Copy local files out of reach of `git clean`. Under a sandbox the next hook does it."""
        from recall_md.store import backup

        with suppress(OSError, RecallError):
            backup.save(self.project, ours)

    def close(self) -> None:
        for shelf in self.shelves:
            shelf.close()


def _instruction_files(project: Project) -> list[Path]:
    from recall_md.api import instructions

    return instructions.paths(project)
