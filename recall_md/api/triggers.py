"""A trigger as a caller gives it to `write`, `promote`, `edit` and `replay`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypedDict

from recall_md.api.texts import Texts, if_given
from recall_md.memory import triggers
from recall_md.memory.triggers import Settings


class TriggerOptions(TypedDict, total=False):
    """The keys are those of an entry. None is the same as leaving one out."""

    commands: Texts | None
    paths: Texts | None
    branches: Texts | None
    contains: Texts | None
    at: str | None
    unless_ran: Texts | None
    unless_edited: Texts | None
    guard: bool | None


def settings(
    given: TriggerOptions, from_the_root: Callable[[str], str], *, can_clear: bool = False
) -> Settings:
    """With `can_clear`, what is empty or false takes that part away. Otherwise it says nothing."""
    if unknown := given.keys() - TriggerOptions.__optional_keys__:
        raise TypeError(f"There is no option {min(unknown)!r}.")

    def texts(values: Texts | None) -> tuple[str, ...] | None:
        found = if_given(values)
        if found is not None and can_clear:
            return tuple(text for text in found if text.strip())
        return found or None

    def patterns(values: Texts | None) -> tuple[str, ...] | None:
        found = texts(values)
        return None if found is None else tuple(map(from_the_root, found))

    at, guard = given.get("at"), given.get("guard")
    return Settings(
        commands=texts(given.get("commands")),
        paths=patterns(given.get("paths")),
        branches=texts(given.get("branches")),
        contains=texts(given.get("contains")),
        at=triggers.moment(at) if at or (can_clear and at is not None) else None,
        unless_ran=texts(given.get("unless_ran")),
        unless_edited=patterns(given.get("unless_edited")),
        guard=guard if guard or can_clear else None,
    )
