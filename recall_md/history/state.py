"""A session's working state: what someone who takes over would need, picked from its messages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from recall_md.history.reader import OUTPUT_RULE
from recall_md.model.message import Message
from recall_md.store.files import Json
from recall_md.text import prose
from recall_md.text.english import STOP_WORDS

# Words that carry a conversation along without asking for anything new.
_FILLER = STOP_WORDS | set(
    """
    actually ahead alright awesome carry claude continue cool fine go good got great hello hey hi
    keep going lgtm like look looks next nice nope ok okay perfect proceed right sense makes sound
    sounds sure thank thanks think try want work works yeah yep yes need use make well really
    """.split()
)
_FILLER |= {
    f"{word}'{end}"
    for word in "i you we it that let there".split()
    for end in ("s", "ll", "d", "m", "re", "ve")
}
_FILLER |= {"", "don't", "can't", "didn't", "doesn't", "isn't", "won't"}
_RULE_WORDS = {"never", "always", "must", "mustn't", "don't", "dont", "not", "only", "avoid"}
_RULE_WORDS |= {"shouldn't", "keep", "use", "without", "sure", "prefer", "remember", "stop", "no"}
_RULE_WORDS |= {"important", "constraint", "cannot", "stay", "leave", "instead", "ensure", "rule"}
_A_RULE = (
    r"(?i)\b(?:never|always|must(?:n't)?|avoid|make sure|ensure|prefer|shouldn't|should not|"
    r"(?:do not|don'?t)(?! (?:think|know|see|understand|like|mind|have|get)\b)|not allowed|"
    r"under no|without (?:chang|touch|add|break|us)ing|(?:has|have|needs?) to stay)\b"
    r"|^\W{0,5}(?:and |also,? |but |please )?(?:use|keep|only|no(?= )|leave|stop|stay|remember|"
    r"important|constraint|rule)\b"
)
_LOOKING_AROUND = "ls cat cd pwd echo head tail grep rg find wc sed which sleep".split()
_OUR_LABELS = ("redacted", "private", "purged")
_NEW_TASK_AFTER = 4 * 3600


class State:
    """A fold over messages. It is JSON, so a hook adds only the new ones."""

    def __init__(self, saved: Json | None = None) -> None:
        self.count = 0  # of the person's and the assistant's messages
        self.started = self.ended = 0.0
        self.last_id = self.task = self.answer = self.question = self.failure = ""
        self.requests: list[str] = []
        self.constraints: list[str] = []
        self.open_tasks: list[str] = []
        self.edited: list[str] = []
        self.read: list[str] = []
        self.commands: list[str] = []
        self.commits: list[str] = []
        self.topics: dict[str, int] = {}
        vars(self).update(saved or {})

    @classmethod
    def of(cls, messages: Iterable[Message]) -> State:
        state = cls()
        for message in messages:
            state.add(message)
        return state

    def add(self, message: Message) -> None:
        kind, text = message.kind, message.text
        if kind == "user":
            self._asked(text, after_a_break=message.time - self.ended > _NEW_TASK_AFTER)
        elif kind == "assistant":
            self.answer = text[:1000]
            self.question = text[-300:] if text.endswith("?") else ""
        elif kind == "command":
            self._ran(text.partition(OUTPUT_RULE)[0], message.detail)
        elif kind in ("edit", "read"):
            _add_last(self.edited if kind == "edit" else self.read, text, 200)
        elif kind == "commit":
            _add_last(self.commits, text[:200], 20)
        elif kind == "tasks":
            self.open_tasks = [line[6:] for line in text.split("\n") if line.startswith("- [ ] ")]
        self.count += kind in ("user", "assistant")
        self.started, self.ended = self.started or message.time, max(self.ended, message.time)
        self.last_id = message.id

    def has_substance(self) -> bool:
        """Whether anything was asked for or changed."""
        return bool(self.requests or self.edited or self.commits)

    def tags(self) -> list[str]:
        """What the person spoke of most."""
        return [word for word, _ in Counter(self.topics).most_common(8)]

    def render(self, branch: str, cwd: str, limit: int = 100_000) -> str:
        """The state as markdown. To stay within `limit`, each part gives up its oldest lines."""
        files = [
            relative(f"{p} (edited)" if p in self.edited else p, cwd) for p in self.files()[-12:]
        ]
        sections = {
            "Task, in the user's words": [self.task],
            "Constraints, in the user's words": self.constraints,
            "Other requests, oldest first": [r for r in self.requests if r != self.task],
            "Open tasks": self.open_tasks[:12],
            "Files in play": files,
            "Commands that worked": [f"`{command}`" for command in self.commands],
            "Last command that failed": [self.failure and f"`{self.failure}`"],
            "Git": [branch and f"branch {branch}", *self.commits[-5:]],
            "Last answer": [gist(self.answer, 400)],
        }
        parts = {
            title: [f"- {prose.indent(line)}" for line in lines if line]
            for title, lines in sections.items()
        }
        # The person's own rules are what a summary loses and nobody can look up in the code.
        worth = dict(zip(parts, (100, 12, 3, 3, 1, 1, 1, 2, 1), strict=True))
        while True:
            text = "\n\n".join(
                f"### {title}\n" + "\n".join(lines) for title, lines in parts.items() if lines
            )
            if len(text) <= limit:
                return text
            title = max(parts, key=lambda title: sum(map(len, parts[title])) / worth[title])
            del parts[title][len(parts[title]) // 2 if title.startswith("Constraints") else 0]

    def files(self) -> list[str]:
        """The files touched, with the edited ones last."""
        return [path for path in self.read if path not in self.edited] + self.edited

    def _asked(self, text: str, *, after_a_break: bool) -> None:
        if text.startswith(("/recall", "/compact", "/model")) or re.fullmatch(r"/[\w:-]+", text):
            return
        text = text.replace("\\\n", "\n")  # how a new line is typed in some terminals
        said = text[:3000].lower().replace("’", "'")
        words = [word.strip(".,;:!?()[]\"'`*\\") for word in said.split()]
        telling = [word for word in words if word not in _FILLER]
        request = text if len(text) <= 700 else f"{text[:500]} […] {text[-150:]}"
        if len(telling) >= 2 or (not text.isascii() and len(text) > 8):
            if not self.task or after_a_break:
                self.task = request
            _add_last(self.requests, request, 12)
        elif self.question:  # "yes" means nothing without what it answers
            asked = re.split(r"(?<=[.!?:])\s+|\n", self.question)[-1]
            _add_last(self.requests, f'{request} [in answer to "{asked}"]', 12)
        elif telling:
            _add_last(self.requests, request, 12)
        self.question = ""
        if (telling and not _RULE_WORDS.isdisjoint(words)) or len(text) > 3000:
            self._note_rules(text)
        self._note_topics(telling[:60])

    def _note_rules(self, text: str) -> None:
        typed = "\n".join(
            (text if len(text) < 6000 else f"{text[:3000]}\n{text[-3000:]}").split("```")[::2]
        )
        for line in typed.split("\n"):
            if line.startswith(("    ", "\t", "E ", ">", "+", "#", "//")):  # pasted code or logs
                continue
            for sentence in re.split(r"(?<=[.!?])\s+", line.strip()):
                plausible = 10 < len(sentence) <= 400 and not sentence.endswith("?")
                if (
                    plausible
                    and sentence not in self.constraints
                    and re.search(_A_RULE, sentence.replace("’", "'"))
                ):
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
            self.topics = {
                word: topics[word] for word in sorted(topics, key=topics.__getitem__)[100:]
            }

    def _ran(self, command: str, outcome: str) -> None:
        looking = command.partition(" ")[0] in _LOOKING_AROUND and "&&" not in command
        if looking or command.startswith("git ") or "\n" in command or len(command) > 200:
            return
        if outcome == "ok":
            _add_last(self.commands, command, 8)
        # The same tool run again with other options has usually settled the matter.
        retried = command.split()[:3] == self.failure.split()[:3]
        if outcome == "failed" or (outcome == "ok" and retried):
            self.failure = command if outcome == "failed" else ""


def gist(answer: str, length: int) -> str:
    """The start of an answer as one line of prose."""
    lines = "".join(answer.split("```")[::2]).split("\n")
    text = " ".join(line for line in lines if not line.startswith("#")).replace("**", "")
    text = re.sub(r"^(?:Perfect|Excellent|Great)! +(?=\S)|\[([^][]*)\]\([^()]*\)", r"\1", text)
    return prose.clip(text, length)


def relative(path: str, cwd: str) -> str:
    """`path` as seen from the session's folder, which need not exist on this machine."""
    inside = cwd and path.startswith(cwd) and path[len(cwd) : len(cwd) + 1] in ("/", "\\")
    return path[len(cwd) + 1 :] if inside else path


def _add_last(items: list[str], item: str, most: int) -> None:
    if item in items:
        items.remove(item)
    items.append(item)
    del items[:-most]
