"""A copy of the local files outside the repository, where `git clean -fdx` cannot reach.

`backup/` mirrors them. A copy whose file has vanished or lost its content is never overwritten:
it is set aside in `backup/lost/` until it is restored.
"""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from recall_md.store import files, journal, layout, listfile
from recall_md.store.project import Project
from recall_md.text import ids

_STAMPS = ".stamps.json"


def folder(project: Project) -> Path:
    return project.data / "backup"


def save(project: Project) -> None:
    """Copy what has changed. Before `init` the files are outside the repository as it is."""
    if not project.folder:
        return
    root, backup = project.memory.local, folder(project)
    now = _stamps(project)
    if files.load(backup / _STAMPS) == now:
        return
    project.register()
    with files.locked(backup):
        before = files.load(backup / _STAMPS)
        for name in _lost(project, before, now):
            files.move(
                backup / name, backup / "lost" / ids.derive(files.read(backup / name)) / name
            )
        for name in before.keys() - now.keys():
            (backup / name).unlink(missing_ok=True)
        for name, stamp in now.items():
            if (before.get(name) != stamp or not (backup / name).exists()) and _fits(root / name):
                files.write(backup / name, (root / name).read_bytes())
        files.save(backup / _STAMPS, now)


def forget_stamps(project: Project) -> None:
    """After a purge, which has changed both sides: the stamps name files by their first words."""
    (folder(project) / _STAMPS).unlink(missing_ok=True)


def lost(project: Project) -> list[tuple[Path, str]]:
    """Each copy that holds something its file no longer does, with that file's name."""
    if not project.folder:
        return []
    backup = folder(project)
    noticed = [Path(path) for path in sorted(files.walk(backup / "lost"), key=files.modified)]
    found = [(path, Path(*path.relative_to(backup).parts[2:]).as_posix()) for path in noticed]
    return found + [
        (backup / n, n) for n in _lost(project, files.load(backup / _STAMPS), _stamps(project))
    ]


def restore(project: Project) -> list[str]:
    """Bring back what was lost, keeping whatever has been written since. Returns the names."""
    with journal.writing(project):
        save(project)
        found = lost(project)
        for copy, name in found:
            target = project.memory.local / name
            if not files.read(target).strip():
                files.write(target, copy.read_bytes())
            elif layout.place(project.memory.local, str(target)).form == "file":
                files.write(target.with_stem(target.stem + "-restored"), copy.read_bytes())
            else:
                files.update(target, partial(_merged, files.read(copy)))
            copy.unlink()
        save(project)
    return sorted({name for _, name in found})


def _stamps(project: Project) -> dict[str, str]:
    root = project.memory.local
    paths = [p for name in ("daily", "private", "archive/daily") for p in files.walk(root / name)]
    paths += [str(root / name) for name in _working_page(root)]
    return {path[len(str(root)) + 1 :].replace(os.sep, "/"): files.stamp(path) for path in paths}


def _fits(path: Path) -> bool:
    """False for a file over the limit, which `status` reports. Its last good copy stays."""
    return not path.is_file() or path.stat().st_size <= files.MAX_BYTES


def _working_page(root: Path) -> list[str]:
    names = os.listdir(root) if root.is_dir() else []
    return [n for n in names if n.lower() == "working.md" and not (root / n).is_symlink()]


def _lost(project: Project, before: dict[str, str], now: dict[str, str]) -> list[str]:
    root, backup = project.memory.local, folder(project)
    changed = [n for n, stamp in before.items() if now.get(n) != stamp and (backup / n).exists()]
    changed = [name for name in changed if _fits(root / name)]
    # A file that was archived or shared has the same name somewhere else.
    gone = any(name not in now for name in changed)
    moved = (
        {Path(path).name: Path(path) for memory in project.memories for path in layout.scan(memory)}
        if gone
        else {}
    )
    return [
        name
        for name in changed
        if _is_emptier(
            name,
            files.read(backup / name),
            files.read(root / name if name in now else moved.get(Path(name).name, root / name)),
        )
    ]


def _is_emptier(name: str, old: str, new: str) -> bool:
    if new.startswith(old):
        return False
    if name.startswith("private/"):
        return not new.strip()
    before, after = _blocks(old), _blocks(new)
    missing = len(before.keys() - after.keys())
    if "daily/" in name:  # a log only grows
        return missing > 0
    return missing > len(before) / 2 and len(after) < len(before)


def _blocks(text: str) -> dict[str, str]:
    """The lines of each entry of a list file, by what identifies it."""
    lines = text.split("\n")
    entries, _ = listfile.parse(text, log=True)
    return {
        f"{e.id}{e.kind}{e.time}" if e.id else e.text: "\n".join(lines[e.line - 1 : e.end])
        for e in entries
    }


def _merged(old: str, now: str) -> str:
    """The old file, followed by what only the new one has, so that a log stays in order."""
    known = _blocks(old)
    added = [block for key, block in _blocks(now).items() if key not in known]
    kept = old.rstrip("\n") + "\n"
    return kept + "".join(
        ("" if block.startswith("- ") else "\n") + block + "\n" for block in added
    )
