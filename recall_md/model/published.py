"""A published copy: a shared entry, in a file that a host reads without us."""

import re
from enum import StrEnum

from recall_md.typed import NamedTuple

_CODE = r"(`[^`]*`)"
# What a formatter may spell in another way, each with one spelling.
_LIST_MARKERS = ((r"(?m)^ *[*+](?= )", "-"), (r"(?m)^ *\d+[.)](?= )", "1."))
_OUTSIDE_CODE = (
    (r"\\(?=[*_\[\]<&#])", ""),  # an escape that changes nothing
    (r"_", "*"),  # emphasis
    (r"\|", " | "),  # a table's padding
    (r"(?<!\S)(:?)-+(:?)(?!\S)", r"\1-\2"),  # and the line below its head
)


class Target(StrEnum):
    CLAUDE = "claude"  # files of our own under `.claude/rules/`
    AGENTS = "agents"  # a block in `AGENTS.md`


class Copy(NamedTuple):
    id: str  # of its entry; empty for a line that somebody has added
    text: str  # a bullet
    paths: tuple[str, ...] = ()  # if there are any, the host loads it as such a file is read

    # Of one that was read.
    target: Target = Target.CLAUDE
    path: str = ""
    line: int = 1
    is_edited: bool = False  # since we wrote it
    is_in_conflict: bool = False

    def is_like(self, other: "Copy") -> bool:
        if self.is_in_conflict or other.is_in_conflict or self.paths != other.paths:
            return False
        return self.text == other.text or words(self.text) == words(other.text)


def words(markdown: str) -> list[str]:
    """What it says. They are the same after a formatter has been through it."""
    for pattern, spelling in _LIST_MARKERS:
        markdown = re.sub(pattern, spelling, markdown)
    parts = re.split(_CODE, markdown)
    for pattern, spelling in _OUTSIDE_CODE:
        parts[::2] = [re.sub(pattern, spelling, part) for part in parts[::2]]
    return "".join(parts).split()


def is_within(bullet: str, text: str) -> bool:
    """Whether `text` has a bullet, however either was escaped or wrapped."""
    return _bare(bullet) in _bare(text)


def _bare(text: str) -> str:
    # A stray backtick in the text around a bullet would turn its prose into code.
    return " ".join(words(text.replace("\\", "").replace("`", "")))
