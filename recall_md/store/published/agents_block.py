"""One marked block in `AGENTS.md`. The rest of that file is handled as bytes, and so is kept."""

from __future__ import annotations

import re
from itertools import pairwise
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.published import Copy, Target, words
from recall_md.store import files
from recall_md.store.published import links, merges
from recall_md.text import encoding, ids

NAME = "AGENTS.md"

_BEGIN = "<!-- recall-md:begin Published from memory. Change the entries there, not this block. -->"
_HEADING = "## From the team's memory"
_END = "<!-- recall-md:end -->"
_MARKER = rb"(?m)(?:^|(?<=\A\xef\xbb\xbf))<!-- recall-md:(begin|end)\b[^\r\n]*?-->"
_SEALED = r"(?s)(.*\s\^(\S+))(?:\s+<!-- (\w+) -->)?"
_ID_BEFORE_A_SEAL = r"\^(\S+)\s+<!-- \w+ -->"


def read(root: Path) -> list[Copy]:
    path = links.followed(root, NAME)
    return [copy._replace(path=str(path)) for copy in _copies(files.content(path) or b"")]


def write(root: Path, copies: list[Copy] | None, keeping: list[Copy]) -> bool:
    path = links.followed(root, NAME)
    if keeping:
        return files.update_bytes(path, lambda content: _around_the_edits(content, copies or []))
    if copies is None:
        return files.update_bytes(path, _without_the_block)
    return files.update_bytes(path, lambda content: _with_the_block(content, copies))


def lines_of_the_block(text: str) -> range:
    """Their indexes. A block with a marker too few or too many has none."""
    content = text.encode()
    markers = list(re.finditer(_MARKER, content))
    if [marker[1] for marker in markers] != [b"begin", b"end"]:
        return range(0)
    first, last = (content.count(b"\n", 0, marker.start()) for marker in markers)
    return range(first, last + 1)


def _span(content: bytes) -> tuple[int, int] | None:
    """From the start of one marker to the end of the other."""
    markers = list(re.finditer(_MARKER, content))
    if not markers:
        return None
    if [marker[1] for marker in markers] != [b"begin", b"end"]:
        raise RecallError(
            f"{NAME} must have one recall-md:begin line, and after it one recall-md:end line. "
            "Delete what is left of the block, and run `recall publish`."
        )
    return markers[0].start(), markers[1].end()


def _copies(content: bytes) -> list[Copy]:
    sides = merges.sides(_inside(content))
    found = []
    for side in sides:
        for line, text in _bullets(side):
            found.append(_copy(text)._replace(line=line, is_in_conflict=len(sides) > 1))
    return found


def _copy(text: str) -> Copy:
    if sealed := re.fullmatch(_SEALED, text):
        bullet, id, seal = sealed.groups()
        return Copy(id, bullet, target=Target.AGENTS, is_edited=seal != _seal(bullet))
    typed_after = re.search(_ID_BEFORE_A_SEAL, text)
    return Copy(typed_after[1] if typed_after else "", text, target=Target.AGENTS, is_edited=True)


def _inside(content: bytes) -> merges.Numbered:
    """The lines between the markers."""
    span = _span(content)
    if not span:
        return []
    start, end = span
    lines = [encoding.decode(line.rstrip(b"\r")) for line in content[start:end].split(b"\n")]
    return list(enumerate(lines, content.count(b"\n", 0, start) + 1))[1:-1]


def _bullets(lines: merges.Numbered) -> merges.Numbered:
    """Each with the number of its first line. Whatever else was typed there passes for one."""
    found: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line.rstrip() == _HEADING:
            continue
        if found and (line.startswith(" ") or not line.strip()):
            found[-1][1].append(line)
        elif line.strip():
            found.append((number, [line]))
    return [(number, "\n".join(bullet).strip()) for number, bullet in found]


def _with_the_block(content: bytes | None, copies: list[Copy]) -> bytes:
    if content and b"\0" in content:
        raise RecallError(f"{NAME} is not UTF-8, so no host can read it. Save it as UTF-8.")
    span = _span(content or b"")
    if content and span and copies and _are_like(_copies(content), copies):
        return content  # as a formatter may have left it
    newline = _newline((content or b"")[span[0] if span else 0 :])
    bullets = [_sealed(copy) for copy in copies]
    parts = [_BEGIN, _HEADING, *bullets, _END] if bullets else [_BEGIN, _END]
    block = "\n\n".join(parts).encode().replace(b"\n", newline)
    if content is None:
        return block + newline
    if span:
        return content[: span[0]] + block + content[span[1] :]
    if content.endswith(b"\n") or not content:
        return content + newline + block + newline
    return content + newline * 2 + block  # it lacks a last line end, and so it stays


def _are_like(found: list[Copy], copies: list[Copy]) -> bool:
    if len(found) != len(copies) or any(copy.is_edited for copy in found):
        return False
    return all(map(Copy.is_like, found, copies))


def _around_the_edits(content: bytes | None, copies: list[Copy]) -> bytes | None:
    """With the other bullets up to date, and new ones at the end. Not if it has a conflict too."""
    span, found = _span(content or b""), _copies(content or b"")
    if not content or not span or any(copy.is_in_conflict for copy in found):
        return content
    newline = _newline(content[span[0] :])

    def rendered(copy: Copy) -> bytes:
        return f"{_sealed(copy)}\n\n".encode().replace(b"\n", newline)

    lines = re.split(rb"(?<=\n)", content)
    last = content.count(b"\n", 0, span[1])  # the index of the marker that ends it
    starts = [*(copy.line - 1 for copy in found), last]
    to_write = {copy.id: copy for copy in copies}
    parts = lines[: starts[0]]
    for old, (start, end) in zip(found, pairwise(starts), strict=True):
        new = to_write.pop(old.id, None)
        if old.is_edited and not (new and new.is_like(old)):
            parts += lines[start:end]
        elif new:
            parts.append(rendered(new))
    return b"".join([*parts, *map(rendered, to_write.values()), *lines[last:]])


def _without_the_block(content: bytes | None) -> bytes | None:
    """The file as it was before `_with_the_block`; None if that made it."""
    span = _span(content or b"")
    if not content or not span:
        return content
    before, after = content[: span[0]], content[span[1] :]
    newline = _newline(content[span[0] :])
    if not before and not after.strip():
        return None
    if not after:
        return before.removesuffix(newline * 2)
    if before == newline or before.endswith(b"\n" + newline):
        before = before.removesuffix(newline)
    return before + after.removeprefix(newline)


def _newline(content: bytes) -> bytes:
    first_line, ended, _ = content.partition(b"\n")
    return b"\r\n" if ended and first_line.endswith(b"\r") else b"\n"


def _sealed(copy: Copy) -> str:
    return f"{copy.text} <!-- {_seal(copy.text)} -->"


def _seal(text: str) -> str:
    return ids.derive(*words(text), length=4)
