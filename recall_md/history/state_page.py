"""A session's working state as markdown, for the context that follows a compaction."""

from __future__ import annotations

from enum import Enum, auto

from recall_md.history import agenda
from recall_md.history.answers import gist
from recall_md.text import prose
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.history.state import State


class Trim(Enum):
    OLDEST = auto()
    FROM_MIDDLE = auto()  # the first lines last, and so do the latest
    LAST = auto()
    SHORTEST = auto()  # a short request says the least by itself


class Section:
    """A part of the page. The more it is `worth`, the more of the room it keeps."""

    def __init__(
        self, title: str, items: list[str], *, worth: int, trim: Trim = Trim.OLDEST
    ) -> None:
        self.title = title
        self.lines = [f"- {prose.indent(item)}" for item in items if item]
        self.worth = worth
        self._trim = trim

    def cost(self) -> float:
        return sum(map(len, self.lines)) / self.worth

    def trim(self) -> None:
        if self._trim is Trim.FROM_MIDDLE:
            del self.lines[len(self.lines) // 2]
        elif self._trim is Trim.LAST:
            del self.lines[-1]
        elif self._trim is Trim.SHORTEST:
            self.lines.remove(min(self.lines, key=len))
        else:
            del self.lines[0]

    def render(self) -> str:
        return "\n".join([f"### {self.title}", *self.lines])


def render(state: State, branch: str, cwd: str, limit: int) -> str:
    """To stay within `limit`, the costliest section gives up a line."""
    sections = _sections(state, branch, cwd)
    while True:
        text = "\n\n".join(section.render() for section in sections if section.lines)
        if len(text) <= limit:
            return text
        max(sections, key=Section.cost).trim()


def relative(path: str, cwd: str) -> str:
    """`path` as seen from the session's folder, which need not exist on this machine."""
    if cwd and path.startswith((f"{cwd}/", f"{cwd}\\")):
        return path[len(cwd) + 1 :]
    return path


def _sections(state: State, branch: str, cwd: str) -> list[Section]:
    tasks = agenda.tasks(state.requests)
    files = []
    for path in state.files()[-12:]:
        label = f"{path} (edited)" if path in state.edited else path
        files.append(relative(label, cwd))
    on_branch = f"branch {branch}" if branch else ""
    last_answer = "Last answer" if state.is_answered else "Last answer, before the work in hand"
    return [
        *(_work_in_hand(tasks[-1]) if tasks else []),
        # The person's own rules are what a summary loses and nobody can look up in the code.
        Section(
            "Constraints, in the user's words", state.constraints, worth=12, trim=Trim.FROM_MIDDLE
        ),
        Section("What the user said in dialogs", state.replies, worth=10),
        Section("Open tasks", state.open_tasks[:12], worth=4, trim=Trim.LAST),
        Section("Commands that still fail", _as_code(state.failures), worth=4),
        Section(last_answer, [gist(state.answer, 300)], worth=4),
        Section("Earlier in this session", _earlier(tasks[:-1]), worth=5, trim=Trim.SHORTEST),
        Section("Files in play", files, worth=2),
        Section("Commands that worked", _as_code(state.commands), worth=1),
        Section("Git", [on_branch, *state.commits[-5:]], worth=2),
    ]


def _work_in_hand(task: agenda.Task) -> list[Section]:
    title = "Task, in the user's words"
    if task.first["is_plan"]:
        title = "Task, from the plan that the user approved"
    follow_ups = [request["text"] for request in task.follow_ups]
    earlier = [prose.clip(text, 200) for text in follow_ups[:-1]]
    return [
        Section(title, [task.first["text"]], worth=100),
        Section("Latest request", follow_ups[-1:], worth=50),
        Section("Requests in between, oldest first", earlier, worth=4),
    ]


def _earlier(tasks: list[agenda.Task]) -> list[str]:
    lines = []
    for task in tasks:
        label = "Plan: " if task.first["is_plan"] else ""
        lines.append(label + prose.clip(task.first["text"], 160))
        lines += [prose.clip(request["text"], 100) for request in task.follow_ups]
    return lines


def _as_code(commands: list[str]) -> list[str]:
    return [f"`{command}`" for command in commands]
