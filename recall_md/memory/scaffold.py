"""`init`: give a project its memory folder, and move in what was noted before."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files, header, ignore, inventory, logs, settings, undolog
from recall_md.store.home import asset
from recall_md.store.project import DAILY, FOLDERS, LOCAL, MARKER, Project, inside, marked_folder
from recall_md.typed import NamedTuple


class Scaffolded(NamedTuple):
    project: Project
    created: bool
    moved: int  # files of the early memory


def init(
    project: Project, folder: str = "", *, track_daily: bool = False, occupied: bool = False
) -> Scaffolded:
    """Make whatever is missing. Running it again changes nothing.

    With `occupied`, `folder` may hold other files, as it does when it is being taken over.
    """
    root = project.root
    chosen = _choose(project, folder, occupied)
    if project.folder:
        project.prepare()
    created = not marked_folder(root)
    with suppress(OSError):  # under a sandbox; the next hook does it
        project.register(ask_git=True)

    memory = root / chosen
    with files.locked(memory):
        if created and chosen not in FOLDERS:
            files.write(root / ".recall" / MARKER, f"dir: {chosen}\n")
        _add(memory / MARKER, _first_settings(project))
        if track_daily:
            files.update(memory / MARKER, lambda text: with_setting(text, "track_daily", True))
        project = Project(root, project.data)
        project.exclude_local_files(_log_choice(project, asked=track_daily))
        _tell_every_clone(project, memory)
        _add(memory / "README.md", files.read(asset("templates/README.md")))
        (memory / "registers").mkdir(exist_ok=True)
    with files.locked(project.memory.local):
        moved = move_in(project)
        _add(inventory.WORKING_PAGE.of(project), files.read(asset("templates/WORKING.md")))
    return Scaffolded(project, created, moved)


def move_in(project: Project) -> int:
    """Move the early memory into the project. Nobody has agreed to share it, so it is private."""
    early = project.early.local
    paths = [Path(path) for path in files.walk(early)]
    if not paths:
        return 0
    undolog.clear(project)  # its records name the old places
    with files.locked(early):
        for path in paths:
            name = name_after_init(path.relative_to(early).as_posix())
            target = project.memory.local / name
            if name.startswith(DAILY):
                target = project.hidden_log(target)
            is_one_thing = name.startswith(
                (inventory.PRIVATE_ENTRIES.name, inventory.WORKING_STATE.name)
            )
            if is_one_thing or not target.exists():
                files.move(path, target)
            else:
                _merge_into(target, path)
    return len(paths)


def name_after_init(name: str) -> str:
    """The name that a file of the early memory has once it is moved in."""
    if name.lower().startswith(tuple(pattern.lower() for pattern in LOCAL)):
        return name
    return inventory.PRIVATE_ENTRIES.name + name.removeprefix("registers/")


def _merge_into(target: Path, source: Path) -> None:
    text = files.read(source)
    if text not in files.read(target):
        files.append(target, "\n" + text)
    files.remove(source)


def _choose(project: Project, wanted: str, occupied: bool) -> str:
    root = project.root
    if wanted:
        wanted = Path(os.path.relpath(os.path.abspath(root / wanted), root)).as_posix()
        if not inside(root, wanted) or not wanted.isprintable():
            raise RecallError(f"--dir must name a folder inside {root}, and not through a link.")
    if project.folder:
        if wanted not in ("", project.folder):
            raise RecallError(
                f"This project's memory is already in {project.folder}/. Leave --dir out."
            )
        return project.folder
    for name in [wanted] if wanted else FOLDERS:
        if (occupied or _is_free(root / name)) and inside(root, name):
            return name
    raise RecallError(
        f"{wanted or 'memory/ and .recall'}/ holds other files. Name a new folder with --dir."
    )


def _is_free(path: Path) -> bool:
    if not os.path.lexists(path):
        return True
    return path.is_dir() and set(os.listdir(path)) <= {".lock", files.TEMPORARY}


def _log_choice(project: Project, *, asked: bool) -> logs.Choice:
    """A setting that came with the repository is a teammate's choice, and not this person's."""
    so_far = project.log_choice()
    if not project.settings.track_daily:
        return logs.Choice()
    if so_far.tracked is logs.Tracked.NONE and (asked or settings.is_own("track_daily")):
        return logs.Choice(logs.Tracked.SHARED, since=time.time())
    return so_far


def _tell_every_clone(project: Project, memory: Path) -> None:
    ignored = [f"/{pattern}" for pattern in project.local_patterns()]
    formerly = [f"/{folder}" for folder in DAILY]
    files.update(
        memory / ".gitignore",
        lambda text: ignore.with_block(text, "local files", ignored, formerly),
    )
    if project.settings.track_daily:
        merged = [f"{folder}*.md merge=union" for folder in DAILY]
        attributes = memory / ".gitattributes"
        files.update(attributes, lambda text: ignore.with_block(text, "logs", merged))


def _first_settings(project: Project) -> str:
    early = files.read(project.early.shared / MARKER)
    if "format" in early:
        return early
    return files.read(asset("templates/recall.yaml")) + early


def with_setting(text: str, key: str, value: object) -> str:
    try:
        header.parse(text)
    except header.Unreadable as error:  # the setting would be written, and have no effect
        raise RecallError(f"{MARKER}:{error.line}: {error}. Mend it, and try again.") from None
    return header.patch_document(text, {key: value})


def _add(path: Path, text: str) -> None:
    if not os.path.lexists(path):
        files.write(path, text)
