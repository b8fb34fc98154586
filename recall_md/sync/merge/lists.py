"""Merging a log or a page, entry by entry."""

from __future__ import annotations

from recall_md.sync.merge import pieces
from recall_md.sync.merge.pieces import Piece, Pieces
from recall_md.sync.sides import Sides, choose
from recall_md.text import ids
from recall_md.typed import NamedTuple


class Merged(NamedTuple):
    content: bytes
    is_conflict: bool


def merge(contents: Sides[bytes], *, log: bool) -> Merged:
    sides = contents.map(lambda content: pieces.parse(content, log=log))
    choice = choose(sides.map(_texts))
    known = sides.ours | sides.theirs

    merged: list[Piece] = []
    # One side has deleted the file. The other's new entries keep its title.
    was_deleted = not contents.ours or not contents.theirs
    title = _title(known) if was_deleted else None
    if title:
        merged.append(known[title])
    for key in _order(sides.ours, sides.theirs):
        if key in choice.winners and key != title:
            merged.append(known[key]._replace(text=choice.winners[key]))
    for key in choice.clashing:
        _add_second_version(merged, sides.ours[key])

    is_conflict = bool(choice.clashing) or _both_reworded_a_line(sides)
    return Merged(pieces.render(merged, log=log), is_conflict)


def restore(old: bytes, now: bytes, *, log: bool) -> bytes:
    """`now` with the entries of `old` that it has lost."""
    before = pieces.parse(old, log=log)
    after = pieces.parse(now, log=log)
    if before.keys() <= after.keys():
        return now
    return pieces.render((before | after).values(), log=log)


def _texts(side: Pieces) -> dict[str, str]:
    return {key: piece.text for key, piece in side.items()}


def _title(side: Pieces) -> str | None:
    """The key of the first piece, if that is a title."""
    first = next(iter(side), None)
    if first and side[first].text.startswith("# "):
        return first
    return None


def _order(ours: Pieces, theirs: Pieces) -> list[str]:
    """Their order, with what only we have before the shared piece that it precedes."""
    only_ours_before: dict[str, list[str]] = {}
    waiting: list[str] = []
    for key in ours:
        if key in theirs:
            only_ours_before[key] = waiting
            waiting = []
        else:
            waiting.append(key)
    order = []
    for key in theirs:
        order += only_ours_before.get(key, [])
        order.append(key)
    return order + waiting


def _add_second_version(merged: list[Piece], ours: Piece) -> None:
    id = ids.derive(ours.text)
    if any(piece.id == id for piece in merged):  # an interrupted run has added it
        return
    if ours.id:
        ours = ours._replace(text=ours.text.replace(f"^{ours.id}", f"^{id}"))
    merged.append(ours)


def _both_reworded_a_line(sides: Sides[Pieces]) -> bool:
    """Without an id, that shows as a line which is gone from both, and a new one in each."""
    base, ours, theirs = sides.map(_keys_without_id)
    return bool(base - ours - theirs and ours - base - theirs and theirs - base - ours)


def _keys_without_id(side: Pieces) -> set[str]:
    return {key for key, piece in side.items() if not piece.id}
