"""A copy of the local files outside the repository, where `git clean -fdx` cannot reach.

`backup/` mirrors them. A copy whose file has vanished or lost its content is never overwritten:
it is set aside in `backup/lost/` until it is restored.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from recall_md.model.entry import Entry, Form
from recall_md.store import files, inventory, layout, logs
from recall_md.store.project import DAILY, Project
from recall_md.text import encoding, ids
from recall_md.typed import NamedTuple

Stamps = dict[str, str]  # by the file's name below the memory folder


class Lost(NamedTuple):
    """A copy that holds something which its file no longer does."""

    copy: Path
    name: str


def save(project: Project, ours: Mapping[Path, bytes | None] | None = None) -> None:
    """Copy what has changed.

    `ours` has the files that we have just changed, as they were. What we took out is not lost.
    """
    if not project.folder:  # before `init` the files are outside the repository as it is
        return
    root, backup = project.memory.local, inventory.BACKUP.of(project)
    stamps = inventory.BACKUP_STAMPS.of(project)
    now = _stamps(project)
    if files.load(stamps) == now:
        return
    project.register()
    with files.locked(backup):
        before = files.load(stamps)
        for name in _emptier(project, before, now):
            copy = files.read(backup / name)
            as_we_found_it = (ours or {}).get(root / name)
            if as_we_found_it is None or _is_emptier(name, copy, encoding.decode(as_we_found_it)):
                files.move(backup / name, backup / "lost" / ids.derive(copy) / name)
        for name in before.keys() - now.keys():
            files.remove(backup / name)
        for name, stamp in now.items():
            is_copied = before.get(name) == stamp and os.path.exists(f"{backup}/{name}")
            if not is_copied and _fits(root / name):
                files.write(backup / name, (root / name).read_bytes())
        files.save(stamps, now)


def lost(project: Project) -> list[Lost]:
    if not project.folder:
        return []
    backup = inventory.BACKUP.of(project)
    found = []
    for path in map(Path, sorted(files.walk(backup / "lost"), key=files.modified)):
        _, _, *parts = path.relative_to(backup).parts  # lost/DIGEST/NAME
        found.append(Lost(path, "/".join(parts)))
    before = files.load(inventory.BACKUP_STAMPS.of(project))
    for name in _emptier(project, before, _stamps(project)):
        found.append(Lost(backup / name, name))
    return found


def restore(project: Project) -> list[str]:
    """Bring back what was lost, keeping whatever has been written since. Returns the names."""
    root = project.memory.local
    project.prepare()
    with files.locked(root):
        save(project)
        found = lost(project)
        for copy, name in found:
            target = root / name
            if name.startswith(DAILY) and _is_a_teammates(project, target):
                _restore_beside(target, files.read(copy))
            elif not files.read(target).strip():
                files.write(target, copy.read_bytes())
            elif layout.place(root, str(target)).form is Form.FILE:
                files.write(target.with_stem(target.stem + "-restored"), copy.read_bytes())
            else:
                files.update(target, partial(_merged, files.read(copy)))
            files.remove(copy)
        save(project)
    return sorted({name for _, name in found})


def _is_a_teammates(project: Project, log: Path) -> bool:
    """A pull overwrites an ignored log with a tracked one of the same name."""
    return not project.log_choice().shows(log) and project.hidden_log(log) != log


def _restore_beside(log: Path, copy: str) -> None:
    in_git = _blocks(files.read(log))
    missing = "".join(f"{block}\n" for key, block in _blocks(copy).items() if key not in in_git)
    if missing:
        files.update(logs.unshared_beside(log), partial(_merged, missing))


def _stamps(project: Project) -> Stamps:
    root = project.memory.local
    start = len(str(root)) + 1
    return {path[start:].replace(os.sep, "/"): files.stamp(path) for path in _backed_up(root)}


def _backed_up(root: Path) -> Iterator[str]:
    for kept in inventory.below(inventory.Root.LOCAL):
        if not kept.backed_up:
            continue
        if kept.name.endswith("/"):
            yield from files.walk(root / kept.name)
        elif root.is_dir():
            for name in os.listdir(root):  # it may be spelled in another case
                if name.lower() == kept.name.lower() and not (root / name).is_symlink():
                    yield str(root / name)


def _fits(path: Path) -> bool:
    """False for a file over the limit, which `status` reports. Its last good copy stays."""
    return not path.is_file() or path.stat().st_size <= files.MAX_BYTES


def _emptier(project: Project, before: Stamps, now: Stamps) -> list[str]:
    """The names of the files that have lost what their copies hold."""
    root, backup = project.memory.local, inventory.BACKUP.of(project)
    changed = []
    for name, stamp in before.items():
        if now.get(name) != stamp and (backup / name).exists() and _fits(root / name):
            changed.append(name)
    # A file that was archived or shared has the same name somewhere else.
    elsewhere = _by_file_name(project) if set(changed) - now.keys() else {}
    found = []
    for name in changed:
        path = root / name
        if name not in now:
            path = elsewhere.get(path.name, path)
        if _is_emptier(name, files.read(backup / name), files.read(path)):
            found.append(name)
    return found


def _by_file_name(project: Project) -> dict[str, Path]:
    found = {}
    for memory in project.memories:
        for path in map(Path, layout.scan(memory)):
            found[path.name] = path
    return found


def _is_emptier(name: str, old: str, new: str) -> bool:
    if new.startswith(old):
        return False
    if name.startswith(inventory.PRIVATE_ENTRIES.name):
        return not new.strip()
    before, after = _blocks(old), _blocks(new)
    missing = len(before.keys() - after.keys())
    if name.startswith(DAILY):  # a log only grows
        return missing > 0
    return missing > len(before) / 2 and len(after) < len(before)


def _blocks(text: str) -> dict[str, str]:
    """The lines of each entry of a list file, by what identifies it."""
    from recall_md.store import listfile

    lines = text.split("\n")
    found = {}
    for block in listfile.parse(text, log=True).in_order():
        key = f"{block.id} {block.tag} {block.time}"
        if isinstance(block, Entry) and not block.id:
            key = block.text
        found[key] = "\n".join(lines[block.line - 1 : block.end])
    return found


def _merged(old: str, now: str) -> str:
    """The old file, followed by what only the new one has, so that a log stays in order."""
    known = _blocks(old)
    merged = old.rstrip("\n") + "\n"
    for key, block in _blocks(now).items():
        if key not in known:
            gap = "" if block.startswith("- ") else "\n"
            merged += f"{gap}{block}\n"
    return merged
