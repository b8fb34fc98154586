"""An instruction: a passage of a file that a host loads by itself, such as `CLAUDE.md`."""

from recall_md.text import prose, words
from recall_md.typed import NamedTuple

_BRIEF = 240


class Instruction(NamedTuple):
    id: str
    text: str
    context: str  # its headings, and the lead-in of its list
    path: str
    line: int
    time: float  # when its file was last changed

    @property
    def whole(self) -> str:
        return f"{self.context}: {self.text}" if self.context else self.text

    @property
    def brief(self) -> str:
        """On one line. Only the nearest heading is kept, as it may be "Never"."""
        nearest = self.context.rpartition(" > ")[2]
        return prose.clip(f"{nearest}: {self.text}" if nearest else self.text, _BRIEF)

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    def line_about(self, text: str) -> int:
        """Of its lines, the first that has the most of that text's words."""
        wanted = words.subjects(text)
        shared = [len(wanted & words.subjects(line)) for line in self.text.split("\n")]
        return self.line + shared.index(max(shared))
