"""The three versions that a merge starts from, and the rule for choosing among them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from recall_md.typed import NamedTuple

T = TypeVar("T")
U = TypeVar("U")

Files = dict[str, bytes]  # by their names below a folder


class Sides(NamedTuple, Generic[T]):
    base: T  # what the two last had in common
    ours: T  # on this machine
    theirs: T  # in the remote

    def map(self, change: Callable[[T], U]) -> Sides[U]:
        return Sides(change(self.base), change(self.ours), change(self.theirs))

    def is_contested(self) -> bool:
        """Whether both have changed it, and in different ways."""
        return self.ours != self.theirs and self.base not in (self.ours, self.theirs)

    def winner(self) -> T:
        """The side that has changed, or theirs if both have. An edit outweighs a deletion."""
        if self.theirs == self.base:
            return self.ours
        if self.theirs is None and self.is_contested():
            return self.ours
        return self.theirs


class Choice(NamedTuple, Generic[T]):
    winners: dict[str, T]
    contested: list[str]  # changed by both; a deletion counts as a change
    clashing: list[str]  # those of them that both still have


def choose(sides: Sides[dict[str, T]]) -> Choice[T]:
    """Take each side's changes, key by key."""
    choice: Choice[T] = Choice({}, [], [])
    for key in sides.theirs | sides.ours:
        versions = Sides(sides.base.get(key), sides.ours.get(key), sides.theirs.get(key))
        winner = versions.winner()
        if winner is not None:
            choice.winners[key] = winner
        if versions.is_contested():
            choice.contested.append(key)
            if key in sides.ours and key in sides.theirs:
                choice.clashing.append(key)
    return choice
