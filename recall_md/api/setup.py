"""Setting a project up, and building its indexes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from recall_md.api.tracking import LogsInGit, logs_in_git
from recall_md.api.workspace import Workspace
from recall_md.errors import MissingExtra, RecallError
from recall_md.hosts import registry
from recall_md.hosts.claude import built_in
from recall_md.importers import sources, takeover
from recall_md.index import model
from recall_md.index.base import Index
from recall_md.index.history import HistoryIndex
from recall_md.index.vectors import Vectors
from recall_md.memory import scaffold
from recall_md.store import hooklog
from recall_md.store.settings import Settings
from recall_md.typed import NamedTuple

HOSTS = [host.name for host in registry.HOSTS]

# Given a label and a total, it gives the function that advances a progress bar.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class Initialised(NamedTuple):
    path: Path
    folder: str  # relative to the project
    created: bool
    moved: int  # files that were kept outside the project until now
    built_in_memory: bool  # whether Claude Code's own is on
    total_recall: bool  # whether there is such a store to take over
    logs: LogsInGit = LogsInGit.NOBODYS


class Replaced(NamedTuple):
    imported: sources.Import | None
    settings: Path  # in which it was switched off


class Wired(NamedTuple):
    host: str  # its title
    paths: list[Path]
    advice: str = ""


class Reindexed(NamedTuple):
    entries: int
    sessions: int
    messages: int
    embedded: int
    notice: str  # why search by meaning could not be set up


def init(space: Workspace, folder: str, track_daily: bool, to_replace: bool) -> Initialised:
    if to_replace:  # settings that do not parse are refused before anything is changed
        built_in.require_switch(space.project)
    project, created, moved = scaffold.init(space.project, folder, track_daily=track_daily)
    Workspace(project, space.actor).back_up()
    return Initialised(
        project.memory.shared,
        project.folder,
        created,
        moved,
        built_in_memory=built_in.is_on(project),
        total_recall=takeover.is_due(project),
        logs=logs_in_git(project),
    )


def preview_built_in(space: Workspace) -> sources.Import | None:
    with suppress(sources.NoSuchStore):
        return sources.preview(space.catalog, "claude")
    return None


def replace_built_in(space: Workspace) -> Replaced:
    """Import first, so that a failure never leaves the old memory off and unread."""
    previewed = preview_built_in(space)
    imported = carry_out_import(space, previewed) if previewed else None
    return Replaced(imported, built_in.switch_off(space.project))


def carry_out_import(space: Workspace, previewed: sources.Import) -> sources.Import:
    done = sources.carry_out(previewed)
    Workspace(done.project, space.actor).back_up()
    space.republish(done.project)
    return done


def install(space: Workspace, name: str, user: bool) -> Wired:
    host = registry.named(name)
    installer = host.installer()
    return Wired(host.title, installer.install(space.project, user=user), installer.advice())


def uninstall(space: Workspace, name: str, user: bool) -> Wired:
    host = registry.named(name)
    removed = host.installer().uninstall(space.project, user=user)
    hooklog.uninstalled(space.project)
    return Wired(host.title, removed)


def reindex(space: Workspace, by_meaning: bool, progress: Progress) -> Reindexed:
    if by_meaning and not model.is_installed():
        raise MissingExtra("semantic")
    space.shelf.unrefreshed_catalog.index.discard()
    HistoryIndex(space.project).discard()
    catalog, history = space.catalog, space.shelf.history()
    embedded, notice = 0, ""
    try:
        embedded = _embed(space.project.settings, [catalog.index, history], progress)
    except RecallError as error:  # search by words is as good as ever
        if by_meaning:
            raise
        notice = str(error)
    return Reindexed(len(catalog.all()), len(history.extents()), history.size(), embedded, notice)


def _embed(settings: Settings, indexes: list[Index], progress: Progress) -> int:
    """Fetch the models and make the vectors that are missing. Returns how many those were."""
    for role in model.FILES:
        if model.is_wanted(settings, role) and not model.on_disk(settings, role):
            model.download(settings, role)
    folder = model.on_disk(settings, "embedding_model")
    if not folder:
        return 0
    stores = [Vectors(index, folder) for index in indexes]
    total = sum(len(vectors.missing()) for vectors in stores)
    with progress("Embedding", total) as advance:
        for vectors in stores:
            vectors.build(vectors.missing(), advance)
    return total
