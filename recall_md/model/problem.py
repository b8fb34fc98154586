"""Something that is wrong with a file, or with the way recall is set up."""

from enum import StrEnum

from recall_md.typed import NamedTuple


class Fault(StrEnum):
    """What can be wrong in a file that we read."""

    UNPARSABLE = "unparsable"
    CONFLICT = "conflict"
    FIELD = "field"
    TOO_LARGE = "too-large"
    UNREADABLE = "unreadable"


class Problem(NamedTuple):
    fault: Fault
    line: int
    message: str
