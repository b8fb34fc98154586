"""`Recall`: all that can be done with a project's memory, once, for every door.

Each method imports what it needs, so that a search does not pay for an import or a sync.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from recall_md.api import actors, cloud
from recall_md.api.authorize import Action, Request
from recall_md.api.receipt import Receipt
from recall_md.api.texts import Texts, each, if_given
from recall_md.api.workspace import Workspace
from recall_md.errors import RecallError
from recall_md.model.actor import Actor
from recall_md.model.entry import Entry, Gate, Kind, Status
from recall_md.store import files, inventory, usage
from recall_md.store.project import locate
from recall_md.text import dates, encoding

if TYPE_CHECKING:
    from recall_md.api.effect import OfARule
    from recall_md.api.export import Export
    from recall_md.api.faults import Diagnosis
    from recall_md.api.health import Health
    from recall_md.api.lookup import Shown, ShownSession
    from recall_md.api.overview import Overview
    from recall_md.api.preview import Context
    from recall_md.api.replay import Replayed
    from recall_md.api.setup import Initialised, Progress, Reindexed, Replaced, Wired
    from recall_md.api.stats import Stats
    from recall_md.api.triggers import TriggerOptions
    from recall_md.history.learning.batch import Batch
    from recall_md.history.purge import Plan
    from recall_md.importers import transcripts
    from recall_md.importers.sources import Import
    from recall_md.memory.correct import Corrected
    from recall_md.memory.exposure import Exposure
    from recall_md.memory.gate import Written
    from recall_md.memory.maintain import Upkeep
    from recall_md.memory.promote import Promoted
    from recall_md.memory.publish import Published
    from recall_md.memory.review import Review
    from recall_md.memory.triggers import Settings
    from recall_md.memory.undo import Undone
    from recall_md.model.hit import Hits, Page
    from recall_md.model.session import Said, Session
    from recall_md.sync import run

Folder = str | os.PathLike[str]


_SETTING_UP = (Action.INIT, Action.INSTALL, Action.UNINSTALL)


def _no_progress(label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def _log(remark: str) -> None:
    import logging

    logging.getLogger("recall_md").warning(remark)


class Recall:
    """The memory of the project that a folder belongs to, as one actor may use it.

    Each call sees the files as they then are, and holds nothing open afterwards, so one object can
    be kept for long and shared between threads. Ids may be abbreviated. Times are written as for
    the command line: "2026-03-02", "monday", "3 days ago". A `limit` of 0 means all. Whatever is
    refused raises `RecallError`, with the cause and the remedy.
    """

    def __init__(
        self,
        folder: Folder = ".",
        actor: Actor | None = None,
        *,
        on_remark: Callable[[str], None] = _log,
    ) -> None:
        """The actor is the person, unless a host's agent has started this process.

        `on_remark` is told what a change has done to the published copies, or could not do.
        """
        self._on_remark = on_remark
        self._receipt: Receipt | None = None
        self.folder = Path(os.path.realpath(os.path.expanduser(folder)))
        if not os.path.isdir(self.folder):
            raise RecallError(f"{self.folder} is not a folder. Give the project's folder.")
        self.actor = actor or actors.from_environment()
        self._project = locate(self.folder)

    def __repr__(self) -> str:
        return f"Recall({str(self.folder)!r})"

    @property
    def name(self) -> str:
        """The project's."""
        return self._project.name

    def short_path(self, path: Folder) -> str:
        """`path` as short as it can be for someone in this project."""
        return self._project.show(Path(path))

    # Remember

    def write(
        self,
        text: str,
        gate: str = "",
        *,
        why: str = "",
        quote: str = "",
        due: str = "",
        expires: str = "",
        confidence: str = "",
        said: Texts = (),
        cues: Texts = (),
        **trigger: Unpack[TriggerOptions],
    ) -> Written:
        """Put a note through the gate into today's log. An agent has to name the `gate`.

        `said` has the ids of the person's messages that say it, or "last". `cues` are other words
        by which to find it. The `trigger` is a proposal for the review.
        """
        from recall_md.api import notes
        from recall_md.memory.gate import checked_cues, draft

        if not gate and self.actor.is_person:
            gate = Gate.EXPLICIT
        with self._open(Action.WRITE) as space:
            note = draft(text, gate, why=why, due=due, expires=expires, confidence=confidence)
            note = note._replace(cues=checked_cues(each(cues)))
            note = note.with_trigger(self._settings(trigger).applied_to(note.trigger))
            return notes.write(space, note, quote, each(said))

    def log(self, text: str) -> Entry:
        """Add a line to today's log, with no gate."""
        from recall_md.api import notes

        with self._open(Action.LOG) as space:
            return notes.log(space, text, Kind.CLAIM)

    def handoff(self, text: str) -> Entry:
        """Leave a note that the next session on this branch is given once."""
        from recall_md.api import notes

        with self._open(Action.HANDOFF) as space:
            return notes.log(space, text, Kind.HANDOFF)

    def learn(self, *, done: str = "", all: bool = False, room: int = 0) -> Batch:
        """The next batch of what the person has said, to draw rules from.

        `done` is the mark of a batch that has been read, and `all` starts again. `room` is about
        how many characters a batch may have, if that is not the usual number.
        """
        from recall_md.api import learning

        with self._open(Action.LEARN) as space:
            return learning.next_batch(space, done, all, _counted(room))

    def has_more_to_learn(self) -> bool:
        """Whether an earlier session holds messages that `learn` has not been through."""
        from recall_md.api import learning

        with self._open(Action.REVIEW) as space:
            return learning.has_unread(space)

    def review(self, limit: int = 7) -> Review:
        """The notes most worth promoting."""
        from recall_md.api import instructions
        from recall_md.memory import review

        with self._open(Action.REVIEW) as space:
            queue = review.queue(space.catalog, _counted(limit), space.related)
            queue = instructions.in_review(space.shelf, queue)
            if not any(candidate.note.has_triggers for candidate in queue.candidates):
                return queue
            from recall_md.api import replay

            return replay.with_tallies(space, queue)

    def replay(self, *ids: Texts, **trigger: Unpack[TriggerOptions]) -> list[Replayed]:
        """How rules would have behaved in past sessions: these, or else all. Nothing is changed.

        A `trigger` is tried by itself, or as a change to the rules named.
        """
        from recall_md.api import replay

        with self._open(Action.REPLAY) as space:
            return replay.run(space, each(*ids), self._settings(trigger))

    def count_pending(self) -> int:
        """How many notes await review."""
        with self._open(Action.REVIEW) as space:
            return space.catalog.count_pending()

    def promote(
        self,
        *ids: Texts,
        to: str = "",
        pin: bool = False,
        private: bool = False,
        user: bool = False,
        seen: Mapping[str, str] | None = None,
        **trigger: Unpack[TriggerOptions],
    ) -> Promoted:
        """Move notes into registers. The person shares private entries by naming only those again.

        `seen` has the `state` in which the caller last saw each id. If one has changed since, the
        call is refused. So a list that is out of date shares nothing.
        """
        from recall_md.memory.promote import Options, promote, require_as_seen

        options = Options(to, pin, private, user, self._settings(trigger, anywhere=user))
        with self._open(Action.PROMOTE) as space, space.undoable(Action.PROMOTE) as change:
            require_as_seen(change.catalog, seen or {})
            by_the_person = self.actor.is_person
            return promote(change, each(*ids), options, space.related, by_the_person=by_the_person)

    def dismiss(self, *ids: Texts, duration: str = "") -> list[Entry]:
        """Take notes out of review, for good or for a `duration` such as "30d"."""
        from recall_md.memory import lifecycle

        with self._open(Action.DISMISS) as space, space.undoable(Action.DISMISS) as change:
            return lifecycle.dismiss(change, each(*ids), duration)

    # Find

    def entries(
        self,
        *,
        to: str = "",
        pinned: bool = False,
        unreviewed: bool = False,
        rules: bool = False,
        all: bool = False,
    ) -> list[Entry]:
        """What is remembered: entries, and notes that await review. `all` adds the retired.

        The others narrow it: `to` to one register, and `rules` to what has a trigger.
        """
        from recall_md.memory import listing, registers

        with self._open(Action.LIST) as space:
            register = registers.checked_name(to) if to else ""
            wanted = listing.Filter(register, pinned, unreviewed, rules, retired_too=all)
            return listing.entries(space.catalog, wanted)

    def search(
        self,
        query: str,
        *,
        exact: bool = False,
        regex: bool = False,
        ignore_case: bool = False,
        tiers: Texts = (),
        session: str | None = None,
        since: str | None = None,
        until: str | None = None,
        days: float | None = None,
        everywhere: bool = False,
        limit: int = 10,
    ) -> Hits:
        """Search memory, instruction files and past conversations. The best hit comes first."""
        from recall_md.api import find
        from recall_md.retrieval.coverage import tiers_named

        query, limit = encoding.mend(query), _counted(limit)
        with self._open(Action.SEARCH, everywhere=everywhere) as space:
            coverage = find.covering(space, dates.between(since, until, days), session)
            coverage = coverage._replace(tiers=tiers_named(each(tiers)))
            if exact or regex:
                return find.matching(query, coverage, limit, regex=regex, ignore_case=ignore_case)
            return find.ranked(query, coverage, limit)

    def show(self, id: str, *, around: int = 2, everywhere: bool = False) -> Shown:
        """An entry with its evidence and lineage, a message with its neighbours, or a session."""
        from recall_md.api import lookup

        with self._open(Action.SHOW, everywhere=everywhere) as space:
            return lookup.show(space, id, _counted(around))

    def history(
        self,
        *,
        last: int | None = None,
        around: str | None = None,
        since: str | None = None,
        until: str | None = None,
        session: str | None = None,
        roles: Texts = (),
        everywhere: bool = False,
    ) -> Page[Said]:
        """What was said and run, in order: 40 messages, or the `last` so many."""
        from recall_md.api import find

        with self._open(Action.HISTORY, everywhere=everywhere) as space:
            coverage = find.covering(space, dates.between(since, until), session)
            count = None if last is None else _counted(last)
            return find.history(coverage, around, each(roles), count)

    def sessions(
        self,
        query: str = "",
        *,
        since: str | None = None,
        until: str | None = None,
        days: float | None = None,
        tools: Texts = (),
        file_pattern: str = "",
        everywhere: bool = False,
        limit: int = 10,
    ) -> Page[Session]:
        """Past sessions: the most relevant to `query` first, or else the latest."""
        from recall_md.api import find

        query, limit = encoding.mend(query), _counted(limit)
        with self._open(Action.SESSIONS, everywhere=everywhere) as space:
            coverage = find.covering(space, dates.between(since, until, days))
            return find.sessions(coverage, query, each(tools), file_pattern, limit)

    def session(self, id: str, *, messages: bool = True, everywhere: bool = False) -> ShownSession:
        """One session, by default with all its messages."""
        from recall_md.api import find, lookup

        with self._open(Action.SHOW, everywhere=everywhere) as space:
            return lookup.session(find.session_named(space, id), with_messages=messages)

    def stats(self, *, days: float | None = None, everywhere: bool = False) -> Stats:
        """What the rules have done, and sessions, tokens per model and what was injected."""
        from recall_md.api import find, stats

        with self._open(Action.STATS, everywhere=everywhere) as space:
            return stats.of(find.covering(space, dates.between(None, None, days)))

    def rules(self) -> list[OfARule]:
        """Each current entry or note that says how to work, with what it has done."""
        from recall_md.api import effect

        with self._open(Action.STATS) as space:
            return effect.of_the_current(space.shelf)

    def export(
        self,
        *,
        session: str | None = None,
        since: str | None = None,
        until: str | None = None,
        everywhere: bool = False,
    ) -> Export:
        """All entries and all sessions."""
        from recall_md.api import export, find

        with self._open(Action.EXPORT, everywhere=everywhere) as space:
            return export.of(find.covering(space, dates.between(since, until), session))

    def context(self, session: str | None = None) -> Context:
        """What a start injects now, and what the running or latest session was told after its."""
        from recall_md.api import preview

        with self._open(Action.CONTEXT) as space:
            return preview.context(space, session)

    # Keep it true

    def correct(
        self, text: str, replaces: Texts = (), *, was: Texts = (), quote: str = "", why: str = ""
    ) -> Corrected:
        """Make `text` current, and retire what it `replaces` and whatever says what it `was`.

        An agent's correction is `applied` only if the person has just typed its `quote`.
        Otherwise it waits as a note, and takes effect when the person promotes it.
        """
        from recall_md.api import notes
        from recall_md.memory.correct import draft

        with self._open(Action.WRITE) as space:  # which is all that a proposal takes
            return notes.correct(space, draft(text, each(was), why), each(replaces), quote)

    def edit(
        self,
        id: str,
        text: str | None = None,
        *,
        to: str | None = None,
        private: bool | None = None,
        expires: str | None = None,
        cues: Texts | None = None,
        **trigger: Unpack[TriggerOptions],
    ) -> Entry:
        """Reword, move or retune an entry, keeping its id. What is None stays as it is.

        `private=False` shares it. `expires="never"` clears that, as an empty list does another.
        """
        from recall_md.memory.edit import Edit, edit

        settings = self._settings(trigger, can_clear=True)
        wanted = Edit(text, to, private, expires, settings, if_given(cues))
        with self._open(Action.EDIT) as space, space.undoable(Action.EDIT) as change:
            return edit(change, id, wanted)

    def edit_with(self, id: str, editor: Callable[[str], str]) -> Entry:
        """Let `editor` rewrite an entry's file, or a bullet's text. The result is checked."""
        from recall_md.memory import edit, gate

        with self._open(Action.EDIT) as space:
            entry = space.catalog.get(id)
            gate.require_active(entry)
            source = edit.source_of(entry, files.read(Path(entry.path)))
        edited = editor(source)  # with no lock held, as a person may take their time
        if edited == source:
            return entry
        with self._open(Action.EDIT) as space, space.undoable(Action.EDIT) as change:
            return edit.replace_source(change, entry, source, edited)

    def pin(self, *ids: Texts) -> list[Entry]:
        """Put entries in working memory, which every session starts with. A note stays private."""
        from recall_md.memory import promote

        with self._open(Action.PIN) as space, space.undoable(Action.PIN) as change:
            return promote.pin(change, each(*ids), space.related, on=True)

    def unpin(self, *ids: Texts) -> list[Entry]:
        """Take entries out of working memory."""
        from recall_md.memory import promote

        with self._open(Action.PIN) as space, space.undoable("unpin") as change:
            return promote.pin(change, each(*ids), space.related, on=False)

    def verify(self, *ids: Texts) -> list[Entry]:
        """Record that entries still hold today."""
        from recall_md.memory import lifecycle

        with self._open(Action.VERIFY) as space, space.undoable(Action.VERIFY) as change:
            return lifecycle.verify(change, each(*ids))

    def done(self, *ids: Texts) -> list[Entry]:
        """Close open loops."""
        return self._retire(Action.DONE, Status.DONE, each(*ids), "")

    def forget(self, *ids: Texts, reason: str = "") -> list[Entry]:
        """Retire what is wrong or unwanted, and refuse it from now on. Nothing is deleted."""
        return self._retire(Action.FORGET, Status.FORGOTTEN, each(*ids), reason)

    def archive(self, *ids: Texts, reason: str = "") -> list[Entry]:
        """Put away what no longer matters. Search still finds it."""
        return self._retire(Action.ARCHIVE, Status.ARCHIVED, each(*ids), reason)

    def restore(self, *ids: Texts) -> list[Entry]:
        """Make retired entries current again. One that was corrected retires its correction."""
        from recall_md.memory import lifecycle

        with self._open(Action.RESTORE) as space, space.undoable(Action.RESTORE) as change:
            return lifecycle.restore(change, each(*ids))

    def undo(self, *, skip: bool = False, change: str = "") -> Undone:
        """Take back the last change; called again, the one before. `skip` lets it stand.

        `change` names an earlier one, as its `Receipt` did.
        """
        from recall_md.memory import undo

        with self._open(Action.UNDO) as space, space.writing() as changing:
            return undo.skip(changing) if skip else undo.undo(changing, change)

    def maintain(self, *, apply: bool = False, stale: bool = False) -> Upkeep:
        """What is stale, doubled, contradicted or over budget. `apply` archives what is over."""
        from recall_md.api import repeats
        from recall_md.memory import maintain

        if stale and not apply:
            raise RecallError(
                "--stale goes with --apply. Without either, stale entries are listed."
            )
        with self._open(Action.MAINTAIN, writes=apply) as space:
            said_again = partial(repeats.sessions, space.shelf)
            if not apply:
                return maintain.Upkeep(maintain.findings(space.catalog, said_again), [])
            with space.undoable(Action.MAINTAIN) as change:
                return maintain.apply(change, said_again, stale=stale)

    def plan_purge(
        self,
        *,
        session: str | None = None,
        before: str | None = None,
        whole: bool = False,
        text: str | None = None,
        everywhere: bool = False,
    ) -> list[Plan]:
        """What `purge` would erase, for each project. Name one of the first four."""
        from recall_md.api import purging

        with self._open(Action.PURGE, everywhere=everywhere) as space:
            return purging.plans(space, session, before, whole, text)

    def purge(self, plans: Iterable[Plan]) -> None:
        """Erase for good. This cannot be undone, and nor can anything before it."""
        from recall_md.history import purge

        with self._open(Action.PURGE) as space:
            for plan in plans:
                purge.carry_out(plan)
                space.republish(plan.project)

    # Set up

    def status(self) -> Health:
        """The wiring, the files and the budgets. Each problem comes with its remedy."""
        from recall_md.api import health

        with self._open(Action.STATUS) as space:
            return health.report(space)

    def check(self) -> list[Diagnosis]:
        """For a team's CI: faults and secrets in tracked memory, and copies out of date."""
        from recall_md.api import faults, publishing

        with self._open(Action.STATUS) as space:
            return [*faults.in_tracked_files(space.catalog), *publishing.problems(space.project)]

    def init(
        self, folder: str = "", *, track_daily: bool = False, to_replace_built_in: bool = False
    ) -> Initialised:
        """Give the project a memory folder, so that what is promoted is shared through git.

        With `to_replace_built_in`, it first makes sure that `replace_built_in` can follow.
        """
        from recall_md.api import setup

        with self._open(Action.INIT) as space:
            return setup.init(space, folder, track_daily, to_replace_built_in)

    def preview_built_in(self) -> Import | None:
        """What `replace_built_in` would import; None if there is no such memory."""
        from recall_md.api import setup

        with self._open(Action.IMPORT) as space:
            return setup.preview_built_in(space)

    def replace_built_in(self) -> Replaced:
        """Import Claude Code's built-in memory, and switch it off for this project."""
        from recall_md.api import setup

        with self._open(Action.INIT) as space:
            return setup.replace_built_in(space)

    def install(self, host: str = "claude", *, user: bool = False) -> Wired:
        """Wire the hooks, rules and skills into a host, for this project or for the `user`."""
        from recall_md.api import setup

        with self._open(Action.INSTALL) as space:
            return setup.install(space, host, user)

    def uninstall(self, host: str = "claude", *, user: bool = False) -> Wired:
        """Remove what `install` wired. Memory stays."""
        from recall_md.api import setup

        with self._open(Action.UNINSTALL) as space:
            return setup.uninstall(space, host, user)

    def publish(self, to: str = "", *, off: bool = False, force: bool = False) -> Published:
        """Write the shared pins and rules where a host reads them: `to` "claude" or "agents".

        The choice is kept, and the copies follow later changes. `force` drops hand edits in them.
        """
        from recall_md.api import publishing

        with self._open(Action.PUBLISH) as space:
            return publishing.choose(space.project, to, off=off, force=force)

    def link(self) -> Path:
        """Put a `recall` command that follows updates in `~/.local/bin`."""
        from recall_md.hosts import shim

        with self._open(Action.LINK):
            return shim.link()

    def import_transcripts(
        self, *paths: Folder, everywhere: bool = False, progress: Progress = _no_progress
    ) -> transcripts.Report:
        """Read in these transcripts, or else the hosts' own of this project."""
        from recall_md.importers import transcript_plan, transcripts

        with self._open(Action.IMPORT, everywhere=everywhere) as space:
            if paths:
                plan = transcript_plan.plan_paths(space.project, [Path(path) for path in paths])
            else:
                plan = transcript_plan.plan_hosts(space.project, everywhere=everywhere)
            with progress("Importing", transcript_plan.size(plan)) as advance:
                return transcripts.run(plan, advance)

    def import_backup(self) -> list[str]:
        """Bring back local files that were lost. Returns their names in the memory folder."""
        from recall_md.store import backup

        with self._open(Action.IMPORT) as space:
            return backup.restore(space.project)

    def preview_import(self, source: str, folder: Folder | None = None) -> Import:
        """What would come in from another tool's memory. Nothing is changed."""
        from recall_md.importers import sources

        with self._open(Action.IMPORT) as space:
            return sources.preview(space.catalog, source, Path(folder) if folder else None)

    def import_memory(self, previewed: Import) -> Import:
        """Carry out what `preview_import` has shown."""
        from recall_md.api import setup

        with self._open(Action.IMPORT) as space:
            return setup.carry_out_import(space, previewed)

    def reindex(self, *, semantic: bool = False, progress: Progress = _no_progress) -> Reindexed:
        """Build the indexes again. With `semantic`, fail unless search by meaning is set up."""
        from recall_md.api import setup

        with self._open(Action.REINDEX) as space:
            return setup.reindex(space, semantic, progress)

    def sync(self, remote: str = "", *, history: bool | None = None) -> run.Report:
        """Exchange memory with the person's other machines. Both arguments are remembered."""
        from recall_md.sync import run

        with self._open(Action.SYNC) as space:
            return run.sync(space.project, remote, history)

    @property
    def has_synced(self) -> bool:
        return inventory.SYNC.path.exists()

    # For the doors

    @property
    def warning(self) -> str:
        """That notes will be lost with this machine, and how to keep one; if they will."""
        return cloud.warning(self._project)

    def warning_about(self, entries: Iterable[Entry]) -> str:
        """The same, unless git will see all of these."""
        return "" if all(entry.shared for entry in entries) else self.warning

    def using(self, receipt: Receipt) -> Recall:
        """The same memory, for one change: it heeds the `receipt`, and fills that in."""
        other = Recall(self.folder, self.actor, on_remark=receipt.remarks.append)
        other._receipt = receipt
        return other

    def overview(self) -> Overview:
        """How the project is set up, and how many notes wait."""
        from recall_md.api import overview

        with self._open(Action.STATUS) as space:
            return overview.of(space)

    def exposure(self, entries: Iterable[Entry]) -> list[Exposure]:
        """For each, whether an edit, a correction or a promotion would put text into git."""
        from recall_md.memory import exposure

        with self._open(Action.REVIEW) as space:
            return [exposure.of(space.catalog, entry, space.related) for entry in entries]

    def typed_text(self) -> str:
        """Exactly what the person typed after a slash command. The host's copy is not exact."""
        from recall_md.api import notes

        with self._open(Action.WRITE) as space:
            return notes.typed_text(space)

    def count_use(self, name: str) -> None:
        """Count a command or a tool, for `stats`."""
        usage.record(self._project, name)

    def summarise_ahead(self) -> Iterator[None]:
        """Sum past sessions up, one at each step, so that `sessions` need not."""
        from recall_md.api import find

        with self._open(Action.SESSIONS) as space:
            yield from find.summarise_ahead(space)

    def _settings(
        self, given: TriggerOptions, *, can_clear: bool = False, anywhere: bool = False
    ) -> Settings:
        """Patterns are typed in this folder, unless they are for `anywhere`."""
        from recall_md.api import triggers
        from recall_md.memory import paths

        def from_the_root(pattern: str) -> str:
            if anywhere:
                return pattern
            return paths.from_the_root(pattern, self.folder, self._project.root)

        return triggers.settings(given, from_the_root, can_clear=can_clear)

    def _retire(
        self, action: Action, status: Status, ids: Iterable[str], reason: str
    ) -> list[Entry]:
        from recall_md.memory import lifecycle

        with self._open(action) as space, space.undoable(action) as change:
            return lifecycle.retire(change, ids, status, reason)

    @contextmanager
    def _open(
        self, action: Action, *, everywhere: bool = False, writes: bool = False
    ) -> Iterator[Workspace]:
        """The project is found afresh, as `init` or an edit of its settings may have changed it."""
        try:
            project = locate(self.folder, to_set_up=action in _SETTING_UP)
            with closing(Workspace(project, self.actor, everywhere=everywhere)) as space:
                space.require(Request(action, everywhere, writes))
                space.receipt = self._receipt or space.receipt
                yield space
            for remark in space.remarks:
                self._on_remark(remark)
        except BrokenPipeError:
            raise
        except OSError as error:
            from recall_md.api import refusals

            raise refusals.explained(error) from error


def _counted(number: int) -> int:
    if number < 0:
        raise RecallError(f"A count cannot be {number}. Give 0 or more.")
    return number
