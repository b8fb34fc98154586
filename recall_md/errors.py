"""The one kind of failure that we expect."""


class RecallError(Exception):
    """Something that the user can mend. The message names the cause and the remedy."""


class NotFound(RecallError):
    """An id that names nothing."""
