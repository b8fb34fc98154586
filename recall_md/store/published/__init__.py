"""The two places in which entries are published, and their formats.

Each copy bears a seal of its own text. So a hand edit is known on any machine, and two branches
that publish different entries change different lines.
"""

from __future__ import annotations

from pathlib import Path

from recall_md.model.published import Copy, Target
from recall_md.store.published import agents_block, rule_files
from recall_md.typed import Protocol


class Place(Protocol):
    """A module with these members. `root` is the project's."""

    @property
    def NAME(self) -> str:
        """Below the root."""

    def read(self, root: Path) -> list[Copy]:
        """What is published there now. Raises `RecallError` if that cannot be told."""

    def write(self, root: Path, copies: list[Copy] | None, keeping: list[Copy]) -> bool:
        """Make it hold `copies`, or with None no trace of us, and say whether that changed it.

        Those that it is `keeping` stay as they were read.
        """


PLACES: dict[Target, Place] = {Target.CLAUDE: rule_files, Target.AGENTS: agents_block}
