"""Setting a trigger. One that could never match is refused, as it would only seem to hold."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.errors import RecallError
from recall_md.memory import gate
from recall_md.model.trigger import At, Trigger
from recall_md.text import globs, shell
from recall_md.typed import NamedTuple

Values = tuple[str, ...]

_IN_NO_BRANCH = r"[\s~^:\\]|\.\.|//|^[-/]|/$"
_ALTERNATIVES = r"\{[^{}]*,[^{}]*\}"


class Settings(NamedTuple):
    """What someone has said of a trigger. None leaves that part as it is."""

    commands: Values | None = None
    paths: Values | None = None
    branches: Values | None = None
    contains: Values | None = None
    at: At | None = None
    unless_ran: Values | None = None
    unless_edited: Values | None = None
    guard: bool | None = None

    @property
    def given(self) -> bool:
        return self != Settings()

    def applied_to(self, old: Trigger) -> Trigger:
        """The trigger that results, or a refusal."""
        if not self.given:
            return old
        changes = {name: value for name, value in self._asdict().items() if value is not None}
        for value in changes.values():
            for text in value if isinstance(value, tuple) else ():
                _check_text(text)
        new = old._replace(**changes)
        if old.names_a_call and not new.names_a_call and not any(self._what_is_added()):
            return Trigger()  # its conditions go with the last thing that they were about
        if fault := next(why_it_never_matches(new), None):
            raise fault
        return new

    def _what_is_added(self) -> list[object]:
        return [
            self.branches,
            self.at is At.FINISH,
            self.unless_ran,
            self.unless_edited,
            self.guard,
        ]


def moment(word: str) -> At:
    word = word.strip().lower() or At.CALL
    if word not in list(At):
        choice = f"{' or '.join(At)}, not {word!r}."
        raise RecallError(f"--at is {choice}", plain=f"The moment is {choice}")
    return At(word)


def why_it_never_matches(trigger: Trigger) -> Iterator[RecallError]:
    """Each reason, with its remedy."""
    if not trigger.names_a_call and trigger.has_conditions:
        yield RecallError(
            "A condition needs a call to be about. Add --command, --path or --contains; "
            'any edit is --path "**".',
            plain="A condition needs a call to be about. Name a command, or files: any is **.",
        )
    elif not trigger.names_a_call and trigger.guard:
        yield RecallError(
            "--guard needs something to stop. Add --command, --path or --contains.",
            plain="A guard needs something to stop. Name a command, files or a text.",
        )
    for command in (*trigger.commands, *trigger.unless_ran):
        if not shell.parse(command).commands:
            yield RecallError(
                f'{command!r} runs no program, so nothing matches it. Name one, like "git push".'
            )
    for pattern in (*trigger.paths, *trigger.unless_edited):
        yield from map(RecallError, _faults_of_a_pattern(pattern))
    for branch in trigger.branches:
        yield from map(RecallError, _faults_of_a_branch(branch))
    if trigger.unless_edited and _excuses_itself(trigger):
        yield RecallError(
            "Every edit that sets this off also fits --unless-edited, so it would never apply. "
            "Name other files there.",
            plain="Every edit that sets this off also excuses it. Name other files as the excuse.",
        )


def _check_text(text: str) -> None:
    if not text.strip():
        raise RecallError("A part of the trigger is empty, so nothing can match it. Leave it out.")
    if gate.checked(text, "trigger") != text.strip():
        raise RecallError("A trigger is stored as it is, so it cannot hold <private> or a CR.")


def _faults_of_a_pattern(pattern: str) -> Iterator[str]:
    names = pattern.replace("\\", "/").removeprefix("./").strip("/").split("/")
    if re.search(_ALTERNATIVES, pattern):
        yield f"No file matches {pattern}, as braces are not expanded. Give each pattern by itself."
    elif "," in pattern and "*" in pattern.partition(",")[0]:
        yield f"No file matches {pattern}, which has a comma. Give each pattern by itself."
    elif pattern.startswith("!"):
        yield f"No file matches {pattern}, as a pattern cannot be negated. Name the files meant."
    elif names[0] == "~" or {"", ".", ".."} & set(names):
        yield f'No file matches {pattern}. Give it from the project\'s root, or "**" for all files.'


def _faults_of_a_branch(branch: str) -> Iterator[str]:
    if prefix := re.match(r"refs/heads/|origin/", branch):
        yield f"Give the branch by its name alone: {branch.removeprefix(prefix[0])}"
    elif branch.startswith("!"):
        yield f"No branch matches {branch}, as a pattern cannot be negated. Name those meant."
    elif re.search(_IN_NO_BRANCH, branch) or "," in branch:
        yield f"No branch is called {branch!r}. Give each name or pattern by itself."


def _excuses_itself(trigger: Trigger) -> bool:
    if trigger.commands and not (trigger.paths and trigger.paths_only_narrow):
        return False
    for pattern in trigger.paths or ("**",):
        if not any(globs.includes(excuse, pattern) for excuse in trigger.unless_edited):
            return False
    return True
