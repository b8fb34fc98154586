"""Which of a line's commands are known to have succeeded, from how they are joined."""

from __future__ import annotations

from recall_md.text.shell_syntax import Link

Numbers = frozenset[int]  # of commands, by their places in the line
NOTHING: Numbers = frozenset()


class Chain:
    """Follows one list of statements. In `a && b` both count; in `a | b` and `a; b` only `b`."""

    def __init__(self, certain: Numbers) -> None:
        self._certain = certain  # whatever happens from here on
        self._before = NOTHING  # if the present pipeline runs
        self._own = NOTHING  # besides those, if it succeeds
        self._is_a_fallback = False
        self._if_no_fallback = NOTHING

    @property
    def proven(self) -> Numbers:
        """If the list so far has succeeded."""
        if self._is_a_fallback:
            return self._certain
        return self._certain | self._before | self._own

    def begin(self, link: Link, options: set[str]) -> Numbers:
        """Go on to the next statement, and say what has succeeded if that runs."""
        if link is Link.PIPE:
            if "pipefail" not in options:
                self._own = NOTHING
            return self._certain | self._before
        so_far = self.proven
        # `set -e` does not stop at a failure inside `a && b`.
        if link is Link.NONE and "errexit" in options and not self._before - self._certain:
            self._certain = so_far
        self._is_a_fallback = link is Link.OR
        self._if_no_fallback = so_far
        self._before = so_far if link is Link.AND else NOTHING
        self._own = NOTHING
        return self._certain | self._before

    def end(self, proven: Numbers, *, gives_up: bool) -> None:
        """The statement has these succeed if it does, or else `gives_up` with an `exit`."""
        self._own |= proven
        if gives_up and self._is_a_fallback:
            self._certain |= self._if_no_fallback


def after_set(options: set[str], arguments: list[str]) -> set[str]:
    """The shell's options that bear on this, after `set` with these arguments."""
    options = set(options)
    switches_on = True
    for word in arguments:
        named = {word} & {"errexit", "pipefail"}
        if word.startswith(("-", "+")):
            switches_on = word.startswith("-")
            named = {"errexit"} if "e" in word else set()
        options = options | named if switches_on else options - named
    return options
