"""The failures that we expect."""

import sys


class RecallError(Exception):
    """Something that the user can mend. The message names the cause and the remedy."""

    def __init__(self, message: str, *, plain: str = "") -> None:
        """`plain` says the same with no command or option, for a door that has none."""
        super().__init__(message)
        self.plain = plain or message


class NotFound(RecallError):
    """An id that names nothing."""


class NotAllowed(RecallError):
    """Something that only the person may do."""


class OutOfDate(RecallError):
    """An entry is no longer as the caller saw it."""


class Busy(RecallError):
    """Another process has held a lock past our deadline."""


class SystemRefused(RecallError):
    """A full disk, a read-only folder, or the like. `__cause__` is the `OSError`."""


class MissingExtra(RecallError):
    """A feature whose heavy dependencies are not installed."""

    def __init__(self, extra: str) -> None:
        from importlib.util import find_spec

        if find_spec("pip"):
            install = f'"{sys.executable}" -m pip install'
        else:  # an environment that uv has built
            install = f'uv pip install --python "{sys.executable}"'
        super().__init__(
            f'This needs the {extra} extra. Install it: {install} "recall-md[{extra}]"'
        )
