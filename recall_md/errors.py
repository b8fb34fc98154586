"""The one kind of failure that we expect."""

import sys


class RecallError(Exception):
    """Something that the user can mend. The message names the cause and the remedy."""


class MissingExtra(RecallError):
    """A feature whose heavy dependencies are not installed."""

    def __init__(self, extra: str) -> None:
        from importlib.util import find_spec

        # An environment that uv has built has no pip in it.
        python = f'"{sys.executable}"'
        pip = (
            f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
        )
        super().__init__(f'This needs the {extra} extra. Install it: {pip} "recall-md[{extra}]"')


class NotFound(RecallError):
    """An id that names nothing."""
