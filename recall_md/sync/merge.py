"""Three-way merging that loses nothing and writes no conflict markers.

`ours` is this machine's, `theirs` the remote's, and `base` what the two last had in common.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import TypeVar

from recall_md.store import entryfile, header
from recall_md.sync import pieces
from recall_md.sync.pieces import Files, Piece, Pieces
from recall_md.text import ids

T = TypeVar("T")


def folder(base: Files, ours: Files, theirs: Files, history: bool) -> tuple[Files, list[str]]:
    """The merged files, and the names of those that hold the second version of something."""
    if not history:
        moves = _moves(base, ours) | _moves(base, theirs)
        # Both may have moved it, and to different places.
        moves |= {new: moves[old] for old, new in _moves(base, ours).items()}
        # Or both may have made it, by promoting one note to different registers.
        made = {identity(name, theirs[name]): name for name in theirs.keys() - base.keys()}
        for name in ours.keys() - base.keys() - theirs.keys() - moves.keys():
            if _id(ours[name]) in made:
                moves[name] = made[_id(ours[name])]
        base, ours, theirs = (_moved(side, moves) for side in (base, ours, theirs))
    merged, both = _choose(base, ours, theirs)
    conflicts = []
    for name in both:
        old, mine, other = (side.get(name, b"") for side in (base, ours, theirs))
        form = pieces.form(name, other or mine, history)
        if form == "history":
            merged[name] = _history(old, mine, other)
        elif form != "file":
            merged[name], clashed = _list(old, mine, other, form == "note")
            if clashed:
                conflicts.append(name)
        else:
            merged[name], second, clashed = _entry(old, mine, other)
            if second:
                name, content = _second_version(name, second)
                merged[name] = content
            if clashed:
                conflicts.append(name)
    return merged, conflicts


def restored(name: str, old: bytes, now: bytes | None, history: bool) -> bytes:
    """`now` with all that it has lost of `old`."""
    if now is None or now == old:
        return old
    form = pieces.form(name, now, history)
    if form == "history":
        return _history(b"", old, now)
    if form == "file":
        return now
    before, after = (pieces.of_list(side, form == "note") for side in (old, now))
    return _as_list(before | after, form == "note") if before.keys() - after.keys() else now


def identity(name: str, content: bytes) -> str:
    """What stays the same when a file is archived, or renamed after its first words."""
    return _id(content) or PurePosixPath(name).stem


def _id(content: bytes) -> str:
    return (
        "^" + found.text.partition(":")[2].strip()
        if (found := pieces.of_entry(content).get("field id"))
        else ""
    )


def _choose(
    base: Mapping[str, T], ours: Mapping[str, T], theirs: Mapping[str, T]
) -> tuple[dict[str, T], list[str]]:
    """Take each side's changes. What both changed is listed, and is theirs if they have it."""
    merged, both = {}, []
    for key in {**theirs, **ours}:
        old, mine, other = base.get(key), ours.get(key), theirs.get(key)
        chosen = mine if other == old else other
        if old not in (mine, other) and mine != other:
            both.append(key)
            chosen = mine if other is None else other
        if chosen is not None:
            merged[key] = chosen
    return merged, both


def _moves(base: Files, side: Files) -> dict[str, str]:
    added = {identity(name, side[name]): name for name in side if name not in base}
    gone = {name: identity(name, base[name]) for name in base if name not in side}
    return {name: added[key] for name, key in gone.items() if key in added}


def _moved(side: Files, moves: dict[str, str]) -> Files:
    moved = dict(side)
    for old, new in moves.items():
        if old in moved and new not in moved:
            moved[new] = moved.pop(old)
    return moved


def _list(base: bytes, ours: bytes, theirs: bytes, log: bool) -> tuple[bytes, bool]:
    old, mine, other = (pieces.of_list(side, log) for side in (base, ours, theirs))
    texts, both = _choose(*({k: p.text for k, p in side.items()} for side in (old, mine, other)))
    known = mine | other
    merged = {k: known[k]._replace(text=texts[k]) for k in _order(mine, other) if k in texts}
    clashes = [key for key in both if key in mine and key in other]
    for key in clashes:
        piece = mine[key]
        id = ids.derive(piece.text)
        text = piece.text.replace(f"^{piece.id}", f"^{id}") if piece.id else piece.text
        if not any(kept.id == id for kept in merged.values()):  # from an interrupted run
            merged[f"second {key}"] = piece._replace(text=text)
    # An entry without an id that both have reworded is gone from both, and each has a new one.
    gone = any(not piece.id and key not in known for key, piece in old.items())
    new = [{k for k, p in side.items() if k not in old and not p.id} for side in (mine, other)]
    reworded = gone and bool(new[0] - new[1]) and bool(new[1] - new[0])
    if not (ours and theirs):  # one side deleted the file; the other's new entries keep its title
        title = {k: p for k, p in list(known.items())[:1] if p.text.startswith("# ")}
        merged = title | merged
    return _as_list(merged, log), bool(clashes) or reworded


def _order(ours: Pieces, theirs: Pieces) -> list[str]:
    """Their order, with what only we have before the shared piece that it precedes."""
    before: dict[str, list[str]] = {}
    waiting: list[str] = []
    for key in ours:
        if key in theirs:
            before[key], waiting = waiting, []
        else:
            waiting.append(key)
    return [each for key in theirs for each in (*before.get(key, []), key)] + waiting


def _as_list(merged: Pieces, log: bool) -> bytes:
    ordered = sorted(merged.values(), key=lambda piece: piece.time if log else 0)
    text, listed = "", False
    for piece in ordered:
        bullet = pieces.is_bullet(piece.text)
        # A paragraph would run into a new neighbour.
        plain = piece.gap or not text or (bullet and listed) or _is_markup(piece, text)
        text, listed = text + (piece.gap if plain else "\n") + piece.text + "\n", bullet
    return text.encode()


def _is_markup(piece: Piece, above: str) -> bool:
    """Whether this line belongs to frontmatter, a comment or an underlined title above it."""
    in_header = above.startswith("---\n") and "\n---\n" not in above
    in_comment = above.rfind("<!--") > above.rfind("-->")
    return in_header or in_comment or piece.text.startswith(("---", "==="))


def _entry(base: bytes, ours: bytes, theirs: bytes) -> tuple[bytes, bytes, bool]:
    """An entry with both sides' changes; a second version, if they clash; and whether they do.

    Both versions have every change that does not clash, so a retirement holds for both.
    """
    if not (ours and theirs):
        return ours or theirs, b"", False  # an edit outweighs a deletion
    old, mine, other = map(pieces.of_entry, (base, ours, theirs))
    merged, both = _choose(old, mine, other)
    clashes = {key: mine[key] for key in both if key in mine and key in other}
    for key in clashes.keys() & {
        "field last_verified",
        "field created",
        "field retired",
        "field reason",
    }:
        merged[key] = max(clashes.pop(key), other[key])
    # Two corrections of one entry: it is they that disagree, and it points to both.
    if corrected_twice := "field superseded_by" in clashes:
        texts = (side["field superseded_by"].text.partition(":")[2] for side in (other, mine))
        successors = list(dict.fromkeys(re.findall(r"\w[\w-]+", " ".join(texts))))
        merged["field superseded_by"] = Piece(f"superseded_by: {header.scalar(successors)}")
        del clashes["field superseded_by"]
    second = pieces.as_entry(merged | clashes) if clashes else b""
    return pieces.as_entry(merged), second, bool(clashes) or corrected_twice


def _second_version(name: str, content: bytes) -> tuple[str, bytes]:
    """Our version as an entry of its own. The same input gives the same id, should we run again."""
    id, found = ids.derive(content), pieces.of_entry(content)
    if "field id" in found:
        found["field id"] = Piece(f"id: {id}")
    path = PurePosixPath(name).with_name(entryfile.file_name(found["body"].text, id))
    return str(path), pieces.as_entry(found)


def _history(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    (_, old), (about, mine), (their_about, other) = map(pieces.of_history, (base, ours, theirs))
    merged, both = _choose(*({m.id: m for m in side} for side in (old, mine, other)))
    for message in mine:
        if message.id in both and merged[message.id].text != message.text:
            id = ids.derive(message.id, message.text, length=10)
            merged[id] = message._replace(id=id)
    fuller = their_about | about if len(mine) > len(other) else about | their_about
    return pieces.as_history(fuller, sorted(merged.values(), key=lambda message: message.time))
