"""A published copy: a shared entry, in a file that a host reads without us."""

from enum import StrEnum

from recall_md.typed import NamedTuple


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
        if self.is_in_conflict or other.is_in_conflict:
            return False
        return (self.text.split(), self.paths) == (other.text.split(), other.paths)


def is_within(bullet: str, text: str) -> bool:
    """Whether `text` has a bullet, however either was escaped or wrapped."""
    return _bare(bullet) in _bare(text)


def _bare(text: str) -> str:
    return " ".join(text.replace("\\", "").split())
