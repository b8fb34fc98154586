"""A session's working state: what someone who takes over would need, picked from its messages."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable

from recall_md.history import authors, prompts, reader
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.store.files import Json
from recall_md.text import clock, prose

# Looking up an enum's member is slow, and these are needed for every message.
_USER = MessageKind.USER
_ASSISTANT = MessageKind.ASSISTANT
_COMMAND = MessageKind.COMMAND
_EDIT = MessageKind.EDIT
_READ = MessageKind.READ
CONVERSATION = (_USER, _ASSISTANT)

_NEW_TASK_AFTER = 4 * clock.HOUR
_LOOKING_AROUND = set("ls cat cd pwd echo head tail grep rg find wc sed which sleep".split())
_OUR_LABELS = ("redacted", "private", "purged")
_CHEER_OR_LINK = r"^(?:Perfect|Excellent|Great)! +(?=\S)|\[([^][]*)\]\([^()]*\)"


class Section:
    """A part of the rendered state. The more it is `worth`, the more of the room it keeps."""

    def __init__(
        self, title: str, items: list[str], *, worth: int, trim_from_middle: bool = False
    ) -> None:
        self.title = title
        self.lines = [f"- {prose.indent(item)}" for item in items if item]
        self.worth = worth
        self.trim_from_middle = trim_from_middle

    def cost(self) -> float:
        return sum(map(len, self.lines)) / self.worth

    def trim(self) -> None:
        if self.trim_from_middle:
            del self.lines[len(self.lines) // 2]
        else:
            del self.lines[0]

    def render(self) -> str:
        return "\n".join([f"### {self.title}", *self.lines])


class State:
    """It grows by one message at a time, and can be saved, so a hook adds only the new ones."""

    VERSION = 2  # raise it when a saved state would no longer do

    def __init__(self, saved: Json | None = None) -> None:
        self.version = self.VERSION
        self.count = 0  # of the messages in `CONVERSATION`
        self.started = 0.0
        self.ended = 0.0
        self.last_id = ""
        self.title = ""
        self.task = ""
        self.answer = ""  # the start of the last one
        self.question = ""  # its end, while that is a question with no reply
        self.failure = ""  # the last command that failed, until it works
        # In each list, the latest is last.
        self.requests: list[str] = []
        self.constraints: list[str] = []
        self.open_tasks: list[str] = []
        self.edited: list[str] = []
        self.read: list[str] = []
        self.commands: list[str] = []
        self.commits: list[str] = []
        self.topics: dict[str, int] = {}  # how often the person has used each word
        vars(self).update(saved or {})

    @classmethod
    def of(cls, messages: Iterable[Message]) -> State:
        state = cls()
        state.add_all(messages)
        return state

    def copy(self) -> State:
        return State(json.loads(json.dumps(self.saved())))

    def add_all(self, messages: Iterable[Message]) -> None:
        """Stored messages, among which may be prompts that release 0.1 did not take apart."""
        for message in messages:
            for part in authors.split(message):
                self.add(part)

    def saved(self) -> Json:
        return vars(self)

    def add(self, message: Message) -> None:
        kind, text = message.kind, message.text
        if kind == MessageKind.TITLE:
            self.title = text
        elif message.undone:
            pass
        elif kind == _USER:
            self._asked(text, after_a_break=message.time - self.ended > _NEW_TASK_AFTER)
        elif kind == _ASSISTANT:
            self.answer = text[:1000]
            self.question = text[-300:] if text.endswith("?") else ""
        elif kind == _COMMAND:
            self._ran(reader.command_line(message), message.detail)
        elif kind == _EDIT:
            _put_last(self.edited, text, most=200)
        elif kind == _READ:
            _put_last(self.read, text, most=200)
        elif kind == MessageKind.COMMIT:
            _put_last(self.commits, text[:200], most=20)
        elif kind == MessageKind.TASKS:
            self.open_tasks = reader.open_tasks(message)

        if kind in CONVERSATION:
            self.count += 1
        self.started = self.started or message.time
        self.ended = max(self.ended, message.time)
        self.last_id = message.id

    def has_substance(self) -> bool:
        """Whether anything was asked for or changed."""
        return bool(self.requests or self.edited or self.commits)

    def tags(self) -> list[str]:
        """What the person spoke of most."""
        return [word for word, _ in Counter(self.topics).most_common(8)]

    def files(self) -> list[str]:
        """The files touched, with the edited ones last."""
        return [path for path in self.read if path not in self.edited] + self.edited

    def render(self, branch: str, cwd: str, limit: int = 100_000) -> str:
        """The state as markdown. To stay within `limit`, the costliest section gives up a line."""
        sections = self._sections(branch, cwd)
        while True:
            text = "\n\n".join(section.render() for section in sections if section.lines)
            if len(text) <= limit:
                return text
            max(sections, key=Section.cost).trim()

    def _sections(self, branch: str, cwd: str) -> list[Section]:
        requests = [request for request in self.requests if request != self.task]
        files = []
        for path in self.files()[-12:]:
            label = f"{path} (edited)" if path in self.edited else path
            files.append(relative(label, cwd))
        commands = [f"`{command}`" for command in self.commands]
        failure = f"`{self.failure}`" if self.failure else ""
        on_branch = f"branch {branch}" if branch else ""
        return [
            Section("Task, in the user's words", [self.task], worth=100),
            # The person's own rules are what a summary loses and nobody can look up in the code.
            Section(
                "Constraints, in the user's words",
                self.constraints,
                worth=12,
                trim_from_middle=True,
            ),
            Section("Other requests, oldest first", requests, worth=3),
            Section("Open tasks", self.open_tasks[:12], worth=3),
            Section("Files in play", files, worth=1),
            Section("Commands that worked", commands, worth=1),
            Section("Last command that failed", [failure], worth=1),
            Section("Git", [on_branch, *self.commits[-5:]], worth=2),
            Section("Last answer", [gist(self.answer, 400)], worth=1),
        ]

    def _asked(self, text: str, *, after_a_break: bool) -> None:
        if prompts.is_housekeeping(text):
            return
        prompt = prompts.Prompt(text)
        self._note_request(prompt, after_a_break=after_a_break)
        self.question = ""
        if prompt.may_have_rules():
            self._note_rules(prompt)
        self._note_topics(prompt.telling_words[:60])

    def _note_request(self, prompt: prompts.Prompt, *, after_a_break: bool) -> None:
        request = prompt.shortened()
        if prompt.stands_alone():
            if not self.task or after_a_break:
                self.task = request
        elif self.question:  # "yes" means nothing without what it answers
            last_sentence = re.split(r"(?<=[.!?:])\s+|\n", self.question)[-1]
            request = f'{request} [in answer to "{last_sentence}"]'
        elif not prompt.telling_words:
            return
        _put_last(self.requests, request, most=12)

    def _note_rules(self, prompt: prompts.Prompt) -> None:
        for sentence in prompt.sentences():
            if sentence not in self.constraints and prompts.is_a_rule(sentence):
                self.constraints.append(sentence)
                del self.constraints[10:-10]  # the first rules last, and so do the latest

    def _note_topics(self, words: list[str]) -> None:
        topics = self.topics
        for word in words:
            if word in topics:
                topics[word] += 1
            elif 3 < len(word) < 25 and word.isalpha() and word not in _OUR_LABELS:
                topics[word] = 1
        if len(topics) > 200:
            rarest_first = sorted(topics, key=topics.__getitem__)
            self.topics = {word: topics[word] for word in rarest_first[100:]}

    def _ran(self, command: str, outcome: str) -> None:
        if not _is_worth_repeating(command):
            return
        if outcome == Outcome.OK:
            _put_last(self.commands, command, most=8)
            # The same tool run again with other options has usually settled the matter.
            if command.split()[:3] == self.failure.split()[:3]:
                self.failure = ""
        elif outcome == Outcome.FAILED:
            self.failure = command


def gist(answer: str, length: int) -> str:
    """The start of an answer as one line of prose."""
    lines = "".join(prompts.outside_code(answer)).split("\n")
    text = " ".join(line for line in lines if not line.startswith("#"))
    text = re.sub(_CHEER_OR_LINK, r"\1", text.replace("**", ""))  # a link leaves its label
    return prose.clip(text, length)


def relative(path: str, cwd: str) -> str:
    """`path` as seen from the session's folder, which need not exist on this machine."""
    if cwd and path.startswith((f"{cwd}/", f"{cwd}\\")):
        return path[len(cwd) + 1 :]
    return path


def _is_worth_repeating(command: str) -> bool:
    if len(command) > 200 or "\n" in command or command.startswith("git "):
        return False
    program = command.partition(" ")[0]
    return program not in _LOOKING_AROUND or "&&" in command


def _put_last(items: list[str], item: str, *, most: int) -> None:
    if item in items:
        items.remove(item)
    items.append(item)
    del items[:-most]
