"""Following files that were archived, renamed or put in another register."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePosixPath

from recall_md.sync.merge import entries
from recall_md.sync.sides import Files, Sides

Moves = dict[str, str]  # the new name, by the old


def identity(name: str, content: bytes) -> str:
    """What stays the same when a file is archived, or renamed after its first words."""
    id = entries.parse(content).id
    return PurePosixPath(name).stem if id is None else f"^{id}"


def identities(side: Files) -> set[str]:
    return {identity(name, content) for name, content in side.items()}


def aligned(sides: Sides[Files]) -> Sides[Files]:
    """The three sides, with each file under the same name in all. Their choice of name wins."""
    our_moves = _moves(sides.base, sides.ours)
    moves = our_moves | _moves(sides.base, sides.theirs)
    # Both may have moved it, and to different places.
    moves |= {our_name: moves[old] for old, our_name in our_moves.items()}

    # Or both may have made it, by promoting one note to different registers.
    made_by_them = _added(sides.base, sides.theirs)
    for name in _names_not_in(sides.ours, sides.base, sides.theirs, moves):
        content = sides.ours[name]
        has_id = entries.parse(content).id is not None
        if has_id and identity(name, content) in made_by_them:
            moves[name] = made_by_them[identity(name, content)]
    return sides.map(lambda side: _moved(side, moves))


def _moves(base: Files, side: Files) -> Moves:
    added = _added(base, side)
    moves = {}
    for name in _names_not_in(base, side):
        if new_name := added.get(identity(name, base[name])):
            moves[name] = new_name
    return moves


def _added(base: Files, side: Files) -> dict[str, str]:
    """The names that are new in `side`, by identity."""
    return {identity(name, side[name]): name for name in _names_not_in(side, base)}


def _names_not_in(side: Files, *others: Iterable[str]) -> list[str]:
    taken = set[str]().union(*others)
    return [name for name in side if name not in taken]


def _moved(side: Files, moves: Moves) -> Files:
    moved = dict(side)
    for old, new in moves.items():
        if old in moved and new not in moved:
            moved[new] = moved.pop(old)
    return moved
