"""`.claude/rules/recall-md/`, with a file for each entry. Files of others may lie among them."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.published import Copy, Target, words
from recall_md.store import files
from recall_md.store.published import links, merges
from recall_md.text import ids

_FOLDER = "recall-md"
NAME = f".claude/rules/{_FOLDER}"

# The host leaves this out of what the model reads.
_HEADER = "<!-- Published by recall-md. Change the entry {id} in memory, not this file. {seal} -->"
_ANY_HEADER = r"(?m)^<!-- Published by recall-md\. .* (\w+) -->[ \t]*$"
_ITS_ID = r"Change the entry (\S+) in memory"
_FIT_FOR_A_NAME = r"[a-z0-9][a-z0-9._-]*"
_FRONT = r"\s*---\s+paths:\s*\n((?:\s*- .*\n)+)\s*---\s*"


def read(root: Path) -> list[Copy]:
    found = []
    for path in sorted(_folder(root).glob("*.md")):
        text = files.read(path) if path.is_file() else ""
        if not is_ours(path, text):
            continue
        sides = merges.sides(list(enumerate(text.split("\n"))))
        for side in sides:
            copy = _copy(path, "\n".join(line for _, line in side))
            found.append(copy._replace(is_in_conflict=len(sides) > 1))
    return found


def is_ours(path: Path, text: str) -> bool:
    """Even if its header was deleted. A copy that somebody has put elsewhere is theirs."""
    has_its_id = text.rstrip().endswith(f"^{path.stem}")
    return path.parent.name == _FOLDER and (has_its_id or bool(re.search(_ANY_HEADER, text)))


def write(root: Path, copies: list[Copy] | None, keeping: list[Copy]) -> bool:
    folder, kept = _folder(root), {copy.id for copy in keeping}
    there = {copy.id: copy for copy in read(root)}
    changed = False
    for copy in copies or ():
        path, old = folder / _name(copy.id), there.pop(copy.id, None)
        if not old and (path.exists() or path.is_symlink()):
            raise RecallError(f"{NAME}/{path.name} is not ours. Move it out of that folder.")
        if copy.id not in kept and (not old or old.is_edited or not old.is_like(copy)):
            files.write(path, _rendered(copy))
            changed = True
    for left_over in there.values():
        if left_over.id not in kept:
            files.remove(Path(left_over.path))
            changed = True
    if changed:
        files.remove_empty_folders(folder, up_to=root / ".claude")
    return changed


def _folder(root: Path) -> Path:
    folder = links.followed(root, NAME)
    if folder.name != _FOLDER:
        raise links.Refused(f"{NAME} is a link to {folder}. Remove the link.")
    return folder


def _name(id: str) -> str:
    """An id that was typed by hand may have a slash, or a sign that some system refuses."""
    return f"{id if re.fullmatch(_FIT_FOR_A_NAME, id) else ids.derive(id)}.md"


def _rendered(copy: Copy) -> str:
    paths = "".join(f"  - {json.dumps(path, ensure_ascii=False)}\n" for path in copy.paths)
    front = f"---\npaths:\n{paths}---\n" if paths else ""
    header = _HEADER.format(id=copy.id, seal=_seal(copy.paths, copy.text))
    return f"{front}\n{header}\n\n{copy.text}\n".lstrip()


def _copy(path: Path, text: str) -> Copy:
    header = re.search(_ANY_HEADER, text)
    if not header:
        return Copy(path.stem, text.strip(), (), Target.CLAUDE, str(path), is_edited=True)
    named = re.search(_ITS_ID, header[0])
    id = named[1] if named and _name(named[1]) == path.name else path.stem
    paths, body = _paths(text[: header.start()]), text[header.end() :].strip()
    is_edited = header[1] != _seal(paths, body)
    return Copy(id, body, paths, Target.CLAUDE, str(path), is_edited=is_edited)


def _paths(front: str) -> tuple[str, ...]:
    """Without yaml, which is slow. Other frontmatter passes for a path: it may not always load."""
    if listed := re.fullmatch(_FRONT, front):
        return tuple(map(_unquoted, re.findall(r"(?m)^\s*- +(.*\S)", listed[1])))
    return (front.strip(),) if front.strip() else ()


def _unquoted(value: str) -> str:
    if value[0] == value[-1] == "'":
        return value[1:-1].replace("''", "'")
    if value[0] == '"':
        with suppress(ValueError):
            return str(json.loads(value))
    return value


def _seal(paths: tuple[str, ...], body: str) -> str:
    return ids.derive(*paths, *words(body), length=4)
