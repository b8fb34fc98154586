"""A trigger: when a rule applies, and what it does then."""

from enum import StrEnum

from recall_md.text import prose
from recall_md.typed import NamedTuple

_LONGEST_SHOWN = 120


class At(StrEnum):
    """When a rule speaks up."""

    CALL = "call"  # before it runs
    FINISH = "finish"  # when the agent ends a turn in which it ran


class Trigger(NamedTuple):
    """Where there are several values, any one will do."""

    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    contains: tuple[str, ...] = ()
    at: At = At.CALL
    unless_ran: tuple[str, ...] = ()
    unless_edited: tuple[str, ...] = ()
    guard: bool = False

    @property
    def names_a_call(self) -> bool:
        """If not, nothing can set it off."""
        return bool(self.commands or self.paths or self.is_about_any_edit)

    @property
    def is_about_any_edit(self) -> bool:
        if self.commands or self.paths:
            return False
        return bool(self.contains or (self.at is At.FINISH and self.can_be_excused))

    @property
    def can_be_excused(self) -> bool:
        return bool(self.unless_ran or self.unless_edited)

    @property
    def has_conditions(self) -> bool:
        return bool(self.branches or self.contains or self.can_be_excused or self.at is At.FINISH)

    @property
    def paths_only_narrow(self) -> bool:
        """Whether its paths just say which edits count.

        "Lint before you push, if src/ has changed" is not meant to stop the edits themselves.
        """
        return bool(self.commands and self.can_be_excused and self.at is At.CALL)

    @property
    def stops(self) -> bool:
        return self.guard and self.names_a_call and self.at is At.CALL

    @property
    def reminds_on_reading(self) -> bool:
        return not (self.contains or self.can_be_excused or self.at is At.FINISH)

    @property
    def sentence(self) -> str:
        """What it does, in plain words; empty if it does nothing."""
        if not self.names_a_call:
            return ""
        if self.at is At.FINISH:
            said = f"Sends the agent back when it ends a turn with {self._calls()}"
        elif self.guard:
            said = f"Stops {self._calls()}"
        else:
            said = f"Reminds the agent before {self._calls()}"
        return f"{said}{self._conditions()}."

    @property
    def occasion(self) -> str:
        """When it applies, for a reader whom nothing will stop or remind."""
        moment = "the end of a turn with " if self.at is At.FINISH else ""
        return f"{moment}{self._calls()}{self._conditions()}"

    def _conditions(self) -> str:
        branch = f" on the branch {either(self.branches)}" if self.branches else ""
        return f"{branch}, unless {self._excuses()}" if self.can_be_excused else branch

    def _calls(self) -> str:
        calls = []
        if self.commands:
            holding = f" that contains {either(self.contains)}" if self.contains else ""
            calls.append(f"a run of {either(self.commands)}{holding}")
        if not self.commands or (self.paths and not self.paths_only_narrow):
            calls.append(self._edits())
        return " or ".join(calls)

    def _edits(self) -> str:
        edit = f"an edit of {either(self.paths)}" if self.paths else "any edit"
        if self.contains:
            return f"{edit} that adds {either(self.contains)}"
        if self.reminds_on_reading and not self.guard:
            return f"a read or {edit}"
        return edit

    def _excuses(self) -> str:
        excuses = []
        of_paths = f" of {either(self.paths)}" if self.paths else ""
        if self.unless_ran:
            excuses.append(f"{either(self.unless_ran)} has succeeded since the last edit{of_paths}")
        if self.unless_edited:
            beside = "too"
            if self.paths and self.paths_only_narrow:
                beside = f"along with {either(self.paths)}"
            excuses.append(f"{either(self.unless_edited)} was edited {beside}")
        return " or ".join(excuses)


def either(values: tuple[str, ...]) -> str:
    shown = []
    for value in values:
        is_plain = len(value) <= _LONGEST_SHOWN and value.isprintable()  # its spaces may matter
        shown.append(f"`{value if is_plain else prose.clip(value, _LONGEST_SHOWN)}`")
    return " or ".join(shown)
